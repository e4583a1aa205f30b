package h5test

// #include <stdlib.h>
import "C"

import (
	"testing"
	"unsafe"

	"github.com/h5filter/h5go/csrc"
)

// RoundTripStrings writes a dataset of variable-length strings, and reads it
// back. It ignores the failure of an optional filter.
func RoundTripStrings(t testing.TB, ds ID, texts []string) (back []string) {
	t.Helper()
	written, read := make([]*C.char, len(texts)), make([]*C.char, len(texts))
	for i, text := range texts {
		written[i] = C.CString(text)
		defer C.free(unsafe.Pointer(written[i]))
	}
	OK(t, csrc.Do(func(s *csrc.Scope) error {
		s.Fail(Write(ds, written))
		_ = s.TakeFilterError()
		return Read(ds, read)
	}))
	for _, text := range read {
		back = append(back, C.GoString(text))
		Must(t, "H5free_memory", text)
	}
	return back
}
