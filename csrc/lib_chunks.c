#include "lib_chunks.h"

#include <string.h>

#include "shim_alloc.h"
#include "lib_gate.h"

struct batch {
    hid_t dataset;
    int rank;
    const hsize_t *offsets, *probe;
    bool probe_inside;
    size_t count, used, capacity, limit, chunk_bytes;
    h5f_chunk *chunks;
    const h5f_chunk *old;
    unsigned char *data;
    const unsigned char *old_data;
    h5f_outcome outcome;
};

/* Gives 0 for a chunk that was never written. libhdf5 reports that as a failure,
 * and only its message tells it from a damaged index. The calls that say so
 * plainly walk the whole index. */
static int stored_size(hid_t dataset, const hsize_t *offset, hsize_t *size) {
    h5f_frame *frame = h5f_current();
    frame->reasons[0] = 0;
    *size = 0;
    if (h5f_H5Dget_chunk_storage_size(dataset, offset, size) >= 0) return H5F_DONE;
    *size = 0;
    bool unwritten = strstr(frame->reasons, "chunk storage is not allocated") ||
                     strstr(frame->reasons, "chunk address isn't defined"); /* but cached, as fill values */
    return unwritten ? H5F_DONE : H5F_FAILED;
}

static int read_stored(hid_t dataset, const hsize_t *offset, uint32_t *mask, void *data, size_t size) {
    size_t needed = size;
    herr_t status = h5f_lib.H5Dread_chunk2 ? h5f_lib.H5Dread_chunk2(dataset, H5P_DEFAULT, offset, mask, data, &needed)
                                           : h5f_lib.H5Dread_chunk(dataset, H5P_DEFAULT, offset, mask, data);
    return status < 0 || needed != size ? H5F_FAILED : H5F_DONE;
}

static int read_one(struct batch *b, size_t i) {
    h5f_chunk *chunk = &b->chunks[i];
    const hsize_t *offset = b->offsets + i * b->rank;
    if (chunk->skip) return H5F_DONE;
    *chunk = (h5f_chunk){.start = b->used};
    int status = stored_size(b->dataset, offset, &chunk->size);
    if (status != H5F_DONE || chunk->size == 0) return status;
    if (chunk->size > b->limit || chunk->size > b->capacity - b->used) return H5F_NO_ROOM;
    b->used += chunk->size;
    return read_stored(b->dataset, offset, &chunk->mask, b->data + chunk->start, chunk->size);
}

static void read_all(void *data) {
    struct batch *b = data;
    h5f_outcome *o = &b->outcome;
    while (o->done < b->count && (o->status = read_one(b, o->done)) == H5F_DONE) o->done++;
}

h5f_outcome h5f_read_chunks(hid_t dataset, int rank, const hsize_t *offsets, size_t count, h5f_chunk *chunks,
                            unsigned char *data, size_t used, size_t capacity, size_t limit) {
    struct batch b = {.dataset = dataset, .rank = rank, .offsets = offsets, .count = count,
                      .chunks = chunks, .data = data, .used = used, .capacity = capacity, .limit = limit};
    if (h5f_exclusive(read_all, &b) < 0) b.outcome.status = H5F_FAILED;
    return b.outcome;
}

/* Reads a chunk of that size, and compares it with old unless that is NULL. */
static int reread(struct batch *b, const hsize_t *offset, hsize_t size, const h5f_chunk *old) {
    if (old && size != old->size) return H5F_CHANGED;
    if (size == 0) return H5F_DONE;
    uint32_t mask = 0;
    void *now = h5f_allocate(size, 0);
    int status = now ? read_stored(b->dataset, offset, &mask, now, size) : H5F_NO_MEMORY;
    if (status == H5F_DONE && old && (mask != old->mask || memcmp(now, b->old_data + old->start, size)))
        status = H5F_CHANGED;
    h5f_release(now, 0);
    return status;
}

/* libhdf5 remembers the last chunk that it looked up, and a direct write leaves
 * the previous mask in that memory. Another chunk displaces it; reading one
 * also gets it past the chunk cache, which would answer without a lookup. */
