#include "lib_inspect.h"

#include <string.h>

extern void h5fGoChild(uintptr_t handle, char *name, h5f_link_start *info);

_Static_assert(offsetof(h5f_link_start, u) == H5F_LINK_ADDRESS_AT, "h5f_link_start");

static herr_t on_child(hid_t group, const char *name, const int *info, void *handle) {
    (void)group;
    h5f_link_start start;
    memcpy(&start, info, sizeof start);
    h5fGoChild(*(uintptr_t *)handle, (char *)name, &start);
    return 0;
}

herr_t h5f_children(hid_t group, uintptr_t handle) {
    __typeof__(h5f_lib.H5Literate) iterate = h5f_lib.H5Literate2 ? h5f_lib.H5Literate2 : h5f_lib.H5Literate;
    return iterate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, on_child, &handle);
}

static herr_t refuse(const char *from_file, const char *from_group, const char *file, const char *object,
                     unsigned *flags, hid_t access, void *data) {
    (void)from_file, (void)from_group, (void)file, (void)object, (void)flags, (void)access, (void)data;
    return -1;
}

herr_t h5f_refuse_external(hid_t list) { return h5f_H5Pset_elink_cb(list, refuse, NULL); }

struct listing {
    size_t rank, left;
    hsize_t *next;
};

static int on_chunk(const hsize_t *offset, unsigned mask, haddr_t address, hsize_t size, void *data) {
    (void)mask, (void)address;
    struct listing *l = data;
    if (l->left == 0) return 1;
    memcpy(l->next, offset, l->rank * sizeof *offset);
    l->next[l->rank] = size;
    l->next += l->rank + 1;
    l->left--;
    return 0;
}

herr_t h5f_list_chunks(hid_t dataset, size_t rank, size_t count, hsize_t *records) {
    struct listing l = {rank, count, records};
    return h5f_lib.H5Dchunk_iter(dataset, H5P_DEFAULT, on_chunk, &l);
}
