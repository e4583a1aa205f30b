/* Preloaded, it makes FAIL_COUNT calls of pwrite fail with EIO, from call number
 * FAIL_FROM on. When one does, it creates the file FAIL_MARKER. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static long calls;

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset) {
    long past = ++calls - atol(getenv("FAIL_FROM"));
    if (past >= 0 && past < atol(getenv("FAIL_COUNT"))) {
        close(creat(getenv("FAIL_MARKER"), 0666));
        errno = EIO;
        return -1;
    }
    __typeof__(pwrite64) *real = dlsym(RTLD_NEXT, "pwrite64");
    return real(descriptor, data, size, offset);
}

ssize_t pwrite(int descriptor, const void *data, size_t size, off_t offset) {
    return pwrite64(descriptor, data, size, offset);
}
