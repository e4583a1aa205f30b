/* What C needs of the system's loader. lib_loader_unix.c and lib_loader_windows.c provide it. */
#ifndef H5F_LOADER_H
#define H5F_LOADER_H

#include "lib_bind.h"

/* A handle under which h5f_lookup finds the libhdf5 that the program has already, if any. */
H5F_PRIVATE void *h5f_program_library(void);

/* The address of a library's symbol, or NULL. */
H5F_PRIVATE void *h5f_lookup(void *handle, const char *name);

#endif