static int forget(struct batch *b, const hsize_t *offset) {
    static const hsize_t origin[H5S_MAX_RANK];
    bool first = !memcmp(offset, origin, b->rank * sizeof *offset);
    const hsize_t *other = first ? b->probe : origin;
    hsize_t size;
    int status = stored_size(b->dataset, other, &size);
    /* A probe outside the dataset cannot be read, and is not in the cache. */
    if (status != H5F_DONE || (first && !b->probe_inside)) return status;
    if (size) return reread(b, other, size, NULL);
    uint32_t mask;
    unsigned char nothing;
    read_stored(b->dataset, other, &mask, &nothing, 1); /* fails, after the lookup that we want */
    return H5F_DONE;
}

static int write_one(struct batch *b, size_t i, bool *stale) {
    const h5f_chunk *chunk = &b->chunks[i];
    const hsize_t *offset = b->offsets + i * b->rank;
    hsize_t before;
    int status = stored_size(b->dataset, offset, &before);
    if (status == H5F_DONE && !b->old[i].skip) status = reread(b, offset, before, &b->old[i]);
    if (status != H5F_DONE) return status;

    /* A stub goes over an old chunk first. Without it libhdf5 keeps the old mask
     * if the size is unchanged, and a failed write leaves the index pointing at
     * space that other chunks will get. A chunk so large that the index may
     * refuse its size gets no stub, so that the refusal loses nothing. */
    static const unsigned char stub[2];
    *stale = true;
    if (before && (before == chunk->size || chunk->size / 256 < b->chunk_bytes)) {
        size_t size = chunk->size == 1 ? 2 : 1;
        if (h5f_H5Dwrite_chunk(b->dataset, H5P_DEFAULT, 0, offset, size, stub) < 0) return H5F_FAILED;
    }
    if (h5f_H5Dwrite_chunk(b->dataset, H5P_DEFAULT, chunk->mask, offset, chunk->size, b->data + chunk->start) < 0)
        return H5F_FAILED;
    /* What libhdf5 remembers for a new chunk is mask 0, except in the index for a
     * single chunk, where it is undefined. */
    *stale = before || chunk->mask || !b->probe_inside;
    return H5F_DONE;
}

static void write_all(void *data) {
    struct batch *b = data;
    h5f_outcome *o = &b->outcome;
    const hsize_t *last = NULL; /* the chunk that libhdf5 may remember wrongly */
    while (o->done < b->count) {
        bool stale = false;
        o->status = write_one(b, o->done, &stale);
        if (stale || o->status == H5F_DONE) last = stale ? b->offsets + o->done * b->rank : NULL;
        if (o->status != H5F_DONE) break;
        o->done++;
    }
    if (!last) return;
    h5f_frame *frame = h5f_current(), saved = *frame;
    int status = forget(b, last);
    if (o->status == H5F_DONE)
        o->status = status;
    else
        memcpy(frame->reasons, saved.reasons, sizeof saved.reasons);
}

h5f_outcome h5f_write_chunks(hid_t dataset, int rank, const hsize_t *offsets, size_t count, const h5f_chunk *chunks,
                             const unsigned char *data, const h5f_chunk *old, const unsigned char *old_data,
                             size_t chunk_bytes, const hsize_t *probe, bool probe_inside) {
    struct batch b = {.dataset = dataset, .rank = rank, .offsets = offsets, .count = count,
                      .chunks = (h5f_chunk *)chunks, .data = (unsigned char *)data, .old = old,
                      .old_data = old_data, .chunk_bytes = chunk_bytes, .probe = probe, .probe_inside = probe_inside};
    if (h5f_exclusive(write_all, &b) < 0) b.outcome.status = H5F_FAILED;
    return b.outcome;
}

struct resize {
    hid_t dataset;
    hsize_t from, to;
    int status;
};

static void resize_rows(void *data) {
    struct resize *r = data;
    hsize_t dims[H5S_MAX_RANK];
    hid_t space = h5f_H5Dget_space(r->dataset);
    if (space < 0) return;
    int rank = h5f_H5Sget_simple_extent_dims(space, dims, NULL);
    if (h5f_H5Idec_ref(space) < 0 || rank < 1) return;
    if (dims[0] != r->from) {
        r->status = H5F_CHANGED;
        return;
    }
    dims[0] = r->to;
    if (h5f_H5Dset_extent(r->dataset, dims) >= 0) r->status = H5F_DONE;
}

h5f_outcome h5f_resize_rows(hid_t dataset, hsize_t from, hsize_t to) {
    struct resize r = {dataset, from, to, H5F_FAILED};
    h5f_exclusive(resize_rows, &r);
    return (h5f_outcome){.status = r.status};
}
