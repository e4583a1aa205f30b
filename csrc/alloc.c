#include "alloc.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_long live, countdown;

void *h5f_allocate(size_t size, int kind) {
    if (countdown > 0 && --countdown == 0) return NULL;
    if (size == 0) size = 1;
    void *block = kind & H5F_LIBRARY  ? h5f_H5allocate_memory(size, kind & H5F_ZEROED)
                  : kind & H5F_ZEROED ? calloc(1, size)
                                      : malloc(size);
    if (block) live++;
    return block;
}

void h5f_release(void *block, int kind) {
    if (!block) return;
    if (kind & H5F_LIBRARY)
        h5f_H5free_memory(block);
    else
        free(block);
    live--;
}

void h5f_disown(void) { live--; }

long h5f_live_blocks(void) { return live; }

long h5f_fail_allocation(long nth) { return atomic_exchange(&countdown, nth); }
