#include "shim_alloc.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_long live, countdown;

/* glibc gives memory back to the kernel once twice the largest block that it has
 * seen is free. A call holds several blocks of a chunk's size, so each chunk
 * would fault its pages in again. Showing glibc one larger block, which is never
 * touched, moves that mark, unless the program has set it. */
static void keep_pages_mapped(size_t size) {
#ifdef __GLIBC__
    enum { FACTOR = 4, FIRST = 128 << 10, LAST = 31 << 20 }; /* the mark's own range */
    static atomic_size_t shown = FIRST;
    size_t wanted = size < LAST / FACTOR ? size * FACTOR : LAST;
    if (wanted <= shown) return;
    shown = wanted;
    void *volatile block = malloc(wanted);
    free(block);
#else
    (void)size;
#endif
}

void *h5f_allocate(size_t size, int kind) {
    if (countdown > 0 && --countdown == 0) return NULL;
    if (size == 0) size = 1;
    keep_pages_mapped(size);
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
