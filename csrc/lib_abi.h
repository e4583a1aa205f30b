/* The part of libhdf5's ABI that we use, the same from 1.10.5 to 2.x. It is
 * written as lists, in libhdf5's own names, so that a test can hold every entry
 * against the real headers. The lists go on in the headers that it includes. */
#ifndef H5F_ABI_H
#define H5F_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "lib_abi_copy.h"
#include "lib_abi_index.h"
#include "lib_abi_metadata.h"
#include "lib_abi_writes.h"

/* X(name, the type that stands for it) */
#define H5F_SCALARS(X)                                                         \
    H5F_COPY_SCALARS(X) H5F_INDEX_SCALARS(X) H5F_METADATA_SCALARS(X) H5F_WRITES_SCALARS(X) \
    X(hid_t, int64_t) X(herr_t, int) X(htri_t, int) X(hsize_t, uint64_t)       \
    X(hbool_t, bool) X(H5Z_filter_t, int) X(H5I_type_t, int)                   \
    X(H5T_class_t, int) X(H5T_order_t, int) X(H5T_sign_t, int)                 \
    X(H5T_cset_t, int) X(H5T_direction_t, int) X(H5S_class_t, int)             \
    X(H5S_seloper_t, int) X(H5D_layout_t, int) X(H5D_fill_value_t, int)        \
    X(H5D_fill_time_t, int) X(H5D_chunk_index_t, int) X(H5F_scope_t, int)      \
    X(haddr_t, uint64_t) X(hssize_t, int64_t)                                  \
    X(H5E_direction_t, int) X(H5_index_t, int) X(H5_iter_order_t, int)

/* X(name, value) */
#define H5F_CONSTANTS(X)                                                       \
    H5F_COPY_CONSTANTS(X) H5F_INDEX_CONSTANTS(X) H5F_METADATA_CONSTANTS(X) H5F_WRITES_CONSTANTS(X) \
    X(H5P_DEFAULT, 0) X(H5S_ALL, 0) X(H5E_DEFAULT, 0) X(H5E_WALK_UPWARD, 0)    \
    X(H5F_ACC_RDONLY, 0) X(H5F_ACC_RDWR, 1) X(H5F_ACC_TRUNC, 2)                \
    X(H5F_SCOPE_LOCAL, 0) X(H5I_FILE, 1) X(H5I_GROUP, 2) X(H5I_DATASET, 5)     \
    X(H5Z_CLASS_T_VERS, 1) X(H5Z_FLAG_OPTIONAL, 1) X(H5Z_FLAG_REVERSE, 0x100)  \
    X(H5T_COMPOUND, 6) X(H5T_ARRAY, 10) X(H5T_ORDER_BE, 1) X(H5T_SGN_2, 1)     \
    X(H5T_CSET_UTF8, 1) X(H5T_DIR_ASCEND, 1) X(H5S_NULL, 2)                    \
    X(H5S_SELECT_SET, 0) X(H5S_MAX_RANK, 32) X(H5D_CHUNKED, 2)                 \
    X(H5D_VIRTUAL, 3) X(H5D_FILL_VALUE_USER_DEFINED, 2)                        \
    X(H5D_FILL_TIME_NEVER, 1) X(H5D_CHUNK_IDX_FARRAY, 3)                       \
    X(H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS, 2) X(H5_INDEX_NAME, 0)             \
    X(H5D_COMPACT, 0) X(H5D_CONTIGUOUS, 1) X(H5D_CHUNK_IDX_EARRAY, 4)          \
    X(H5_ITER_INC, 0) X(H5L_TYPE_HARD, 0)

