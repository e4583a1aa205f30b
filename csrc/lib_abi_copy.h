/* The ABI that copying a whole file needs. lib_abi.h explains the lists. */
#ifndef H5F_ABI_COPY_H
#define H5F_ABI_COPY_H

#define H5F_COPY_SCALARS(X) \
    X(H5L_type_t, int)

#define H5F_COPY_CONSTANTS(X) \
    X(H5F_LIBVER_EARLIEST, 0) X(H5F_LIBVER_V18, 1) \
    X(H5Z_FILTER_ALL, 0) X(H5R_DATASET_REGION, 1) \
    X(H5P_CRT_ORDER_TRACKED, 1) X(H5_INDEX_CRT_ORDER, 1) X(H5_ITER_NATIVE, 2) \
    X(H5O_COPY_WITHOUT_ATTR_FLAG, 0x10) X(H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG, 0x40)

#define H5F_COPY_GLOBALS(X) \
    X(H5P_CLS_OBJECT_COPY_ID_g) X(H5P_CLS_DATATYPE_CREATE_ID_g)

#define H5F_COPY_FUNCTIONS(X) \
    X(hid_t, H5Fget_create_plist, (hid_t a), (a)) \
    X(herr_t, H5Fset_libver_bounds, (hid_t a, H5F_libver_t b, H5F_libver_t c), (a, b, c)) \
    X(hid_t, H5Gget_create_plist, (hid_t a), (a)) \
    X(hid_t, H5Tget_create_plist, (hid_t a), (a)) \
    X(hid_t, H5Aget_create_plist, (hid_t a), (a)) \
    X(hid_t, H5Screate, (H5S_class_t a), (a)) \
    X(herr_t, H5Ldelete, (hid_t a, const char *b, hid_t c), (a, b, c)) \
    X(herr_t, H5Padd_merge_committed_dtype_path, (hid_t a, const char *b), (a, b)) \
    X(htri_t, H5Tcommitted, (hid_t a), (a)) \
    X(herr_t, H5Tcommit_anon, (hid_t a, hid_t b, hid_t c, hid_t d), (a, b, c, d)) \
    X(hid_t, H5Dcreate_anon, (hid_t a, hid_t b, hid_t c, hid_t d, hid_t e), (a, b, c, d, e)) \
    X(herr_t, H5Olink, (hid_t a, hid_t b, const char *c, hid_t d, hid_t e), (a, b, c, d, e)) \
    X(herr_t, H5Ocopy, (hid_t a, const char *b, hid_t c, const char *d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(ssize_t, H5Oget_comment, (hid_t a, char *b, size_t c), (a, b, c)) \
    X(herr_t, H5Oset_comment, (hid_t a, const char *b), (a, b)) \
    X(herr_t, H5Lcreate_ud, (hid_t a, const char *b, H5L_type_t c, const void *d, size_t e, hid_t f, hid_t g), (a, b, c, d, e, f, g)) \
    X(hid_t, H5Rdereference2, (hid_t a, hid_t b, H5R_type_t c, const void *d), (a, b, c, d)) \
    X(hid_t, H5Rget_region, (hid_t a, H5R_type_t b, const void *c), (a, b, c)) \
    X(herr_t, H5Pget_libver_bounds, (hid_t a, H5F_libver_t *b, H5F_libver_t *c), (a, b, c)) \
    X(herr_t, H5Pset_shared_mesg_nindexes, (hid_t a, unsigned b), (a, b)) \
    X(herr_t, H5Pget_shared_mesg_nindexes, (hid_t a, unsigned *b), (a, b)) \
    X(herr_t, H5Pset_layout, (hid_t a, H5D_layout_t b), (a, b)) \
    X(herr_t, H5Pset_chunk_opts, (hid_t a, unsigned b), (a, b)) \
    X(herr_t, H5Pset_fill_time, (hid_t a, H5D_fill_time_t b), (a, b)) \
    X(herr_t, H5Pget_userblock, (hid_t a, hsize_t *b), (a, b)) \
    X(herr_t, H5Pget_sizes, (hid_t a, size_t *b, size_t *c), (a, b, c)) \
    X(herr_t, H5Pget_link_creation_order, (hid_t a, unsigned *b), (a, b)) \
    X(herr_t, H5Pset_link_creation_order, (hid_t a, unsigned b), (a, b)) \
    X(herr_t, H5Pget_attr_creation_order, (hid_t a, unsigned *b), (a, b)) \
    X(herr_t, H5Pset_attr_creation_order, (hid_t a, unsigned b), (a, b)) \
    X(herr_t, H5Pset_alloc_time, (hid_t a, H5D_alloc_time_t b), (a, b)) \
    X(herr_t, H5Premove_filter, (hid_t a, H5Z_filter_t b), (a, b)) \
    X(herr_t, H5Pset_copy_object, (hid_t a, unsigned b), (a, b))

/* Every library has one of the first two. The rest are for the references that
 * came with 1.12, and a library that reads those has them all. */
#undef H5Tdecode /* a macro in the real headers from 2.0 on */
#define H5F_COPY_OPTIONAL(X) \
    X(hid_t, H5Tdecode, (const void *)) \
    X(hid_t, H5Tdecode2, (const void *, size_t)) \
    X(H5R_type_t, H5Rget_type, (const h5f_reference *)) \
    X(herr_t, H5Rdestroy, (h5f_reference *)) \
    X(ssize_t, H5Rget_file_name, (const h5f_reference *, char *, size_t)) \
    X(ssize_t, H5Rget_attr_name, (const h5f_reference *, char *, size_t)) \
    X(hid_t, H5Ropen_object, (h5f_reference *, hid_t, hid_t)) \
    X(hid_t, H5Ropen_region, (h5f_reference *, hid_t, hid_t)) \
    X(herr_t, H5Rcreate_object, (hid_t, const char *, hid_t, h5f_reference *)) \
    X(herr_t, H5Rcreate_region, (hid_t, const char *, hid_t, hid_t, h5f_reference *)) \
    X(herr_t, H5Rcreate_attr, (hid_t, const char *, const char *, hid_t, h5f_reference *))

#define H5F_REFERENCE_TO_REGION 3    /* H5R_DATASET_REGION2 */
#define H5F_REFERENCE_TO_ATTRIBUTE 4 /* H5R_ATTR */

#ifdef H5R_REF_BUF_SIZE /* the real headers, from 1.12 on */
typedef H5R_ref_t h5f_reference;
_Static_assert(H5R_DATASET_REGION2 == H5F_REFERENCE_TO_REGION && H5R_ATTR == H5F_REFERENCE_TO_ATTRIBUTE, "H5R_type_t");
#else
typedef struct {
    int64_t opaque[8];
} h5f_reference;
#endif
_Static_assert(sizeof(h5f_reference) == 64, "H5R_ref_t");

#endif
