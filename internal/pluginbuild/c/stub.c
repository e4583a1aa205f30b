/* The plugin that libhdf5 sees, built once for each filter. libhdf5 opens every
 * plugin whenever it searches for a filter, so the stub loads nothing until its
 * own filter is used.
 *
 * The build defines H5F_ID, H5F_ENCODES, H5F_NAME (a list of bytes), and the
 * file names H5F_LOADER and H5F_CORE. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"

enum { CALLERS = 16, H5PL_TYPE_FILTER = 0 };

static const unsigned char name[] = {H5F_NAME, 0};
static char loader_path[PATH_MAX + sizeof H5F_LOADER], core_path[PATH_MAX + sizeof H5F_CORE];

/* A callback is not told which libhdf5 called it, so each one that asks for the
 * class gets a place here, and entry points of its own. */
static struct caller {
    void *_Atomic base;    /* where the library is mapped */
    void *_Atomic library; /* its handle, from first use */
    const void *_Atomic identity;
} callers[CALLERS];

/* This runs at once, since the path may be relative to a directory that the host
 * will leave. It follows a symbolic link to the stub. */
__attribute__((constructor)) static void locate_files(void) {
    Dl_info self;
    char directory[PATH_MAX];
    if (!dladdr(name, &self) || !realpath(self.dli_fname, directory)) return;
    *strrchr(directory, '/') = 0;
    snprintf(loader_path, sizeof loader_path, "%s/%s", directory, H5F_LOADER);
    snprintf(core_path, sizeof core_path, "%s/%s", directory, H5F_CORE);
}

/* Returns a handle for the libhdf5 that is mapped at address, or NULL. The
 * handle keeps the library loaded. */
static void *open_library(const void *address) {
    Dl_info info;
    struct link_map *map;
    if (!dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP)) return NULL;
    void *program = dlopen(NULL, RTLD_LAZY);
    void *library = map->l_name[0] ? dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD) : program;
    void *function = library ? dlsym(library, "H5Zregister") : NULL;
    if (!function) return NULL;
    /* A program that links libhdf5 may hold the live copies of its variables,
     * and then only the program's handle finds them. */
    return function == dlsym(program, "H5Zregister") ? program : library;
}

/* Puts a failure on the library's error stack or, failing that, prints it. */
static void report(void *library, const char *why) {
    static const char format[] = "h5filter: plugin for filter %d (%s): %s%s";
    herr_t (*push)(hid_t, const char *, const char *, unsigned, hid_t, hid_t, hid_t, const char *, ...) = NULL;
    const hid_t *class = NULL, *major = NULL, *minor = NULL;
    if (library) {
        push = dlsym(library, "H5Epush2");
        class = dlsym(library, "H5E_ERR_CLS_g");
        major = dlsym(library, "H5E_PLINE_g");
        minor = dlsym(library, "H5E_CANTFILTER_g");
    }
    if (push && class && major && minor)
        push(H5E_DEFAULT, "h5filter", "plugin", 0, *class, *major, *minor, format, H5F_ID, name, why, "");
    else
        fprintf(stderr, format, H5F_ID, name, why, "\n");
}

static bool meet(struct caller *caller, char *why) {
    if (caller->identity) return true;
    caller->library = open_library(caller->base);
    if (caller->library)
        caller->identity = dlsym(caller->library, "H5Zregister");
    else
        snprintf(why, H5F_WHY_SIZE, "the code that loaded it exports no libhdf5 functions; link the program to a shared libhdf5");
    return caller->identity;
}

static h5f_loader_func *open_loader(char *why) {
    static h5f_loader_func *_Atomic load;
    if (load) return load;
    void *handle = dlopen(loader_path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle || !(load = dlsym(handle, "h5f_load_core")))
        snprintf(why, H5F_WHY_SIZE, "cannot open its loader (%s): keep the files of a plugin directory together", dlerror());
    return load;
}

/* Returns the Go filter's class, or reports why not. It is looked up on every
 * call, because a fork changes the answer. */
static const h5f_class *go_class(struct caller *caller) {
    char why[H5F_WHY_SIZE];
    h5f_loader_func *load = meet(caller, why) ? open_loader(why) : NULL;
    h5f_core_find_func *find = load ? load(core_path, caller->identity, why) : NULL;
    const h5f_class *class = find ? find(caller->library, H5F_ID, why) : NULL;
    if (!class) report(caller->library, why);
    return class;
}

#define EVERY_CALLER(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)

#define X(n)                                                                   \
    static size_t filter_##n(unsigned flags, size_t count, const unsigned *params, size_t size, size_t *capacity, \
                             void **buffer) {                                  \
        const h5f_class *class = go_class(&callers[n]);                        \
        return class ? class->filter(flags, count, params, size, capacity, buffer) : 0; \
    }                                                                          \
    static herr_t set_local_##n(hid_t list, hid_t type, hid_t space) {         \
        const h5f_class *class = go_class(&callers[n]);                        \
        return class ? class->set_local(list, type, space) : -1;               \
    }
EVERY_CALLER(X)
#undef X

#define X(n) {H5Z_CLASS_T_VERS, H5F_ID, H5F_ENCODES, 1, (const char *)name, NULL, set_local_##n, filter_##n},
static const h5f_class classes[] = {EVERY_CALLER(X)};
#undef X
_Static_assert(sizeof classes / sizeof *classes == CALLERS, "a class for each caller");

H5F_PUBLIC int H5PLget_plugin_type(void) { return H5PL_TYPE_FILTER; }

/* The return address is the only sign of which libhdf5 is asking: Python's, for
 * one, is private and has no global symbols. */
H5F_PUBLIC const void *H5PLget_plugin_info(void) {
    Dl_info asker;
    if (!dladdr(__builtin_return_address(0), &asker)) {
        report(NULL, "cannot tell which library loaded it");
        return NULL;
    }
    for (int i = 0; i < CALLERS; i++) {
        void *holder = NULL;
        if (atomic_compare_exchange_strong(&callers[i].base, &holder, asker.dli_fbase) || holder == asker.dli_fbase)
            return &classes[i];
    }
    report(open_library(asker.dli_fbase), "too many copies of libhdf5 in this process have loaded it");
    return NULL;
}
