//go:build h5filter_plugin

package csrc

/*
#cgo CFLAGS: -DH5F_PLUGIN
#cgo LDFLAGS: -Wl,--wrap=sigaction
#include "plugin.h"
*/
import "C"

import "unsafe"

// inPlugin is true in the core of a plugin, which binds to the libhdf5 that
// calls it and to no other.
const inPlugin = true

// h5fGoAttach binds the core to a library from dlopen, or says why not.
//
//export h5fGoAttach
func h5fGoAttach(library unsafe.Pointer, why *C.char) C.bool {
	_, err := bindOnce(func() error { return bindHandle("the library that loaded the plugin", library) })
	if err != nil {
		text := unsafe.Slice((*byte)(unsafe.Pointer(why)), C.H5F_WHY_SIZE)
		text[copy(text[:len(text)-1], err.Error())] = 0
	}
	return err == nil
}

// h5fGoAwaitInit, like every call from C, waits for the init functions.
//
//export h5fGoAwaitInit
func h5fGoAwaitInit() {}
