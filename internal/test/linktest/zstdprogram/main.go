//go:build linktest

// Zstdprogram links libhdf5 and a shared libzstd, and has our zstd filter, with
// its bundled libzstd. Each copy compresses a chunk for the other side to read.
// It prints the file that other libraries get libzstd from.
package main

/*
#cgo pkg-config: hdf5-serial
#cgo LDFLAGS: -Wl,--no-as-needed -l:libzstd.so.1 -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <hdf5.h>

// Functions are looked up as the dynamic linker does it for a library or a plugin.
static const char *file_of(const char *name) {
    Dl_info info;
    return dladdr(dlsym(RTLD_DEFAULT, name), &info) ? info.dli_fname : "no file";
}
static size_t shared_compress(void *dst, size_t room, const void *src, size_t size) {
    size_t (*compress)(void *, size_t, const void *, size_t, int) = dlsym(RTLD_DEFAULT, "ZSTD_compress");
    return compress(dst, room, src, size, 3);
}
static size_t shared_decompress(void *dst, size_t room, const void *src, size_t size) {
    size_t (*decompress)(void *, size_t, const void *, size_t) = dlsym(RTLD_DEFAULT, "ZSTD_decompress");
    return decompress(dst, room, src, size);
}
*/
import "C"

import (
	"bytes"
	"fmt"
	"log"
	"path/filepath"
	"unsafe"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/zstd"
)

func main() {
	C.H5open()
	filter, _ := h5filter.Lookup(zstd.ID)
	chunk := bytes.Repeat([]byte("21.5 "), 1000)

	ours, err := filter.RunEncode(nil, chunk, nil)
	if err != nil {
		log.Fatal(err)
	}
	back := make([]byte, len(chunk))
	C.shared_decompress(unsafe.Pointer(&back[0]), C.size_t(len(back)), unsafe.Pointer(&ours[0]), C.size_t(len(ours)))
	if !bytes.Equal(back, chunk) {
		log.Fatal("the shared libzstd misread our chunk")
	}

	theirs := make([]byte, len(chunk))
	n := C.shared_compress(unsafe.Pointer(&theirs[0]), C.size_t(len(theirs)), unsafe.Pointer(&chunk[0]), C.size_t(len(chunk)))
	back, err = filter.RunDecode(nil, theirs[:n], nil)
	if err != nil || !bytes.Equal(back, chunk) {
		log.Fatal("we misread the shared libzstd's chunk: ", err)
	}

	file := C.file_of(C.CString("ZSTD_compress"))
	fmt.Println(filepath.Base(C.GoString(file)))
}
