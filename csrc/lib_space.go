package csrc

/*
#include "lib_bind.h"

// An extent is returned by value, so that Go need not allocate it.
typedef struct {
    int rank; // negative after a failure
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
} extent;

static extent extent_of_space(hid_t space) {
    extent e;
    e.rank = h5f_H5Sget_simple_extent_dims(space, e.dims, e.max_dims);
    return e;
}

static extent extent_of_dataset(hid_t dataset) {
    hid_t space = h5f_H5Dget_space(dataset);
    if (space < 0) return (extent){.rank = -1};
    extent e = extent_of_space(space);
    if (h5f_H5Idec_ref(space) < 0) e.rank = -1;
    return e;
}
*/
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
	var e C.extent
	rank := s.call(func() C.int { e = C.extent_of_space(C.hid_t(space)); return e.rank })
	if rank == 0 && s.NullSpace(space) {
		return []int{0}, []int{0}
	}
	return s.shapes(e.dims[:rank], e.max_dims[:rank])
}

// DatasetExtent is the Extent of a dataset's dataspace, in one trip into C.
func (s *Scope) DatasetExtent(ds ID) (shape, maxShape []int) {
	var e C.extent
	rank := s.call(func() C.int { e = C.extent_of_dataset(C.hid_t(ds)); return e.rank })
	if rank == 0 { // a scalar or a null dataspace
		return s.Extent(s.SpaceOf(ds))
	}
	return s.shapes(e.dims[:rank], e.max_dims[:rank])
}

func (s *Scope) shapes(dims, maxDims []C.hsize_t) (shape, maxShape []int) {
	maxShape = make([]int, len(maxDims))
	for i, n := range maxDims {
		maxShape[i] = Unlimited
		if n <= math.MaxInt {
			maxShape[i] = int(n)
		}
	}
	return s.ints(dims), maxShape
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
