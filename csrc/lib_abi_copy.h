/* The ABI that copying a whole file needs. lib_abi.h explains the lists. */
#ifndef H5F_ABI_COPY_H
#define H5F_ABI_COPY_H

#define H5F_COPY_SCALARS(X)

#define H5F_COPY_CONSTANTS(X)

#define H5F_COPY_GLOBALS(X)

#define H5F_COPY_FUNCTIONS(X) \
    X(herr_t, H5Ocopy, (hid_t a, const char *b, hid_t c, const char *d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(hid_t, H5Pcopy, (hid_t a), (a))

#define H5F_COPY_OPTIONAL(X)

#endif
