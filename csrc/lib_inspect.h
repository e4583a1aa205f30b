/* The walks over links and chunk indexes that take a C callback. */
#ifndef H5F_INSPECT_H
#define H5F_INSPECT_H

#include "lib_bind.h"

/* Calls h5fGoChild for each link of a group. */
H5F_PRIVATE herr_t h5f_children(hid_t group, uintptr_t handle);

/* Makes a link access list fail at an external link, before any file is opened. */
H5F_PRIVATE herr_t h5f_refuse_external(hid_t list);

/* Go's Place. */
typedef struct {
    uint64_t address, size;
    uint32_t mask;
} h5f_place;

/* Gives the position and the place of each stored chunk, up to most of them. It returns
 * how many it gave, or -1. It needs H5Dchunk_iter. */
H5F_PRIVATE int64_t h5f_list_chunks(hid_t dataset, size_t rank, size_t most, hsize_t *offsets, h5f_place *places);

#endif
