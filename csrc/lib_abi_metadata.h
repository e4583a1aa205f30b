/* The ABI of groups, links, attributes and strings. lib_abi.h explains the lists. */
#ifndef H5F_ABI_METADATA_H
#define H5F_ABI_METADATA_H

#define H5F_METADATA_SCALARS(X) \
    X(H5T_str_t, int)

#define H5F_METADATA_CONSTANTS(X) \
    X(H5L_TYPE_SOFT, 1) X(H5L_TYPE_EXTERNAL, 64) \
    X(H5T_STR_NULLTERM, 0) X(H5T_STR_NULLPAD, 1) X(H5T_STR_SPACEPAD, 2)

#define H5F_METADATA_GLOBALS(X) \
    X(H5T_C_S1_g) X(H5P_CLS_ATTRIBUTE_CREATE_ID_g) \
    X(H5T_IEEE_F32LE_g) X(H5T_IEEE_F32BE_g) X(H5T_IEEE_F64LE_g) X(H5T_IEEE_F64BE_g)

#define H5F_METADATA_FUNCTIONS(X) \
    X(hid_t, H5Acreate2, (hid_t a, const char *b, hid_t c, hid_t d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(hid_t, H5Aopen, (hid_t a, const char *b, hid_t c), (a, b, c)) \
    X(herr_t, H5Aiterate2, (hid_t a, H5_index_t b, H5_iter_order_t c, hsize_t *d, H5A_operator2_t e, void *f), (a, b, c, d, e, f)) \
    X(htri_t, H5Aexists, (hid_t a, const char *b), (a, b)) \
    X(herr_t, H5Adelete, (hid_t a, const char *b), (a, b)) \
    X(herr_t, H5Arename, (hid_t a, const char *b, const char *c), (a, b, c)) \
    X(hid_t, H5Aget_type, (hid_t a), (a)) \
    X(hid_t, H5Aget_space, (hid_t a), (a)) \
    X(ssize_t, H5Aget_name, (hid_t a, size_t b, char *c), (a, b, c)) \
    X(ssize_t, H5Fget_obj_ids, (hid_t a, unsigned b, size_t c, hid_t *d), (a, b, c, d)) \
    X(herr_t, H5Aread, (hid_t a, hid_t b, void *c), (a, b, c)) \
    X(herr_t, H5Awrite, (hid_t a, hid_t b, const void *c), (a, b, c)) \
    X(herr_t, H5Lcreate_soft, (const char *a, hid_t b, const char *c, hid_t d, hid_t e), (a, b, c, d, e)) \
    X(herr_t, H5Lcreate_hard, (hid_t a, const char *b, hid_t c, const char *d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(herr_t, H5Lcreate_external, (const char *a, const char *b, hid_t c, const char *d, hid_t e, hid_t f), (a, b, c, d, e, f)) \
    X(herr_t, H5Lget_val, (hid_t a, const char *b, void *c, size_t d, hid_t e), (a, b, c, d, e)) \
    X(htri_t, H5Oexists_by_name, (hid_t a, const char *b, hid_t c), (a, b, c)) \
    X(herr_t, H5Dvlen_reclaim, (hid_t a, hid_t b, hid_t c, void *d), (a, b, c, d)) \
    X(herr_t, H5Tencode, (hid_t a, void *b, size_t *c), (a, b, c)) \
    X(herr_t, H5Tset_size, (hid_t a, size_t b), (a, b)) \
    X(herr_t, H5Tset_cset, (hid_t a, H5T_cset_t b), (a, b)) \
    X(H5T_cset_t, H5Tget_cset, (hid_t a), (a)) \
    X(herr_t, H5Tset_strpad, (hid_t a, H5T_str_t b), (a, b)) \
    X(H5T_str_t, H5Tget_strpad, (hid_t a), (a)) \
    X(herr_t, H5Tget_fields, (hid_t a, size_t *b, size_t *c, size_t *d, size_t *e, size_t *f), (a, b, c, d, e, f)) \
    X(size_t, H5Tget_ebias, (hid_t a), (a)) \
    X(hid_t, H5Tenum_create, (hid_t a), (a)) \
    X(herr_t, H5Tenum_insert, (hid_t a, const char *b, const void *c), (a, b, c)) \
    X(herr_t, H5Tget_member_value, (hid_t a, unsigned b, void *c), (a, b, c))

#define H5F_METADATA_OPTIONAL(X)

/* Where every version of H5L_info_t has the size of a soft or external link's value. */
#define H5F_LINK_VALUE_SIZE_AT 24

#ifndef H5F_REAL_HEADERS
typedef void H5A_info_t; /* never read */
typedef int (*H5A_operator2_t)(int64_t, const char *, const H5A_info_t *, void *);
#endif

#endif
