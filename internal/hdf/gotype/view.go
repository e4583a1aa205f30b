// Package gotype relates Go's types to HDF5's: it chooses the datatype that
// stores a Go type, and converts elements between the two.
package gotype

import (
	"reflect"
	"unsafe"
)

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

// Memory returns the memory of a slice's elements, or of any other value that
// has an address.
func Memory(v reflect.Value) []byte {
	if v.Kind() == reflect.Slice {
		return unsafe.Slice((*byte)(v.UnsafePointer()), uintptr(v.Len())*v.Type().Elem().Size())
	}
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}
