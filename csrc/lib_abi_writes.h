/* The ABI of keeping a file whole on the disk, and of live files. lib_abi.h explains the lists. */
#ifndef H5F_ABI_WRITES_H
#define H5F_ABI_WRITES_H

#define H5F_WRITES_SCALARS(X) \
    X(H5F_libver_t, int) X(H5D_alloc_time_t, int)

#define H5F_WRITES_CONSTANTS(X) \
    X(H5F_ACC_SWMR_WRITE, 0x20) X(H5F_ACC_SWMR_READ, 0x40) X(H5F_LIBVER_V110, 2) \
    X(H5F_OBJ_DATASET, 2) X(H5F_OBJ_GROUP, 4) X(H5F_OBJ_DATATYPE, 8) X(H5F_OBJ_ATTR, 0x10) X(H5F_OBJ_LOCAL, 0x20) \
    X(H5D_ALLOC_TIME_INCR, 3) X(H5D_FILL_VALUE_UNDEFINED, 0) X(H5D_CHUNK_IDX_BTREE, 0) X(H5O_INFO_BASIC, 1)

#define H5F_WRITES_GLOBALS(X) \
    X(H5P_CLS_FILE_ACCESS_ID_g)

#define H5F_WRITES_FUNCTIONS(X) \
    X(hid_t, H5Fget_access_plist, (hid_t a), (a)) \
    X(herr_t, H5Fget_vfd_handle, (hid_t a, hid_t b, void **c), (a, b, c)) \
    X(ssize_t, H5Fget_obj_count, (hid_t a, unsigned b), (a, b)) \
    X(herr_t, H5Fstart_swmr_write, (hid_t a), (a)) \
    X(herr_t, H5Drefresh, (hid_t a), (a)) \
    X(herr_t, H5Odisable_mdc_flushes, (hid_t a), (a)) \
    X(herr_t, H5Oare_mdc_flushes_disabled, (hid_t a, hbool_t *b), (a, b)) \
    X(herr_t, H5Pset_fapl_sec2, (hid_t a), (a)) \
    X(hid_t, H5Pget_driver, (hid_t a), (a)) \
    X(herr_t, H5Pset_libver_bounds, (hid_t a, H5F_libver_t b, H5F_libver_t c), (a, b, c)) \
    X(herr_t, H5Pget_alloc_time, (hid_t a, H5D_alloc_time_t *b), (a, b))

/* Every library has one of the two. */
#define H5F_WRITES_OPTIONAL(X) \
    X(herr_t, H5Oget_info2, (hid_t, h5f_object_info_1 *, unsigned)) \
    X(herr_t, H5Oget_info3, (hid_t, h5f_object_info_2 *, unsigned))

/* Room for any version of H5O_info_t. All start with the number of the open file. */
typedef struct {
    unsigned long fileno;
    uint64_t rest[31];
} h5f_object_info;

#ifndef H5F_REAL_HEADERS
typedef h5f_object_info h5f_object_info_1, h5f_object_info_2;
#endif

#endif
