//go:build unix

#define _GNU_SOURCE
#include "lib_loader.h"

#include <dlfcn.h>

void *h5f_program_library(void) { return RTLD_DEFAULT; }

void *h5f_lookup(void *handle, const char *name) { return dlsym(handle, name); }
