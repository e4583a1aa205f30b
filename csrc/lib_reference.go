package csrc

/*
#include <string.h>

#include "lib_copy.h"
*/
import "C"

import (
	"slices"
	"unsafe"
)

// The sizes in memory of the references that every libhdf5 has. Those that came
// with 1.12 are larger.
const (
	ObjectReferenceSize = 8 // it is the object's Address
	RegionReferenceSize = 12
)

// A Target is what a reference points to.
type Target struct {
	Address   uint64 // of the object
	Region    ID     // a dataspace with a selection, or 0
	Attribute string // or ""
	// External says that the object lies in another file. Nothing else is then set.
	External bool
}

// TargetOf returns the Target of a reference, of any kind, that was read from a
// file and is not null. It opens no other file.
func (s *Scope) TargetOf(file ID, reference []byte) Target {
	hid, pointer := C.hid_t(file), unsafe.Pointer(&reference[0])
	switch len(reference) {
	case ObjectReferenceSize:
		return Target{Address: unaligned[uint64](reference)}
	case RegionReferenceSize:
		object := s.open(func() C.hid_t { return C.h5f_H5Rdereference2(hid, C.H5P_DEFAULT, C.H5R_DATASET_REGION, pointer) })
		region := s.open(func() C.hid_t { return C.h5f_H5Rget_region(hid, C.H5R_DATASET_REGION, pointer) })
		return Target{Address: s.Address(object), Region: region}
	}

	r := unaligned[C.h5f_reference](reference)
	fileName := s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_reference_file(&r, buf, size) })
	if fileName != s.FileName(file) {
		return Target{External: true}
	}
	target := Target{Address: s.Address(s.open(func() C.hid_t { return C.h5f_reference_object(&r) }))}
	switch C.h5f_reference_type(&r) {
	case C.H5F_REFERENCE_TO_REGION:
		target.Region = s.open(func() C.hid_t { return C.h5f_reference_region(&r) })
	case C.H5F_REFERENCE_TO_ATTRIBUTE:
		target.Attribute = s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_reference_attribute(&r, buf, size) })
	}
	return target
}

// Retarget makes a reference point to the region or the attribute that target has,
// if any, of another object.
func (s *Scope) Retarget(reference []byte, object ID, target Target) {
	if len(reference) <= RegionReferenceSize {
		kind, region := C.H5R_type_t(C.H5R_OBJECT), C.hid_t(-1)
		if target.Region != 0 {
			kind, region = C.H5R_DATASET_REGION, C.hid_t(target.Region)
		}
		self := s.name(".")
		s.call(func() C.int {
			return C.h5f_H5Rcreate(unsafe.Pointer(&reference[0]), C.hid_t(object), self, kind, region)
		})
		return
	}
	var attribute *C.char
	if target.Attribute != "" {
		attribute = cString(target.Attribute)
	}
	var r C.h5f_reference
	s.call(func() C.int { return C.h5f_create_reference(&r, C.hid_t(object), attribute, C.hid_t(target.Region)) })
	s.ClearReference(reference)
	if s.err == nil {
		copy(reference, unsafe.Slice((*byte)(unsafe.Pointer(&r)), unsafe.Sizeof(r)))
	}
}

// NullReference reports whether a reference points to nothing.
func NullReference(reference []byte) bool {
	return !slices.ContainsFunc(reference, func(b byte) bool { return b != 0 })
}

// ClearReference makes a reference null, even after a failure. Until then one of
// the kind that came with 1.12 holds memory, and keeps its file open.
func (s *Scope) ClearReference(reference []byte) {
	if len(reference) > RegionReferenceSize && !NullReference(reference) {
		r := unaligned[C.h5f_reference](reference)
		s.check(C.h5f_destroy_reference(&r))
	}
	clear(reference)
}

// SequenceIn returns the memory of the variable-length sequence that libhdf5 has
// read into element. It lasts until Reclaim.
func SequenceIn(element []byte, elemSize int) []byte {
	type hvl struct {
		length C.size_t
		data   *byte
	}
	sequence := unaligned[hvl](element)
	if sequence.data == nil {
		return nil
	}
	return unsafe.Slice(sequence.data, int(sequence.length)*elemSize)
}

// StringLength returns the length of the variable-length string that libhdf5 has
// read into element.
func StringLength(element []byte) int {
	text := unaligned[*C.char](element)
	if text == nil {
		return 0
	}
	return int(C.strlen(text))
}
