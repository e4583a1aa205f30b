/* The table of libhdf5's symbols, filled at run time. */
#ifndef H5F_BIND_H
#define H5F_BIND_H

#include "lib_abi.h"

/* A plugin's host, or a second copy of this code, must not see our symbols. */
#ifdef _WIN32
#define H5F_PRIVATE /* nothing is exported there unless it is asked for */
#else
#define H5F_PRIVATE __attribute__((visibility("hidden")))
#endif

typedef struct {
#define X(result, name, parameters, arguments) result(*name) parameters;
    H5F_FUNCTIONS(X)
#undef X
#define X(result, name, parameters) result(*name) parameters;
    H5F_VARIADIC(X)
    H5F_OPTIONAL(X)
#undef X
#define X(name) hid_t *name;
    H5F_GLOBALS(X)
#undef X
} h5f_table;

extern h5f_table h5f_lib;

/* Go cannot call through a pointer, so each function gets a proxy. */
#define X(result, name, parameters, arguments)                                 \
    static inline result h5f_##name parameters { return h5f_lib.name arguments; }
H5F_FUNCTIONS(X)
#undef X

/* Whether the program already has a libhdf5, shared or static. */
H5F_PRIVATE bool h5f_linked(void);

/* Both fill the table, and return NULL or the name of a symbol that is missing. */
H5F_PRIVATE const char *h5f_bind_linked(void);
H5F_PRIVATE const char *h5f_bind_handle(void *handle);

/* Any symbol of the bound library, if that is a shared one. */
H5F_PRIVATE void *h5f_symbol(const char *name);

#endif
