/* The ABI of walking a file and finding where its data is stored. lib_abi.h explains the lists. */
#ifndef H5F_ABI_INDEX_H
#define H5F_ABI_INDEX_H

#define H5F_INDEX_SCALARS(X)

#define H5F_INDEX_CONSTANTS(X)

#define H5F_INDEX_GLOBALS(X)

#define H5F_INDEX_FUNCTIONS(X) \
    X(ssize_t, H5Pget_virtual_filename, (hid_t a, size_t b, char *c, size_t d), (a, b, c, d)) \
    X(ssize_t, H5Pget_virtual_dsetname, (hid_t a, size_t b, char *c, size_t d), (a, b, c, d)) \
    X(hid_t, H5Pget_virtual_srcspace, (hid_t a, size_t b), (a, b))

#define H5F_INDEX_OPTIONAL(X)

#endif
