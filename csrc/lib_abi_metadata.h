/* The ABI of groups, links, attributes and strings. lib_abi.h explains the lists. */
#ifndef H5F_ABI_METADATA_H
#define H5F_ABI_METADATA_H

#define H5F_METADATA_SCALARS(X) \
    X(H5T_str_t, int)

#define H5F_METADATA_CONSTANTS(X)

#define H5F_METADATA_GLOBALS(X) \
    X(H5T_C_S1_g)

#define H5F_METADATA_FUNCTIONS(X) \
    X(hid_t, H5Acreate2, (hid_t a, const char *b, hid_t c, hid_t d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(hid_t, H5Aopen, (hid_t a, const char *b, hid_t c), (a, b, c)) \
    X(hid_t, H5Aopen_by_idx, (hid_t a, const char *b, H5_index_t c, H5_iter_order_t d, hsize_t e, hid_t f, hid_t g), (a, b, c, d, e, f, g)) \
    X(htri_t, H5Aexists, (hid_t a, const char *b), (a, b)) \
    X(herr_t, H5Adelete, (hid_t a, const char *b), (a, b)) \
    X(herr_t, H5Arename, (hid_t a, const char *b, const char *c), (a, b, c)) \
    X(hid_t, H5Aget_type, (hid_t a), (a)) \
    X(hid_t, H5Aget_space, (hid_t a), (a)) \
    X(ssize_t, H5Aget_name, (hid_t a, size_t b, char *c), (a, b, c)) \
    X(herr_t, H5Aread, (hid_t a, hid_t b, void *c), (a, b, c)) \
    X(herr_t, H5Awrite, (hid_t a, hid_t b, const void *c), (a, b, c)) \
    X(herr_t, H5Lcreate_soft, (const char *a, hid_t b, const char *c, hid_t d, hid_t e), (a, b, c, d, e)) \
    X(herr_t, H5Lcreate_hard, (hid_t a, const char *b, hid_t c, const char *d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(herr_t, H5Lcreate_external, (const char *a, const char *b, hid_t c, const char *d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(herr_t, H5Lget_val, (hid_t a, const char *b, void *c, size_t d, hid_t e), (a, b, c, d, e)) \
    X(herr_t, H5Dvlen_reclaim, (hid_t a, hid_t b, hid_t c, void *d), (a, b, c, d)) \
    X(herr_t, H5Tset_size, (hid_t a, size_t b), (a, b)) \
    X(herr_t, H5Tset_cset, (hid_t a, H5T_cset_t b), (a, b)) \
    X(H5T_str_t, H5Tget_strpad, (hid_t a), (a))

#define H5F_METADATA_OPTIONAL(X)

#endif