/* X(name): the variables that hold ids while the library is open. */
#define H5F_GLOBALS(X)                                                         \
    H5F_COPY_GLOBALS(X) H5F_INDEX_GLOBALS(X) H5F_METADATA_GLOBALS(X) H5F_WRITES_GLOBALS(X) \
    X(H5P_CLS_ROOT_ID_g) X(H5P_CLS_FILE_CREATE_ID_g)                           \
    X(H5P_CLS_FILE_MOUNT_ID_g) X(H5P_CLS_GROUP_CREATE_ID_g)                    \
    X(H5P_CLS_LINK_CREATE_ID_g) X(H5P_CLS_DATASET_CREATE_ID_g)                 \
    X(H5P_CLS_LINK_ACCESS_ID_g) X(H5P_CLS_DATASET_ACCESS_ID_g)                 \
    X(H5P_CLS_DATASET_XFER_ID_g) X(H5T_NATIVE_INT8_g) X(H5T_NATIVE_INT16_g)    \
    X(H5T_NATIVE_INT32_g) X(H5T_NATIVE_INT64_g) X(H5T_NATIVE_UINT8_g)          \
    X(H5T_NATIVE_UINT16_g) X(H5T_NATIVE_UINT32_g) X(H5T_NATIVE_UINT64_g)       \
    X(H5T_NATIVE_FLOAT_g) X(H5T_NATIVE_DOUBLE_g) X(H5E_ERR_CLS_g)              \
    X(H5E_PLINE_g) X(H5E_CANTFILTER_g)

