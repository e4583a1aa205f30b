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
    size_t rank, most, found;
    hsize_t *offsets;
    h5f_place *places;
};

static int on_chunk(const hsize_t *offset, unsigned mask, haddr_t address, hsize_t size, void *data) {
    struct listing *l = data;
    if (l->found == l->most) return 1;
    memcpy(l->offsets + l->found * l->rank, offset, l->rank * sizeof *offset);
    l->places[l->found++] = (h5f_place){address, size, mask};
    return 0;
}

int64_t h5f_list_chunks(hid_t dataset, size_t rank, size_t most, hsize_t *offsets, h5f_place *places) {
    struct listing l = {rank, most, 0, offsets, places};
    return h5f_lib.H5Dchunk_iter(dataset, H5P_DEFAULT, on_chunk, &l) < 0 ? -1 : (int64_t)l.found;
}
