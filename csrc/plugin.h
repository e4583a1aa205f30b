/* What the Go core of a plugin offers to the C files of internal/pluginbuild,
 * which find it with dlsym. */
#ifndef H5F_PLUGIN_H
#define H5F_PLUGIN_H

#include "lib_abi.h"

#define H5F_PUBLIC __attribute__((visibility("default")))

/* The size of every buffer named why, which receives the reason for a failure. */
enum { H5F_WHY_SIZE = 2048 };

/* Returns a filter's class, or NULL. The first call binds this copy of the core
 * to library, a handle from dlopen, for good. */
typedef const h5f_class *h5f_core_find_func(void *library, int id, char *why);
H5F_PUBLIC h5f_core_find_func h5f_core_find;

/* Calls visit for each filter. It needs no libhdf5. */
typedef void h5f_core_list_func(void (*visit)(const h5f_class *class, void *data), void *data);
H5F_PUBLIC h5f_core_list_func h5f_core_list;

#endif