/* X(result, name, parameters, arguments) */
#define H5F_FUNCTIONS(X)                                                       \
    H5F_COPY_FUNCTIONS(X) H5F_INDEX_FUNCTIONS(X) H5F_METADATA_FUNCTIONS(X) H5F_WRITES_FUNCTIONS(X) \
    X(herr_t, H5open, (void), ())                                              \
    X(herr_t, H5get_libversion, (unsigned *a, unsigned *b, unsigned *c), (a, b, c)) \
    X(herr_t, H5is_library_threadsafe, (hbool_t *a), (a))                      \
    X(void *, H5allocate_memory, (size_t a, hbool_t b), (a, b))                \
    X(herr_t, H5free_memory, (void *a), (a))                                   \
    X(herr_t, H5Eget_auto2, (hid_t a, H5E_auto2_t *b, void **c), (a, b, c))    \
    X(herr_t, H5Eauto_is_v2, (hid_t a, unsigned *b), (a, b))                   \
    X(herr_t, H5Eset_auto2, (hid_t a, H5E_auto2_t b, void *c), (a, b, c))      \
    X(herr_t, H5Ewalk2, (hid_t a, H5E_direction_t b, H5E_walk2_t c, void *d), (a, b, c, d)) \
    X(herr_t, H5Eclear2, (hid_t a), (a))                                       \
    X(herr_t, H5Zregister, (const void *a), (a))                               \
    X(herr_t, H5Zunregister, (H5Z_filter_t a), (a))                            \
    X(htri_t, H5Zfilter_avail, (H5Z_filter_t a), (a))                          \
    X(H5I_type_t, H5Iget_type, (hid_t a), (a))                                 \
    X(htri_t, H5Iis_valid, (hid_t a), (a))                                     \
    X(int, H5Idec_ref, (hid_t a), (a))                                         \
    X(hid_t, H5Iget_file_id, (hid_t a), (a))                                   \
    X(ssize_t, H5Iget_name, (hid_t a, char *b, size_t c), (a, b, c))           \
    X(hid_t, H5Fcreate, (const char *a, unsigned b, hid_t c, hid_t d), (a, b, c, d)) \
    X(hid_t, H5Fopen, (const char *a, unsigned b, hid_t c), (a, b, c))         \
    X(herr_t, H5Fflush, (hid_t a, H5F_scope_t b), (a, b))                      \
    X(herr_t, H5Fclose, (hid_t a), (a))                                        \
    X(ssize_t, H5Fget_name, (hid_t a, char *b, size_t c), (a, b, c))           \
    X(herr_t, H5Fget_filesize, (hid_t a, hsize_t *b), (a, b))                  \
    X(herr_t, H5Fget_intent, (hid_t a, unsigned *b), (a, b))                   \
    X(hid_t, H5Gcreate2, (hid_t a, const char *b, hid_t c, hid_t d, hid_t e), (a, b, c, d, e)) \
    X(htri_t, H5Lexists, (hid_t a, const char *b, hid_t c), (a, b, c))         \
    X(hid_t, H5Oopen, (hid_t a, const char *b, hid_t c), (a, b, c))            \
    X(hid_t, H5Dcreate2, (hid_t a, const char *b, hid_t c, hid_t d, hid_t e, hid_t f, hid_t g), (a, b, c, d, e, f, g)) \
    X(hid_t, H5Dopen2, (hid_t a, const char *b, hid_t c), (a, b, c))           \
    X(herr_t, H5Dflush, (hid_t a), (a))                                        \
    X(herr_t, H5Dclose, (hid_t a), (a))                                        \
    X(hid_t, H5Dget_space, (hid_t a), (a))                                     \
    X(hid_t, H5Dget_type, (hid_t a), (a))                                      \
    X(hid_t, H5Dget_access_plist, (hid_t a), (a))                              \
    X(hid_t, H5Dget_create_plist, (hid_t a), (a))                              \
    X(hsize_t, H5Dget_storage_size, (hid_t a), (a))                            \
    X(herr_t, H5Dget_chunk_index_type, (hid_t a, H5D_chunk_index_t *b), (a, b)) \
    X(herr_t, H5Dset_extent, (hid_t a, const hsize_t *b), (a, b))              \
    X(herr_t, H5Dread, (hid_t a, hid_t b, hid_t c, hid_t d, hid_t e, void *f), (a, b, c, d, e, f)) \
    X(herr_t, H5Dwrite, (hid_t a, hid_t b, hid_t c, hid_t d, hid_t e, const void *f), (a, b, c, d, e, f)) \
    X(herr_t, H5Dget_chunk_storage_size, (hid_t a, const hsize_t *b, hsize_t *c), (a, b, c)) \
    X(herr_t, H5Dget_num_chunks, (hid_t a, hid_t b, hsize_t *c), (a, b, c))    \
    X(herr_t, H5Dget_chunk_info, (hid_t a, hid_t b, hsize_t c, hsize_t *d, unsigned *e, haddr_t *f, hsize_t *g), (a, b, c, d, e, f, g)) \
    X(herr_t, H5Dget_chunk_info_by_coord, (hid_t a, const hsize_t *b, unsigned *c, haddr_t *d, hsize_t *e), (a, b, c, d, e)) \
    X(herr_t, H5Dwrite_chunk, (hid_t a, hid_t b, uint32_t c, const hsize_t *d, size_t e, const void *f), (a, b, c, d, e, f)) \
    X(hid_t, H5Screate_simple, (int a, const hsize_t *b, const hsize_t *c), (a, b, c)) \
    X(H5S_class_t, H5Sget_simple_extent_type, (hid_t a), (a))                  \
    X(int, H5Sget_simple_extent_dims, (hid_t a, hsize_t *b, hsize_t *c), (a, b, c)) \
    X(herr_t, H5Sselect_hyperslab, (hid_t a, H5S_seloper_t b, const hsize_t *c, const hsize_t *d, const hsize_t *e, const hsize_t *f), (a, b, c, d, e, f)) \
    X(herr_t, H5Sget_select_bounds, (hid_t a, hsize_t *b, hsize_t *c), (a, b, c)) \
    X(hssize_t, H5Sget_select_npoints, (hid_t a), (a))                         \
    X(herr_t, H5Sselect_none, (hid_t a), (a))                                  \
    X(hid_t, H5Tcopy, (hid_t a), (a))                                          \
    X(hid_t, H5Tcreate, (H5T_class_t a, size_t b), (a, b))                     \
    X(herr_t, H5Tinsert, (hid_t a, const char *b, size_t c, hid_t d), (a, b, c, d)) \
    X(hid_t, H5Tarray_create2, (hid_t a, unsigned b, const hsize_t *c), (a, b, c)) \
    X(htri_t, H5Tequal, (hid_t a, hid_t b), (a, b))                            \
    X(herr_t, H5Tconvert, (hid_t a, hid_t b, size_t c, void *d, void *e, hid_t f), (a, b, c, d, e, f)) \
    X(H5T_class_t, H5Tget_class, (hid_t a), (a))                               \
    X(size_t, H5Tget_size, (hid_t a), (a))                                     \
    X(size_t, H5Tget_precision, (hid_t a), (a))                                \
    X(H5T_order_t, H5Tget_order, (hid_t a), (a))                               \
    X(H5T_sign_t, H5Tget_sign, (hid_t a), (a))                                 \
    X(hid_t, H5Tget_super, (hid_t a), (a))                                     \
    X(hid_t, H5Tget_native_type, (hid_t a, H5T_direction_t b), (a, b))         \
    X(htri_t, H5Tis_variable_str, (hid_t a), (a))                              \
    X(int, H5Tget_nmembers, (hid_t a), (a))                                    \
    X(char *, H5Tget_member_name, (hid_t a, unsigned b), (a, b))               \
    X(size_t, H5Tget_member_offset, (hid_t a, unsigned b), (a, b))             \
    X(hid_t, H5Tget_member_type, (hid_t a, unsigned b), (a, b))                \
    X(int, H5Tget_array_dims2, (hid_t a, hsize_t *b), (a, b))                  \
    X(hid_t, H5Pcreate, (hid_t a), (a))                                        \
    X(hid_t, H5Pcreate_class, (hid_t a, const char *b, H5P_cls_create_func_t c, void *d, H5P_cls_copy_func_t e, void *f, H5P_cls_close_func_t g, void *h), (a, b, c, d, e, f, g, h)) \
    X(int, H5Piterate, (hid_t a, int *b, H5P_iterate_t c, void *d), (a, b, c, d)) \
    X(herr_t, H5Pset_obj_track_times, (hid_t a, hbool_t b), (a, b))            \
    X(herr_t, H5Pset_char_encoding, (hid_t a, H5T_cset_t b), (a, b))           \
    X(H5D_layout_t, H5Pget_layout, (hid_t a), (a))                             \
    X(int, H5Pget_external_count, (hid_t a), (a))                              \
    X(herr_t, H5Pget_virtual_count, (hid_t a, size_t *b), (a, b))              \
    X(hid_t, H5Pget_virtual_vspace, (hid_t a, size_t b), (a, b))               \
    X(herr_t, H5Pset_elink_cb, (hid_t a, H5L_elink_traverse_t b, void *c), (a, b, c)) \
    X(herr_t, H5Pset_chunk, (hid_t a, int b, const hsize_t *c), (a, b, c))     \
    X(int, H5Pget_chunk, (hid_t a, int b, hsize_t *c), (a, b, c))              \
    X(herr_t, H5Pset_chunk_cache, (hid_t a, size_t b, size_t c, double d), (a, b, c, d)) \
    X(herr_t, H5Pget_chunk_cache, (hid_t a, size_t *b, size_t *c, double *d), (a, b, c, d)) \
    X(herr_t, H5Pget_chunk_opts, (hid_t a, unsigned *b), (a, b))               \
    X(herr_t, H5Pset_fill_value, (hid_t a, hid_t b, const void *c), (a, b, c)) \
    X(herr_t, H5Pget_fill_value, (hid_t a, hid_t b, void *c), (a, b, c))       \
    X(herr_t, H5Pfill_value_defined, (hid_t a, H5D_fill_value_t *b), (a, b))   \
    X(herr_t, H5Pget_fill_time, (hid_t a, H5D_fill_time_t *b), (a, b))         \
    X(int, H5Pget_nfilters, (hid_t a), (a))                                    \
    X(H5Z_filter_t, H5Pget_filter2, (hid_t a, unsigned b, unsigned *c, size_t *d, unsigned *e, size_t f, char *g, unsigned *h), (a, b, c, d, e, f, g, h)) \
    X(herr_t, H5Pset_filter, (hid_t a, H5Z_filter_t b, unsigned c, size_t d, const unsigned *e), (a, b, c, d, e)) \
    X(herr_t, H5Pmodify_filter, (hid_t a, H5Z_filter_t b, unsigned c, size_t d, const unsigned *e), (a, b, c, d, e))

