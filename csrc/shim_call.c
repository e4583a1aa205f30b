#include "shim_call.h"

#include "shim_alloc.h"
#include "lib_gate.h"

extern void h5fGoFilter(h5f_call *call);

static void release_all(h5f_call *call) {
    h5f_release(call->copy, 0);
    for (h5f_block *block = call->blocks, *next; block; block = next) {
        next = block->next;
        h5f_release(block->data, block->kind);
        h5f_release(block, 0);
    }
}

h5f_call *h5f_call_new(void) { return h5f_allocate(sizeof(h5f_call), H5F_ZEROED); }

void h5f_call_free(h5f_call *call) {
    release_all(call);
    h5f_release(call, 0);
}

unsigned char *h5f_input_block(h5f_call *call, size_t size) {
    call->copy = h5f_allocate(size, 0);
    call->copy_size = size;
    return call->copy;
}

unsigned char *h5f_call_allocate(h5f_call *call, size_t size, bool zeroed) {
    /* On any other thread libhdf5's allocator would wait for the callback to end. */
    bool in_callback = call->buffer && pthread_equal(call->thread, pthread_self());
    int kind = (in_callback ? H5F_LIBRARY : 0) | (zeroed ? H5F_ZEROED : 0);
    h5f_block *block = h5f_allocate(sizeof *block, 0);
    unsigned char *data = block ? h5f_allocate(size, kind) : NULL;
    if (!data) {
        h5f_release(block, 0);
        return NULL;
    }
    *block = (h5f_block){call->blocks, data, size, kind};
    call->blocks = block;
    return data;
}

/* The block from libhdf5's allocator that holds the result, or NULL. */
static h5f_block *holder(h5f_call *call, const unsigned char *result, size_t size) {
    for (h5f_block *block = call->blocks; block; block = block->next) {
        uintptr_t at = (uintptr_t)result - (uintptr_t)block->data;
        if (block->kind & H5F_LIBRARY && at < block->size && size <= block->size - at) return block;
    }
    return NULL;
}

static void swap_buffer(h5f_call *call, void *data, size_t capacity) {
    h5f_H5free_memory(*call->buffer);
    *call->buffer = data;
    *call->capacity = capacity;
    h5f_disown();
}

/* The only code that changes libhdf5's buffer. It does so only when nothing
 * more can fail. */
unsigned char *h5f_deliver(h5f_call *call, const unsigned char *result, size_t size) {
    h5f_block *block = holder(call, result, size);
    if (block) {
        swap_buffer(call, block->data, block->size);
        block->data = NULL;
    } else if (size > *call->capacity) {
        void *data = h5f_allocate(size, H5F_LIBRARY);
        if (!data) return NULL;
        swap_buffer(call, data, size);
    }
    call->delivered = size;
    return *call->buffer;
}

size_t h5f_filter(void *token, int id, unsigned flags, size_t param_count, const unsigned *params, size_t size,
                  size_t *capacity, void **buffer) {
    h5f_call call = {
        .token = token,
        .decoding = flags & H5Z_FLAG_REVERSE,
        .optional = flags & H5Z_FLAG_OPTIONAL,
        .params = params,
        .param_count = param_count,
        .size = size,
        .buffer = buffer,
        .capacity = capacity,
        .thread = pthread_self(),
    };
    h5f_frame *frame = h5f_current();
    if (call.decoding && frame && frame->expected_id == id) call.expected = frame->expected_size;
    h5fGoFilter(&call);
    release_all(&call);
    return call.delivered;
}
