/* Batches of raw chunks. Each batch is one step under libhdf5's lock, because
 * H5Dread_chunk takes no capacity and trusts a size that was asked for earlier. */
#ifndef H5F_CHUNKS_H
#define H5F_CHUNKS_H

#include "lib_bind.h"

/* Where a chunk's stored bytes lie in a batch's data. csrc.Chunk mirrors it. */
typedef struct {
    uint64_t start, size; /* size 0: the chunk was never written */
    uint32_t mask;
    bool skip;
} h5f_chunk;

enum { H5F_DONE, H5F_FAILED, H5F_NO_MEMORY, H5F_NO_ROOM, H5F_CHANGED };

/* How a batch ended, and after how many chunks. */
typedef struct {
    int status;
    size_t done;
} h5f_outcome;

/* Reads chunks into data, from byte used on. At H5F_NO_ROOM the next chunk,
 * which does not fit or is past the limit, has its size. */
H5F_PRIVATE h5f_outcome h5f_read_chunks(hid_t dataset, int rank, const hsize_t *offsets, size_t count,
                                        h5f_chunk *chunks, unsigned char *data, size_t used, size_t capacity,
                                        size_t limit);

/* Writes chunks. One whose entry in old is not skipped is written only if the
 * file still holds those bytes; otherwise the batch ends with H5F_CHANGED.
 * probe is the offset of a chunk, not the first, that is safe to look up. */
H5F_PRIVATE h5f_outcome h5f_write_chunks(hid_t dataset, int rank, const hsize_t *offsets, size_t count,
                                         const h5f_chunk *chunks, const unsigned char *data, const h5f_chunk *old,
                                         const unsigned char *old_data, size_t chunk_bytes, const hsize_t *probe,
                                         bool probe_inside);

/* Changes the length of the first dimension, or gives H5F_CHANGED if it is not from. */
H5F_PRIVATE h5f_outcome h5f_resize_rows(hid_t dataset, hsize_t from, hsize_t to);

#endif