/* X(result, name, parameters): called only through the table. */
#define H5F_VARIADIC(X)                                                        \
    X(herr_t, H5Epush2, (hid_t, const char *, const char *, unsigned, hid_t, hid_t, hid_t, const char *, ...))

/* X(result, name, parameters): present in some versions or builds. Every
 * library has one function of each of the first two pairs below. */
#define H5F_OPTIONAL(X)                                                        \
    H5F_COPY_OPTIONAL(X) H5F_INDEX_OPTIONAL(X) H5F_METADATA_OPTIONAL(X) H5F_WRITES_OPTIONAL(X) \
    X(herr_t, H5Dread_chunk, (hid_t, hid_t, const hsize_t *, uint32_t *, void *)) \
    X(herr_t, H5Dread_chunk2, (hid_t, hid_t, const hsize_t *, uint32_t *, void *, size_t *)) \
    X(herr_t, H5Literate, (hid_t, H5_index_t, H5_iter_order_t, hsize_t *, h5f_link_visitor, void *)) \
    X(herr_t, H5Literate2, (hid_t, H5_index_t, H5_iter_order_t, hsize_t *, h5f_link_visitor, void *)) \
    X(herr_t, H5Eget_auto1, (H5E_auto1_t *, void **))                          \
    X(herr_t, H5Eset_auto1, (H5E_auto1_t, void *))                             \
    X(herr_t, H5Dchunk_iter, (hid_t, hid_t, int (*)(const hsize_t *, unsigned, haddr_t, hsize_t, void *), void *)) \
    X(herr_t, H5Fget_mpi_atomicity, (hid_t, hbool_t *))                        \
    X(herr_t, H5Pset_dxpl_mpio, (hid_t, h5f_transfer_mode))

