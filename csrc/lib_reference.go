package csrc

/*
#include <string.h>

#include "lib_bind.h"
*/
import "C"

import "unsafe"

// The sizes in memory of the references that every libhdf5 has. Those that came
// with 1.12 are larger.
const (
	ObjectReferenceSize = 8 // it is the object's Address
	RegionReferenceSize = 12
)

// Region returns the address of the dataset that a region reference in a file
// points to, and a dataspace with the region selected.
func (s *Scope) Region(file ID, reference []byte) (address uint64, space ID) {
	hid, pointer := C.hid_t(file), unsafe.Pointer(&reference[0])
	target := s.open(func() C.hid_t { return C.h5f_H5Rdereference2(hid, C.H5P_DEFAULT, C.H5R_DATASET_REGION, pointer) })
	address = s.Address(target)
	space = s.open(func() C.hid_t { return C.h5f_H5Rget_region(hid, C.H5R_DATASET_REGION, pointer) })
	return address, space
}

// SetRegion makes reference point to the selection of space in a dataset.
func (s *Scope) SetRegion(reference []byte, ds, space ID) {
	self := s.name(".")
	s.call(func() C.int {
		return C.h5f_H5Rcreate(unsafe.Pointer(&reference[0]), C.hid_t(ds), self, C.H5R_DATASET_REGION, C.hid_t(space))
	})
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
