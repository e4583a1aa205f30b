package csrc

// #include "lib_bind.h"
import "C"

import (
	"fmt"
	"math"
)

const (
	// MaxRank is the most dimensions that a dataset has.
	MaxRank = C.H5S_MAX_RANK
	// Unlimited is a maximum size without bound (H5S_UNLIMITED).
	Unlimited = -1
)

// sizes converts a shape for one call. Unlimited becomes H5S_UNLIMITED.
func sizes(shape []int) *C.hsize_t {
	dims := make([]C.hsize_t, len(shape)+1)
	for i, n := range shape {
		dims[i] = C.hsize_t(n)
	}
	return &dims[0]
}

func (s *Scope) ints(dims []C.hsize_t) []int {
	shape := make([]int, len(dims))
	for i, n := range dims {
		if n > math.MaxInt {
			s.Fail(fmt.Errorf("a dimension of %d does not fit in an int", n))
		}
		shape[i] = int(n)
	}
	return shape
}

// NewSpace returns a dataspace, a scalar one for an empty shape.
func (s *Scope) NewSpace(shape, maxShape []int) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Screate_simple(C.int(len(shape)), sizes(shape), sizes(maxShape)) })
}

// Extent returns a dataspace's shape and maximum shape. Both are empty for a
// scalar. A null dataspace, which has no element, has the shape [0].
func (s *Scope) Extent(space ID) (shape, maxShape []int) {
	var dims, maxDims [MaxRank]C.hsize_t
	rank := s.call(func() C.int { return C.h5f_H5Sget_simple_extent_dims(C.hid_t(space), &dims[0], &maxDims[0]) })
	if rank == 0 && s.NullSpace(space) {
		return []int{0}, []int{0}
	}
	maxShape = make([]int, rank)
	for i, n := range maxDims[:rank] {
		maxShape[i] = Unlimited
		if n <= math.MaxInt {
			maxShape[i] = int(n)
		}
	}
	return s.ints(dims[:rank]), maxShape
}

// Select selects a box of a dataspace, which may be empty, and returns the dataspace.
func (s *Scope) Select(space ID, start, count []int) ID {
	for _, n := range count {
		if n == 0 {
			s.call(func() C.int { return C.h5f_H5Sselect_none(C.hid_t(space)) })
			return space
		}
	}
	if len(count) > 0 {
		s.call(func() C.int {
			return C.h5f_H5Sselect_hyperslab(C.hid_t(space), C.H5S_SELECT_SET, sizes(start), nil, sizes(count), nil)
		})
	}
	return space
}
