/* The loader keeps the copies of the core, for all the stubs of one build. A
 * copy serves one libhdf5, and one process: a fork leaves the Go runtime without
 * its threads. A core cannot be unloaded, so the loader stays too, when H5close
 * unloads the stubs. */
#define _GNU_SOURCE
#include "loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static struct core {
    struct core *next;
    const void *library;
    h5f_core_find_func *find;
} *cores;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void forget_cores(void) {
    cores = NULL;
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_cores); }

static bool is_loaded(const char *path) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) dlclose(handle);
    return handle;
}

static void close_keeping_errno(int fd) {
    int cause = errno;
    if (fd >= 0) close(fd);
    errno = cause;
}

/* Returns a descriptor of a copy of the file in memory, or -1. */
static int copy_to_memory(const char *path) {
    int source = open(path, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1 : memfd_create("h5filter-core", MFD_CLOEXEC);
    ssize_t sent = copy < 0 ? 0 : 1;
    while (sent > 0 || (sent < 0 && errno == EINTR)) sent = sendfile(copy, source, NULL, 1 << 30);
    close_keeping_errno(source);
    if (sent == 0) return copy;
    close_keeping_errno(copy);
    return -1;
}

/* dlopen answers a name that it knows with the library that it has, and a child
 * may have closed the descriptor that named its parent's copy. So this moves fd
 * up until its name is new. Returns the descriptor, or -1. */
static int name_afresh(int fd, char *name, size_t size) {
    while (fd >= 0) {
        snprintf(name, size, "/proc/self/fd/%d", fd);
        if (!is_loaded(name)) break;
        int higher = fcntl(fd, F_DUPFD_CLOEXEC, fd + 1);
        close_keeping_errno(fd);
        fd = higher;
    }
    return fd;
}

static h5f_core_find_func *open_core(const char *name, char *why) {
    void *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    h5f_core_find_func *find = handle ? dlsym(handle, "h5f_core_find") : NULL;
    if (find) return find;
    const char *complaint = dlerror();
    if (!complaint) complaint = name;
    const char *advice = strstr(complaint, "TLS")
                             ? "this process has no room for another Go runtime, and each generation of forks needs one; "
                               "start workers with spawn, or raise glibc.rtld.optional_static_tls in GLIBC_TUNABLES"
                             : "keep the files of a plugin directory together";
    snprintf(why, H5F_WHY_SIZE, "cannot load the Go core (%s): %s", complaint, advice);
    return NULL;
}

/* dlopen loads a file only once, so later copies come from memory. Their
 * descriptors stay open, to keep anyone else from using their names. */
static h5f_core_find_func *open_fresh_core(const char *path, char *why) {
    if (!is_loaded(path)) return open_core(path, why);
    char name[32];
    int fd = name_afresh(copy_to_memory(path), name, sizeof name);
    if (fd < 0) {
        snprintf(why, H5F_WHY_SIZE, "cannot copy the Go core %s for a forked process or a second libhdf5: %m", path);
        return NULL;
    }
    h5f_core_find_func *find = open_core(name, why);
    if (!find) close(fd);
    return find;
}

static struct core *add_core(const char *path, const void *library, char *why) {
    struct core *core = malloc(sizeof *core);
    if (!core) {
        snprintf(why, H5F_WHY_SIZE, "cannot load the Go core: %m");
        return NULL;
    }
    *core = (struct core){cores, library, open_fresh_core(path, why)};
    if (core->find) return cores = core;
    free(core);
    return NULL;
}

h5f_core_find_func *h5f_load_core(const char *path, const void *library, char *why) {
    pthread_mutex_lock(&lock);
    struct core *core = cores;
    while (core && core->library != library) core = core->next;
    if (!core) core = add_core(path, library, why);
    pthread_mutex_unlock(&lock);
    return core ? core->find : NULL;
}
