package csrc

/*
// Linked in, mingw's threads library is one DLL less to ship with a program.
#cgo LDFLAGS: -Wl,-Bstatic -lwinpthread -Wl,-Bdynamic
#include "lib_bind.h"

static void *as_pointer(uintptr_t module) { return (void *)module; }

static void dont_atexit(void) {
    herr_t (*function)(void) = h5f_symbol("H5dont_atexit");
    if (function) function();
}
*/
import "C"

import (
	"errors"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// loadedLibrary returns nil: h5f_linked has found any libhdf5 that the process holds.
func loadedLibrary(_ string) unsafe.Pointer { return nil }

// openLibrary returns the handle of a DLL, or nil and the loader's complaint. The
// DLLs that it needs are looked for beside it first.
func openLibrary(name string) (handle unsafe.Pointer, why string) {
	var flags uintptr
	if filepath.Base(name) != name {
		// The flag needs an absolute path, with backslashes.
		absolute, err := filepath.Abs(name)
		if err != nil {
			return nil, err.Error()
		}
		name, flags = absolute, windows.LOAD_WITH_ALTERED_SEARCH_PATH
	}
	module, err := windows.LoadLibraryEx(name, 0, flags)
	switch {
	case err == nil:
		return C.as_pointer(C.uintptr_t(module)), ""
	case errors.Is(err, windows.ERROR_MOD_NOT_FOUND) && isThere(name, ""):
		return nil, name + " needs another DLL, which is neither beside it nor on PATH"
	case errors.Is(err, windows.ERROR_BAD_EXE_FORMAT):
		return nil, name + " is not a DLL for this kind of processor"
	default:
		return nil, name + ": " + err.Error()
	}
}

// isThere reports whether a library that did not load exists.
func isThere(name, _ string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// libraryPath returns the file that holds a function, or "".
func libraryPath(function unsafe.Pointer) string {
	const byAddress = windows.GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT
	var module windows.Handle
	if err := windows.GetModuleHandleEx(byAddress, (*uint16)(function), &module); err != nil {
		return ""
	}
	path := make([]uint16, windows.MAX_LONG_PATH)
	length, err := windows.GetModuleFileName(module, &path[0], uint32(len(path)))
	if err != nil {
		return ""
	}
	return windows.UTF16ToString(path[:length])
}

// keepFromClosingAtExit must come before any other call of libhdf5. Windows runs a
// DLL's exit handlers after it has ended Go's threads, and libhdf5's handler would
// then call Go filters on the chunks of files that are still open.
func keepFromClosingAtExit() { C.dont_atexit() }
