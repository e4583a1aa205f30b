/* One run of a filter, and the memory that belongs to it. */
#ifndef H5F_CALL_H
#define H5F_CALL_H

#include <pthread.h>

#include "lib_bind.h"

typedef struct h5f_block {
    struct h5f_block *next;
    unsigned char *data;
    size_t size;
    int kind;
} h5f_block;

typedef struct {
    unsigned char *copy; /* the filter's private input */
    size_t copy_size;
    h5f_block *blocks; /* what it has allocated */
    size_t limit, expected;
    bool decoding;

    /* The rest is set only in a callback from libhdf5. */
    void *token;
    bool optional;
    const unsigned *params;
    size_t param_count, size;
    void **buffer;
    size_t *capacity;
    pthread_t thread;
    size_t delivered;
} h5f_call;

/* Start and end a call outside libhdf5. */
H5F_PRIVATE h5f_call *h5f_call_new(void);
H5F_PRIVATE void h5f_call_free(h5f_call *call);

/* Each returns NULL if there is no memory. The first gives the fresh block for
 * the input, and the last libhdf5's buffer for the result, which may be there
 * already. Go does the copying: glibc's memcpy is slow between neighbouring
 * blocks on some processors. */
H5F_PRIVATE unsigned char *h5f_input_block(h5f_call *call, size_t size);
H5F_PRIVATE unsigned char *h5f_call_allocate(h5f_call *call, size_t size, bool zeroed);
H5F_PRIVATE unsigned char *h5f_deliver(h5f_call *call, const unsigned char *result, size_t size);

/* The body of every filter trampoline. */
H5F_PRIVATE size_t h5f_filter(void *token, int id, unsigned flags, size_t param_count, const unsigned *params,
                              size_t size, size_t *capacity, void **buffer);

#endif
