/* The part of lib_reason.go's table of libhdf5's messages that C needs too. */
#ifndef H5F_REASON_H
#define H5F_REASON_H

#include <stdbool.h>
#include <string.h>

#define H5F_UNALLOCATED_CHUNK "chunk storage is not allocated"
/* The chunk was never written, but it is in the cache, as fill values. */
#define H5F_CACHED_FILL_CHUNK "chunk address isn't defined"

/* Whether a frame's reasons say that a chunk was never written. */
static inline bool h5f_says_unwritten(const char *reasons) {
    return strstr(reasons, H5F_UNALLOCATED_CHUNK) || strstr(reasons, H5F_CACHED_FILL_CHUNK);
}

#endif
