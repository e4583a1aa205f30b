#include "shim_alloc.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Only a build with the tag h5filter_hooks counts blocks, or fails on request. */
#ifdef H5F_HOOKS
static atomic_long live, countdown;
static void count_blocks(long change) { live += change; }
static bool told_to_fail(void) { return countdown > 0 && --countdown == 0; }
long h5f_live_blocks(void) { return live; }
long h5f_fail_allocation(long nth) { return atomic_exchange(&countdown, nth); }
#else
static void count_blocks(long change) { (void)change; }
static bool told_to_fail(void) { return false; }
#endif

/* glibc gives memory back to the kernel once twice the largest block that it has
 * seen is free. A call holds several blocks of a chunk's size, so each chunk
 * would fault its pages in again, and so would each dataset's chunk cache, which
 * has 8 MiB in HDF5 2. Showing glibc one larger block, which is never touched,
 * moves that mark, unless the program has set it. The mark is the whole
 * process's, so a plugin, which is a guest there, leaves it alone. */
static void keep_pages_mapped(size_t size) {
#if defined(__GLIBC__) && !defined(H5F_PLUGIN)
    enum { FACTOR = 4, CHUNK_CACHE = 8 << 20 };
    enum { FIRST = 128 << 10, LAST = 31 << 20 }; /* the mark's own range */
    static atomic_size_t shown;
    if (size <= FIRST / FACTOR) return;
    size_t wanted = size < (LAST - CHUNK_CACHE) / FACTOR ? CHUNK_CACHE + size * FACTOR : LAST;
    if (wanted <= shown) return;
    shown = wanted;
    void *volatile block = malloc(wanted);
    free(block);
#else
    (void)size;
#endif
}

void *h5f_allocate(size_t size, int kind) {
    if (told_to_fail()) return NULL;
    if (size == 0) size = 1;
    keep_pages_mapped(size);
    void *block = kind & H5F_LIBRARY  ? h5f_H5allocate_memory(size, kind & H5F_ZEROED)
                  : kind & H5F_ZEROED ? calloc(1, size)
                                      : malloc(size);
    if (block) count_blocks(1);
    return block;
}

void h5f_release(void *block, int kind) {
    if (!block) return;
    if (kind & H5F_LIBRARY)
        h5f_H5free_memory(block);
    else
        free(block);
    count_blocks(-1);
}

void h5f_disown(void) { count_blocks(-1); }
