/* The ABI of walking a file and finding where its data is stored. lib_abi.h explains the lists. */
#ifndef H5F_ABI_INDEX_H
#define H5F_ABI_INDEX_H

#define H5F_INDEX_SCALARS(X) \
    X(H5R_type_t, int) X(H5O_type_t, int)

#define H5F_INDEX_CONSTANTS(X) \
    X(H5R_OBJECT, 0) X(H5O_TYPE_DATASET, 1)

#define H5F_INDEX_GLOBALS(X)

#define H5F_INDEX_FUNCTIONS(X) \
    X(herr_t, H5Rcreate, (void *a, hid_t b, const char *c, H5R_type_t d, hid_t e), (a, b, c, d, e)) \
    X(herr_t, H5Rget_obj_type2, (hid_t a, H5R_type_t b, const void *c, H5O_type_t *d), (a, b, c, d)) \
    X(ssize_t, H5Pget_virtual_filename, (hid_t a, size_t b, char *c, size_t d), (a, b, c, d)) \
    X(ssize_t, H5Pget_virtual_dsetname, (hid_t a, size_t b, char *c, size_t d), (a, b, c, d)) \
    X(hid_t, H5Pget_virtual_srcspace, (hid_t a, size_t b), (a, b)) \
    X(herr_t, H5Pset_fapl_core, (hid_t a, size_t b, hbool_t c), (a, b, c))

#define H5F_INDEX_OPTIONAL(X)

/* What every version of H5L_info_t starts with, on a machine of 64 bits. */
typedef struct {
    int type;
    bool corder_valid;
    int64_t corder;
    int cset;
    uint64_t u; /* the address of a hard link's object, or the size of another link's value */
} h5f_link_start;

#endif