#define H5F_MPIO_COLLECTIVE 1

/* Where every version of H5L_info_t has the address of a hard link's object. */
#define H5F_LINK_ADDRESS_AT 24

/* H5Z_class2_t */
typedef struct {
    int version, id;
    unsigned encoder_present, decoder_present;
    const char *name;
    int (*can_apply)(int64_t, int64_t, int64_t);
    int (*set_local)(int64_t, int64_t, int64_t);
    size_t (*filter)(unsigned, size_t, const unsigned *, size_t, size_t *, void **);
} h5f_class;

/* H5E_error2_t */
typedef struct {
    int64_t cls_id, maj_num, min_num;
    unsigned line;
    const char *func_name, *file_name, *desc;
} h5f_error_entry;

#ifndef H5F_REAL_HEADERS
#define X(name, type) typedef type name;
H5F_SCALARS(X)
#undef X
#define X(name, value) name = value,
enum { H5F_CONSTANTS(X) };
#undef X
typedef herr_t (*H5E_auto1_t)(void *);
typedef herr_t (*H5E_auto2_t)(hid_t, void *);
typedef herr_t (*H5E_walk2_t)(unsigned, const h5f_error_entry *, void *);
typedef herr_t (*H5P_iterate_t)(hid_t, const char *, void *);
typedef herr_t (*H5P_cls_create_func_t)(hid_t, void *);
typedef herr_t (*H5P_cls_copy_func_t)(hid_t, hid_t, void *);
typedef herr_t (*H5P_cls_close_func_t)(hid_t, void *);
typedef herr_t (*H5L_elink_traverse_t)(const char *, const char *, const char *, const char *, unsigned *, hid_t, void *);
/* Every version of H5L_info_t starts with the link's type. */
typedef herr_t (*h5f_link_visitor)(hid_t, const char *, const int *, void *);
typedef int h5f_transfer_mode;
#endif

#endif
