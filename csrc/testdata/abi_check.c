/* Holds every entry of lib_abi.h against the real headers. Exit status 0 means that they agree. */
#include <hdf5.h>
#include <stdio.h>

#define H5F_REAL_HEADERS
#include "lib_abi.h"

#define SAME(result, name, parameters)                                         \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result parameters), #name);

#define X(name, type) _Static_assert(sizeof(name) == sizeof(type), #name);
H5F_SCALARS(X)
#undef X
#define X(result, name, parameters, arguments) SAME(result, name, parameters)
H5F_FUNCTIONS(X)
#undef X
H5F_VARIADIC(SAME)
#define X(name) _Static_assert(__builtin_types_compatible_p(__typeof__(name), hid_t), #name);
H5F_GLOBALS(X)
#undef X

/* An optional function is declared again, which is an error if its type differs. */
#if H5_VERSION_GE(1, 12, 0)
#undef H5Literate
typedef H5L_iterate2_t h5f_link_visitor;
typedef H5O_info1_t h5f_object_info_1;
typedef H5O_info2_t h5f_object_info_2;
#else
typedef H5O_info_t h5f_object_info_1, h5f_object_info_2;
typedef H5L_iterate_t h5f_link_visitor;
#endif
#undef H5Dread_chunk
#ifdef H5_HAVE_PARALLEL
typedef H5FD_mpio_xfer_t h5f_transfer_mode;
_Static_assert(H5FD_MPIO_COLLECTIVE == H5F_MPIO_COLLECTIVE, "H5FD_MPIO_COLLECTIVE");
#else
typedef int h5f_transfer_mode;
#endif
#define X(result, name, parameters) result name parameters;
H5F_OPTIONAL(X)
#undef X

#define FIELD(theirs, their_field, ours, our_field)                            \
    _Static_assert(offsetof(theirs, their_field) == offsetof(ours, our_field) && sizeof(theirs) == sizeof(ours), #their_field);
FIELD(H5Z_class2_t, id, h5f_class, id)
FIELD(H5Z_class2_t, encoder_present, h5f_class, encoder_present)
FIELD(H5Z_class2_t, decoder_present, h5f_class, decoder_present)
FIELD(H5Z_class2_t, name, h5f_class, name)
FIELD(H5Z_class2_t, set_local, h5f_class, set_local)
FIELD(H5Z_class2_t, filter, h5f_class, filter)
FIELD(H5E_error2_t, desc, h5f_error_entry, desc)
_Static_assert(offsetof(H5L_info_t, type) == 0 && sizeof(H5L_type_t) == sizeof(int), "H5L_info_t");
_Static_assert(offsetof(H5L_info_t, u) == H5F_LINK_ADDRESS_AT, "H5F_LINK_ADDRESS_AT");
_Static_assert(offsetof(H5O_info_t, fileno) == 0 && sizeof(H5O_info_t) <= sizeof(h5f_object_info), "H5O_info_t");

/* internal/codec numbers the datatype classes in this order. */
_Static_assert(H5T_INTEGER == 0 && H5T_FLOAT == 1 && H5T_TIME == 2 && H5T_STRING == 3 && H5T_BITFIELD == 4 &&
                   H5T_OPAQUE == 5 && H5T_REFERENCE == 7 && H5T_ENUM == 8 && H5T_VLEN == 9, "H5T_class_t");

int main(void) {
    int wrong = 0;
    /* Some of these are calls in the headers, so they are compared at run time. */
#define X(name, value) if ((long long)(name) != (value)) wrong = printf("%s is not %d\n", #name, value);
    H5F_CONSTANTS(X)
    return wrong != 0;
}
