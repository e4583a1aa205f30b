package csrc

/*
#include "lib_bind.h"

static int kind_of(hid_t id) { return h5f_H5Iis_valid(id) > 0 ? h5f_H5Iget_type(id) : 0; }
*/
import "C"

import (
	"fmt"
	"slices"
	"strings"
)

// ID is a libhdf5 identifier (hid_t).
type ID = int64

// Kind is what an ID stands for.
type Kind int

// The kinds whose numbers are the same in every libhdf5.
const (
	Invalid Kind = 0
	File    Kind = C.H5I_FILE
	Group   Kind = C.H5I_GROUP
	Dataset Kind = C.H5I_DATASET
)

// Kind returns what id stands for: Invalid if it is not open.
func (s *Scope) Kind(id ID) Kind {
	if s.err != nil || id <= 0 {
		return Invalid
	}
	return Kind(s.check(C.kind_of(C.hid_t(id))))
}

// open makes a call that returns a new id, which the Scope then owns.
func (s *Scope) open(f func() C.hid_t) ID {
	if s.err != nil {
		return -1
	}
	id := ID(f())
	if id < 0 {
		s.failInLibrary()
		return -1
	}
	s.owned = append(s.owned, id)
	return id
}

// count makes a call that returns a size, or -1 if it fails.
func (s *Scope) count(f func() C.int64_t) uint64 {
	if s.err != nil {
		return 0
	}
	n := f()
	if n < 0 {
		s.failInLibrary()
		return 0
	}
	return uint64(n)
}

// Keep lets id outlive the Scope, unless the Scope or a filter in it has failed.
func (s *Scope) Keep(id ID) ID {
	if s.err != nil || s.frame.failure != 0 {
		return -1
	}
	// FileOf gives a file's id again, with one more reference, and only one is kept.
	if i := slices.Index(s.owned, id); i >= 0 {
		s.owned = slices.Delete(s.owned, i, i+1)
	}
	return id
}

// Close closes id, even after a failure.
func (s *Scope) Close(id ID) {
	switch hid := C.hid_t(id); C.h5f_H5Iget_type(hid) {
	case C.H5I_DATASET:
		// Any other way of closing leaves libhdf5 to crash if a filter fails.
		s.check(C.h5f_H5Dclose(hid))
	case C.H5I_FILE:
		s.check(C.h5f_H5Fclose(hid))
	default:
		s.check(C.h5f_H5Idec_ref(hid))
	}
}

func (s *Scope) closeOwned(from int) {
	for _, id := range slices.Backward(s.owned[from:]) {
		s.Close(id)
	}
	s.owned = s.owned[:from]
}

// Name returns the path by which an object was opened.
func (s *Scope) Name(id ID) string {
	return s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_H5Iget_name(C.hid_t(id), buf, size) })
}

// text makes a call that fills a buffer and returns the length that it needs.
func (s *Scope) text(f func(*C.char, C.size_t) C.ssize_t) string {
	n := s.call(func() C.int { return C.int(f(nil, 0)) })
	buf := make([]C.char, n+1)
	s.call(func() C.int { return C.int(f(&buf[0], C.size_t(len(buf)))) })
	return C.GoString(&buf[0])
}

// name converts a path, refusing one that C would cut short.
func (s *Scope) name(path string) *C.char {
	if strings.ContainsRune(path, 0) {
		s.Fail(fmt.Errorf("the name %q holds a NUL byte", path))
	}
	return cString(path)
}
