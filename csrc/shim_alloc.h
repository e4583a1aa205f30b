/* Every allocation of the shim goes through here. */
#ifndef H5F_ALLOC_H
#define H5F_ALLOC_H

#include "lib_bind.h"

enum {
    H5F_ZEROED = 1,
    H5F_LIBRARY = 2 /* from libhdf5's allocator, which takes libhdf5's lock */
};

/* Never asks for 0 bytes. Returns NULL on failure. */
H5F_PRIVATE void *h5f_allocate(size_t size, int kind);
H5F_PRIVATE void h5f_release(void *block, int kind);

/* Notes that libhdf5 now owns one of our H5F_LIBRARY blocks. */
H5F_PRIVATE void h5f_disown(void);

#ifdef H5F_HOOKS
/* For tests: the number of blocks that we hold, and a way to make the nth
 * allocation from now fail. The latter returns what was left of the last count. */
H5F_PRIVATE long h5f_live_blocks(void);
H5F_PRIVATE long h5f_fail_allocation(long nth);
#endif

#endif
