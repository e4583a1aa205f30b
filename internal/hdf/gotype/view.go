// Package gotype relates Go's types to HDF5's.
package gotype

import "unsafe"

// Bytes returns the memory of a slice.
func Bytes[T any](s []T) []byte {
	var elem T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(elem))
}

// Slice returns memory, aligned for T, as a slice. T must hold no pointer.
func Slice[T any](b []byte) []T {
	var elem T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(elem))
}
