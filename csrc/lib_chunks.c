#include "lib_chunks.h"

#include "lib_gate.h"
#include "lib_reason.h"

/* libhdf5 reports a chunk that was never written as a failure, and only its
 * message tells that from a damaged index. The calls that say so plainly walk
 * the whole index. */
static int64_t ask_size(hid_t dataset, const hsize_t *offset) {
    h5f_frame *frame = h5f_current();
    frame->reasons[0] = 0;
    hsize_t size = 0;
    if (h5f_H5Dget_chunk_storage_size(dataset, offset, &size) >= 0) return size > INT64_MAX ? INT64_MAX : size;
    return h5f_says_unwritten(frame->reasons) ? 0 : -1;
}

int64_t h5f_stored_size(hid_t dataset, const hsize_t *offset) {
    int64_t size = ask_size(dataset, offset);
    if (size != 0 || h5f_current()->reasons[0]) return size;

    /* A plain 0 means that the dataset has no space yet. But its only chunk may be
     * waiting in the cache, and counting the chunks stores it. */
    hid_t space = h5f_H5Dget_space(dataset);
    if (space < 0) return -1;
    hsize_t count = 0;
    herr_t status = h5f_H5Dget_num_chunks(dataset, space, &count);
    if (h5f_H5Idec_ref(space) < 0 || status < 0) return -1;
    return count == 0 ? 0 : ask_size(dataset, offset);
}

static bool read_stored(hid_t dataset, const hsize_t *offset, uint32_t *mask, void *data, size_t size) {
    if (!h5f_lib.H5Dread_chunk2) return h5f_lib.H5Dread_chunk(dataset, H5P_DEFAULT, offset, mask, data) >= 0;
    size_t needed = size;
    herr_t status = h5f_lib.H5Dread_chunk2(dataset, H5P_DEFAULT, offset, mask, data, &needed);
    return status >= 0 && needed == size;
}

void h5f_look_up_unwritten(hid_t dataset, const hsize_t *offset) {
    uint32_t mask;
    unsigned char nothing;
    read_stored(dataset, offset, &mask, &nothing, 1); /* fails, after the lookup that we want */
}

struct batch {
    hid_t dataset;
    int rank;
    const hsize_t *offsets;
    h5f_chunk *chunks;
    size_t count;
    unsigned char *data;
    size_t used, capacity, limit;
    h5f_outcome outcome;
};

static int read_one(struct batch *b, size_t i) {
    h5f_chunk *chunk = &b->chunks[i];
    if (chunk->skip) return H5F_DONE;

    const hsize_t *offset = b->offsets + i * b->rank;
    int64_t size = h5f_stored_size(b->dataset, offset);
    *chunk = (h5f_chunk){.start = b->used};
    if (size < 0) return H5F_FAILED;
    if (size == 0) return H5F_DONE;

    chunk->size = size;
    if (chunk->size > b->limit || chunk->size > b->capacity - b->used) return H5F_NO_ROOM;
    b->used += chunk->size;
    return read_stored(b->dataset, offset, &chunk->mask, b->data + chunk->start, chunk->size) ? H5F_DONE : H5F_FAILED;
}

static void read_all(void *data) {
    struct batch *b = data;
    for (; b->outcome.done < b->count; b->outcome.done++) {
        b->outcome.status = read_one(b, b->outcome.done);
        if (b->outcome.status != H5F_DONE) return;
    }
}

h5f_outcome h5f_read_chunks(hid_t dataset, int rank, const hsize_t *offsets, size_t count, h5f_chunk *chunks,
                            unsigned char *data, size_t used, size_t capacity, size_t limit) {
    struct batch b = {.dataset = dataset, .rank = rank, .offsets = offsets, .count = count,
                      .chunks = chunks, .data = data, .used = used, .capacity = capacity, .limit = limit};
    if (h5f_exclusive(read_all, &b) < 0) b.outcome.status = H5F_FAILED;
    return b.outcome;
}
