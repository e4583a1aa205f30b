package h5test

/*
#include <stddef.h>
#include <stdint.h>

typedef int (*select_call)(int64_t, int, const uint64_t *, const uint64_t *, const uint64_t *, const uint64_t *);
typedef int (*read_call)(int64_t, int64_t, int64_t, int64_t, int64_t, void *);

static int read_box(void *select, void *read, int64_t dataset, int64_t datatype, int64_t memory, int64_t space,
                    const uint64_t *start, const uint64_t *count, void *dst) {
    if (((select_call)select)(space, 0, start, NULL, count, NULL) < 0) return -1;
    return ((read_call)read)(dataset, datatype, memory, space, 0, dst);
}
*/
import "C"

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// BareReader returns a function that reads the box of count floats at start into dst.
// It is a peer for benchmarks, for which Call is too slow: the dataspaces are made
// once, and a read is one trip into C, for H5Sselect_hyperslab and H5Dread.
func BareReader(t testing.TB, ds h5filter.Handle, count []uint64, dst []float32) func(start []uint64) error {
	t.Helper()
	memory, space := New(t, "H5Screate_simple", len(count), count, nil), New(t, "H5Dget_space", ds)
	dataset, datatype := ds.ID(), Global("H5T_NATIVE_FLOAT_g")
	selectBox, read := csrc.Symbol("H5Sselect_hyperslab"), csrc.Symbol("H5Dread")
	return func(start []uint64) error {
		status := C.read_box(selectBox, read, C.int64_t(dataset), C.int64_t(datatype), C.int64_t(memory), C.int64_t(space),
			(*C.uint64_t)(&start[0]), (*C.uint64_t)(&count[0]), unsafe.Pointer(&dst[0]))
		if status < 0 {
			return errors.New("the bare read failed")
		}
		return nil
	}
}
