/* Chunks as they are stored. H5Dread_chunk takes no capacity, so asking for a
 * chunk's size and reading it must be one step under libhdf5's lock. */
#ifndef H5F_CHUNKS_H
#define H5F_CHUNKS_H

#include "lib_bind.h"

/* Where a chunk's stored bytes lie in a batch's data. csrc.Chunk mirrors it. */
typedef struct {
    uint64_t start, size; /* size 0: the chunk was never written */
    uint32_t mask;
    bool skip;
} h5f_chunk;

enum { H5F_DONE, H5F_FAILED, H5F_NO_ROOM };

/* How a batch ended, and after how many chunks. */
typedef struct {
    int status;
    size_t done;
} h5f_outcome;

/* Returns a chunk's stored size, 0 if it was never written, or -1. */
H5F_PRIVATE int64_t h5f_stored_size(hid_t dataset, const hsize_t *offset);

/* Has libhdf5 look a chunk up in the index, even if it is in the chunk cache. The
 * chunk must never have been written. */
H5F_PRIVATE void h5f_look_up_unwritten(hid_t dataset, const hsize_t *offset);

/* Reads chunks into data, from byte used on. At H5F_NO_ROOM the next chunk,
 * which does not fit or is past the limit, has its size. */
H5F_PRIVATE h5f_outcome h5f_read_chunks(hid_t dataset, int rank, const hsize_t *offsets, size_t count,
                                        h5f_chunk *chunks, unsigned char *data, size_t used, size_t capacity,
                                        size_t limit);

#endif
