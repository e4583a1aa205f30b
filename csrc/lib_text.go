package csrc

// #include "lib_bind.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// StringPad says what fills a fixed-length string after its text (H5T_str_t).
type StringPad int

// The kinds of padding.
const (
	NullTerminated StringPad = C.H5T_STR_NULLTERM
	NullPadded     StringPad = C.H5T_STR_NULLPAD
	SpacePadded    StringPad = C.H5T_STR_SPACEPAD
)

// NewString returns a UTF-8 string type of size bytes, padded with NULs. With a
// size of 0 the strings have variable length.
func (s *Scope) NewString(size int) ID {
	t := C.hid_t(s.CopyType(ID(*C.h5f_lib.H5T_C_S1_g)))
	if size == 0 {
		const variable = ^C.size_t(0) // H5T_VARIABLE
		s.call(func() C.int { return C.h5f_H5Tset_size(t, variable) })
	} else {
		s.call(func() C.int { return C.h5f_H5Tset_size(t, C.size_t(size)) })
		s.call(func() C.int { return C.h5f_H5Tset_strpad(t, C.H5T_STR_NULLPAD) })
	}
	s.call(func() C.int { return C.h5f_H5Tset_cset(t, C.H5T_CSET_UTF8) })
	return ID(t)
}

// StringPad returns the padding of a string type.
func (s *Scope) StringPad(t ID) StringPad {
	return StringPad(s.call(func() C.int { return C.h5f_H5Tget_strpad(C.hid_t(t)) }))
}

// MarkedUTF8 reports whether a string type is marked as UTF-8, and not as ASCII.
func (s *Scope) MarkedUTF8(t ID) bool {
	return s.call(func() C.int { return C.h5f_H5Tget_cset(C.hid_t(t)) }) == C.H5T_CSET_UTF8
}

// Reclaim frees the variable-length data that a read has left in data, which
// holds count elements of datatype. It does so even after a failure, because a
// failed read may have got part of the way. data must have been zeros before.
func (s *Scope) Reclaim(datatype ID, count int, data []byte) {
	if len(data) == 0 {
		return
	}
	failure := s.err
	s.err = nil
	space := s.NewSpace([]int{count}, []int{count})
	s.call(func() C.int {
		return C.h5f_H5Dvlen_reclaim(C.hid_t(datatype), C.hid_t(space), C.H5P_DEFAULT, unsafe.Pointer(&data[0]))
	})
	if failure != nil {
		s.err = failure
	}
}

// unaligned returns the T at the start of element, which need not be aligned.
func unaligned[T any](element []byte) T {
	var value T
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)), element)
	return value
}

// StringAt returns a copy of the variable-length string that libhdf5 has read
// into element. One that was never written is empty.
func StringAt(element []byte) string {
	return C.GoString(unaligned[*C.char](element))
}

// SequenceAt returns a copy of the variable-length sequence of single bytes
// that libhdf5 has read into element.
func SequenceAt(element []byte) string {
	type hvl struct {
		length C.size_t
		data   *byte
	}
	sequence := unaligned[hvl](element)
	return string(unsafe.Slice(sequence.data, sequence.length))
}

// Texts holds the C strings of one write of variable-length strings. Its zero
// value is ready for use, and it must be released after the write.
type Texts struct {
	pins  runtime.Pinner
	block []byte // what is left of the latest block
	size  int
}

// textBlockSize is how much is allocated at a time for short strings.
const textBlockSize = 4 << 10

// heapObjectOverhead is the header of a string in a file, and its alignment.
const heapObjectOverhead = 16 + 8

// Put makes element a variable-length string with a copy of text.
func (t *Texts) Put(element []byte, text string) {
	needed := len(text) + 1
	if len(t.block) < needed {
		t.block = make([]byte, max(needed, textBlockSize))
		t.pins.Pin(&t.block[0])
	}
	copy(t.block, text)
	address := uintptr(unsafe.Pointer(&t.block[0]))
	copy(element, unsafe.Slice((*byte)(unsafe.Pointer(&address)), unsafe.Sizeof(address)))
	t.block = t.block[needed:]
	t.size += needed + heapObjectOverhead
}

// Size returns a bound on the space that the strings take in a file's heap.
func (t *Texts) Size() int { return t.size }

// Release ends the life of every string that was put.
func (t *Texts) Release() {
	t.pins.Unpin()
	t.block, t.size = nil, 0
}
