/* What the loader offers to the stubs. */
#ifndef H5F_LOADER_H
#define H5F_LOADER_H

#include "plugin.h"

/* Returns the entry point of the copy of the core that serves one libhdf5 in
 * this process, loading it from path if need be, or NULL. Any address inside the
 * library identifies it, if it is always the same one. */
typedef h5f_core_find_func *h5f_loader_func(const char *path, const void *library, char *why);
H5F_PUBLIC h5f_loader_func h5f_load_core;

#endif
