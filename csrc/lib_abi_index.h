/* The ABI of walking a file and finding where its data is stored. lib_abi.h explains the lists. */
#ifndef H5F_ABI_INDEX_H
#define H5F_ABI_INDEX_H

#define H5F_INDEX_SCALARS(X) \
    X(H5R_type_t, int)

#define H5F_INDEX_CONSTANTS(X) \
    X(H5R_OBJECT, 0)

#define H5F_INDEX_GLOBALS(X)

#define H5F_INDEX_FUNCTIONS(X) \
    X(herr_t, H5Rcreate, (void *a, hid_t b, const char *c, H5R_type_t d, hid_t e), (a, b, c, d, e)) \
    X(ssize_t, H5Pget_virtual_filename, (hid_t a, size_t b, char *c, size_t d), (a, b, c, d)) \
    X(ssize_t, H5Pget_virtual_dsetname, (hid_t a, size_t b, char *c, size_t d), (a, b, c, d)) \
    X(hid_t, H5Pget_virtual_srcspace, (hid_t a, size_t b), (a, b))

#define H5F_INDEX_OPTIONAL(X)

#endif
