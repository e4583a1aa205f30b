//go:build unix

package csrc

/*
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

// The complaint belongs to the thread, so it is fetched in the same call.
static void *open_library(const char *name, char *why, size_t size) {
    void *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    const char *complaint = handle ? NULL : dlerror();
    snprintf(why, size, "%s", complaint ? complaint : "");
    return handle;
}

static const char *file_of(void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fname : NULL;
}
*/
import "C"

import (
	"strings"
	"unsafe"
)

// loadedLibrary returns the handle of a library that the process holds already, or nil.
func loadedLibrary(name string) unsafe.Pointer {
	return C.dlopen(cString(name), C.RTLD_NOW|C.RTLD_LOCAL|C.RTLD_NOLOAD)
}

// openLibrary returns the handle of a library, or nil and the loader's complaint.
func openLibrary(name string) (handle unsafe.Pointer, why string) {
	var complaint [512]C.char
	handle = C.open_library(cString(name), &complaint[0], C.size_t(len(complaint)))
	return handle, C.GoString(&complaint[0])
}

// isThere reports whether a library that did not load exists. The loader then
// complains of another file, which the library needs.
func isThere(name, why string) bool { return !strings.Contains(why, name) }

// libraryPath returns the file that holds a function, or "".
func libraryPath(function unsafe.Pointer) string { return C.GoString(C.file_of(function)) }

// keepFromClosingAtExit has nothing to do: a Go program runs no C code as it exits.
func keepFromClosingAtExit() {}
