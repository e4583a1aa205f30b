#include "lib_bind.h"

#include "lib_loader.h"

h5f_table h5f_lib;
static void *library; /* the loader's handle */

/* The loader cannot see a static libhdf5, but a weak reference can. Weak references
 * pull nothing out of an archive, so the h5filter_static tag makes them strong. */
#ifdef __ELF__
#ifdef H5F_STATIC
#define REQUIRED
#else
#define REQUIRED __attribute__((weak))
#endif
#define X(result, name, parameters, arguments) extern result name parameters REQUIRED;
H5F_FUNCTIONS(X)
#undef X
#define X(result, name, parameters) extern result name parameters REQUIRED;
H5F_VARIADIC(X)
#undef X
#define X(result, name, parameters) extern result name parameters __attribute__((weak));
H5F_OPTIONAL(X)
#undef X
#define X(name) extern hid_t name REQUIRED;
H5F_GLOBALS(X)
#undef X
#define REFERENCE(name) &name
#else
#define REFERENCE(name) NULL
#endif

#define EVERY_SYMBOL H5F_FUNCTIONS(FUNCTION) H5F_VARIADIC(FUNCTION) H5F_OPTIONAL(FUNCTION) H5F_GLOBALS(SYMBOL)
#define FUNCTION(result, name, ...) SYMBOL(name)

#define SYMBOL(name) .name = REFERENCE(name),
static const volatile h5f_table referenced = {EVERY_SYMBOL};
#undef SYMBOL

static const char *first_missing(void) {
#define SYMBOL(name) if (!h5f_lib.name) return #name;
    H5F_FUNCTIONS(FUNCTION) H5F_VARIADIC(FUNCTION) H5F_GLOBALS(SYMBOL)
#undef SYMBOL
    if (!h5f_lib.H5Dread_chunk && !h5f_lib.H5Dread_chunk2) return "H5Dread_chunk";
    if (!h5f_lib.H5Oget_info2 && !h5f_lib.H5Oget_info3) return "H5Oget_info2";
    if (!h5f_lib.H5Literate && !h5f_lib.H5Literate2) return "H5Literate";
    return NULL;
}

bool h5f_linked(void) { return referenced.H5open || h5f_lookup(h5f_program_library(), "H5open"); }

const char *h5f_bind_linked(void) {
    library = h5f_program_library();
    if (!referenced.H5open) return h5f_bind_handle(library);
    h5f_lib = referenced;
    return first_missing();
}

const char *h5f_bind_handle(void *handle) {
    library = handle;
#define SYMBOL(name) h5f_lib.name = h5f_lookup(handle, #name);
    EVERY_SYMBOL
#undef SYMBOL
    return first_missing();
}

void *h5f_symbol(const char *name) { return h5f_lookup(library, name); }
