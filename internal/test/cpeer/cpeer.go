// Package cpeer calls the C libraries that our coders are tested and measured
// against. It loads them at run time, so building it needs none of their headers.
package cpeer

/*
#cgo linux LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

// zlib's compress2 and uncompress.
static int zlib_compress(void *f, void *dst, unsigned long *room, void *src, unsigned long size, int level) {
    return ((int (*)(void *, unsigned long *, void *, unsigned long, int))f)(dst, room, src, size, level);
}
static int zlib_uncompress(void *f, void *dst, unsigned long *room, void *src, unsigned long size) {
    return ((int (*)(void *, unsigned long *, void *, unsigned long))f)(dst, room, src, size);
}

// libdeflate's functions. A decompressor has no level.
static void *deflate_new_compressor(void *f, int level) { return ((void *(*)(int))f)(level); }
static void *deflate_new_decompressor(void *f) { return ((void *(*)(void))f)(); }
static void deflate_free(void *f, void *state) { ((void (*)(void *))f)(state); }
static size_t deflate_compress(void *f, void *state, void *src, size_t size, void *dst, size_t room) {
    return ((size_t (*)(void *, void *, size_t, void *, size_t))f)(state, src, size, dst, room);
}
static int deflate_decompress(void *f, void *state, void *src, size_t size, void *dst, size_t room) {
    return ((int (*)(void *, void *, size_t, void *, size_t, size_t *))f)(state, src, size, dst, room, NULL);
}

// liblz4's LZ4_compress_default and LZ4_decompress_safe.
static int lz4_call(void *f, void *src, void *dst, int size, int room) {
    return ((int (*)(void *, void *, int, int))f)(src, dst, size, room);
}

// liblzf's lzf_compress and lzf_decompress.
static unsigned lzf_call(void *f, void *src, unsigned size, void *dst, unsigned room) {
    return ((unsigned (*)(void *, unsigned, void *, unsigned))f)(src, size, dst, room);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"io"
	"testing"
	"unsafe"

	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// symbol returns the address of a function in a shared library, which stays loaded.
func symbol(t testing.TB, library, name string) unsafe.Pointer {
	t.Helper()
	cLibrary, cName := C.CString(library), C.CString(name)
	defer C.free(unsafe.Pointer(cLibrary))
	defer C.free(unsafe.Pointer(cName))
	handle := C.dlopen(cLibrary, C.RTLD_NOW|C.RTLD_LOCAL)
	if handle == nil {
		testenv.Missing(t, "the library "+library)
	}
	address := C.dlsym(handle, cName)
	if address == nil {
		t.Fatalf("%s has no function %s", library, name)
	}
	return address
}

func start(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// Zlib returns the system's zlib, which libhdf5's deflate filter uses. Its
// Decompress answers io.ErrShortBuffer where it stopped at the end of dst.
func Zlib(t testing.TB, level int) codectest.Coder {
	t.Helper()
	const library, bufferError = "libz.so.1", -5
	compress, uncompress := symbol(t, library, "compress2"), symbol(t, library, "uncompress")
	return codectest.Coder{
		Compress: func(dst, src []byte) int {
			n := C.ulong(len(dst))
			if C.zlib_compress(compress, start(dst), &n, start(src), C.ulong(len(src)), C.int(level)) != 0 {
				return 0
			}
			return int(n)
		},
		Decompress: func(dst, src []byte) (int, error) {
			n := C.ulong(len(dst))
			status := C.zlib_uncompress(uncompress, start(dst), &n, start(src), C.ulong(len(src)))
			switch status {
			case 0:
				return int(n), nil
			case bufferError:
				return 0, io.ErrShortBuffer
			}
			return 0, fmt.Errorf("zlib gave the status %d", status)
		},
	}
}

// Libdeflate returns libdeflate, for zlib streams, from the conda environment
// "expert". Its Decompress must fill dst. It serves one goroutine at a time.
func Libdeflate(t testing.TB, level int) codectest.Coder {
	t.Helper()
	library := testenv.Conda(t, "expert", "lib/libdeflate.so")
	function := func(name string) unsafe.Pointer { return symbol(t, library, "libdeflate_"+name) }
	compressor := C.deflate_new_compressor(function("alloc_compressor"), C.int(level))
	decompressor := C.deflate_new_decompressor(function("alloc_decompressor"))
	t.Cleanup(func() {
		C.deflate_free(function("free_compressor"), compressor)
		C.deflate_free(function("free_decompressor"), decompressor)
	})
	compress, decompress := function("zlib_compress"), function("zlib_decompress")
	return codectest.Coder{
		Compress: func(dst, src []byte) int {
			return int(C.deflate_compress(compress, compressor, start(src), C.size_t(len(src)), start(dst), C.size_t(len(dst))))
		},
		Decompress: func(dst, src []byte) (int, error) {
			status := C.deflate_decompress(decompress, decompressor, start(src), C.size_t(len(src)), start(dst), C.size_t(len(dst)))
			if status != 0 {
				return 0, fmt.Errorf("libdeflate gave the status %d", status)
			}
			return len(dst), nil
		},
	}
}

// LZ4 returns the system's liblz4, for blocks.
func LZ4(t testing.TB) codectest.Coder {
	t.Helper()
	const library = "liblz4.so.1"
	compress, decompress := symbol(t, library, "LZ4_compress_default"), symbol(t, library, "LZ4_decompress_safe")
	return codectest.Coder{
		Compress: func(dst, src []byte) int {
			return int(C.lz4_call(compress, start(src), start(dst), C.int(len(src)), C.int(len(dst))))
		},
		Decompress: func(dst, src []byte) (int, error) {
			n := C.lz4_call(decompress, start(src), start(dst), C.int(len(src)), C.int(len(dst)))
			if n < 0 {
				return 0, errors.New("liblz4 refused the block")
			}
			return int(n), nil
		},
	}
}

// LZF returns the system's liblzf, which takes no empty input. h5py bundles the
// same code, built for a little more speed.
func LZF(t testing.TB) codectest.Coder {
	t.Helper()
	const library = "liblzf.so.1"
	compress, decompress := symbol(t, library, "lzf_compress"), symbol(t, library, "lzf_decompress")
	call := func(f unsafe.Pointer, dst, src []byte) int {
		return int(C.lzf_call(f, start(src), C.uint(len(src)), start(dst), C.uint(len(dst))))
	}
	return codectest.Coder{
		Compress: func(dst, src []byte) int { return call(compress, dst, src) },
		Decompress: func(dst, src []byte) (int, error) {
			n := call(decompress, dst, src)
			if n == 0 {
				return 0, errors.New("liblzf refused the stream")
			}
			return n, nil
		},
	}
}
