// Package h5test lets tests call libhdf5 as another binding would: bare, and
// with any function of the library that the module has bound.
package h5test

/*
#include <stdint.h>

// Every argument that the tests pass is an integer or a pointer, and on the
// 64-bit platforms that they run on a function ignores the surplus ones.
static int64_t call(void *function, int64_t *a) {
    typedef int64_t (*generic)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
    return ((generic)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}
*/
import "C"

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// An ID is a libhdf5 id, and an h5filter.Handle.
type ID int64

// ID implements h5filter.Handle.
func (id ID) ID() int64 { return int64(id) }

// Library returns the libhdf5 in use, opened and with the Go filters installed.
func Library(t testing.TB) *csrc.Library {
	t.Helper()
	lib, err := csrc.Bind()
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	if err := csrc.Do(func(*csrc.Scope) error { return nil }); err != nil {
		t.Fatal(err)
	}
	return lib
}

// Global returns the id in one of libhdf5's variables, such as H5T_STD_I32BE_g.
func Global(name string) ID { return *(*ID)(csrc.Symbol(name)) }

// Open calls a function that returns an id. Arguments are integers, booleans,
// strings, slices, pointers, or values with an ID method.
func Open(name string, args ...any) ID {
	function := csrc.Symbol(name)
	if function == nil {
		panic("h5test: libhdf5 has no " + name)
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	var words [8]C.int64_t
	for i, arg := range args {
		words[i] = C.int64_t(word(arg, &pins))
	}
	return ID(C.call(function, &words[0]))
}

func word(arg any, pins *runtime.Pinner) int64 {
	switch arg := arg.(type) {
	case nil:
		return 0
	case interface{ ID() int64 }:
		return arg.ID()
	case string:
		return word(append([]byte(arg), 0), pins)
	case bool:
		if arg {
			return 1
		}
		return 0
	}
	switch v := reflect.ValueOf(arg); {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	default:
		pins.Pin(v.UnsafePointer())
		return int64(v.Pointer())
	}
}

// Call calls a function that returns an int, such as a status.
func Call(name string, args ...any) int { return int(int32(Open(name, args...))) }

// Must is Call, and fails the test on a negative status.
func Must(t testing.TB, name string, args ...any) int {
	t.Helper()
	status := Call(name, args...)
	if status < 0 {
		t.Fatalf("%s failed", name)
	}
	return status
}

// New is Open for an id that is closed at the end of the test, if it is still open.
func New(t testing.TB, name string, args ...any) ID {
	t.Helper()
	id := Open(name, args...)
	if id < 0 {
		t.Fatalf("%s failed", name)
	}
	closeLater(t, id)
	return id
}

func closeLater(t testing.TB, id ID) {
	epoch := csrc.Epoch()
	t.Cleanup(func() {
		_ = csrc.Do(func(s *csrc.Scope) error {
			if csrc.Epoch() == epoch && s.Kind(id.ID()) != csrc.Invalid {
				s.Close(id.ID())
			}
			return nil
		})
	})
}
