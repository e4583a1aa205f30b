// Package grid is the geometry of boxes and chunks in row-major arrays.
package grid

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

const maxRank = 32

// Bytes returns the size of an array of that shape. It is the one place where
// counts and sizes from users and files are multiplied; any smaller product
// within such an array is then safe.
func Bytes(shape []int, elemSize int) (int, error) {
	if slices.ContainsFunc(shape, func(n int) bool { return n < 0 }) {
		return 0, fmt.Errorf("the shape %v has a negative size", shape)
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	total := uint64(elemSize)
	for _, n := range shape {
		high, low := bits.Mul64(total, uint64(n))
		if high != 0 || low > math.MaxInt {
			return 0, fmt.Errorf("%w: the shape %v of %d-byte elements overflows an int", codec.ErrTooLarge, shape, elemSize)
		}
		total = low
	}
	return int(total), nil
}

// A Box is a rectangular part of an array. Without dimensions it is one element.
type Box struct{ Start, Count []int }

// Whole returns the box of a whole array.
func Whole(shape []int) Box { return Box{make([]int, len(shape)), slices.Clone(shape)} }

// Len returns the number of elements of a box within an array that Bytes accepted.
func (b Box) Len() int {
	n := 1
	for _, count := range b.Count {
		n *= count
	}
	return n
}

// Check reports why a box does not lie within an array of that shape.
func (b Box) Check(shape []int) error {
	if len(b.Start) != len(shape) || len(b.Count) != len(shape) {
		return fmt.Errorf("the region (start %v, count %v) must have %d dimensions, as the shape %v has", b.Start, b.Count, len(shape), shape)
	}
	for d, size := range shape {
		if b.Start[d] < 0 || b.Count[d] < 0 || b.Count[d] > size-b.Start[d] {
			return fmt.Errorf("the region (start %v, count %v) is outside the shape %v", b.Start, b.Count, shape)
		}
	}
	return nil
}

// Rows calls visit for each run of part that is contiguous in two arrays, which
// hold the boxes a and b. Positions and lengths are in elements.
func Rows(part, a, b Box, visit func(inA, inB, n int)) {
	var strideA, strideB, index [maxRank]int
	inA, inB := a.locate(part.Start, &strideA), b.locate(part.Start, &strideB)
	outer, n := len(part.Count), 1
	for outer > 0 {
		outer--
		n *= part.Count[outer]
		if part.Count[outer] != a.Count[outer] || part.Count[outer] != b.Count[outer] {
			break
		}
	}
	if part.Len() == 0 {
		return
	}
	for {
		visit(inA, inB, n)
		d := outer - 1
		for ; d >= 0 && index[d] == part.Count[d]-1; d-- {
			inA, inB, index[d] = inA-index[d]*strideA[d], inB-index[d]*strideB[d], 0
		}
		if d < 0 {
			return
		}
		inA, inB, index[d] = inA+strideA[d], inB+strideB[d], index[d]+1
	}
}

// locate returns the position of a point in the array that holds b, and its strides.
func (b Box) locate(point []int, strides *[maxRank]int) (position int) {
	stride := 1
	for d := len(point) - 1; d >= 0; d-- {
		position += (point[d] - b.Start[d]) * stride
		strides[d] = stride
		stride *= b.Count[d]
	}
	return position
}

// Run returns the position of part in the array that holds b, if it is
// contiguous there.
func (b Box) Run(part Box) (position int, ok bool) {
	d := len(part.Count) - 1
	for d > 0 && part.Count[d] == b.Count[d] {
		d--
	}
	for d--; d >= 0; d-- {
		if part.Count[d] != 1 {
			return 0, false
		}
	}
	var strides [maxRank]int
	return b.locate(part.Start, &strides), true
}

// Span returns where part begins and ends in the array that holds b, in elements.
// part must not be empty.
func (b Box) Span(part Box) (from, to int) {
	var strides [maxRank]int
	from = b.locate(part.Start, &strides)
	to = from + 1
	for d, count := range part.Count {
		to += (count - 1) * strides[d]
	}
	return from, to
}

// Intersect returns the elements that two boxes share, or false if there are none.
func (b Box) Intersect(other Box) (Box, bool) {
	both := Whole(b.Count)
	for d := range both.Count {
		both.Start[d] = max(b.Start[d], other.Start[d])
		end := min(b.Start[d]+b.Count[d], other.Start[d]+other.Count[d])
		both.Count[d] = end - both.Start[d]
		if both.Count[d] <= 0 {
			return Box{}, false
		}
	}
	return both, true
}

// Fit returns a shape of at most budget elements (and at least one) that keeps
// the last dimensions of shape whole, and cuts the next into even pieces.
func Fit(shape []int, budget int) []int {
	fit := make([]int, len(shape))
	for d, size := range slices.Backward(shape) {
		size, budget = max(size, 1), max(budget, 1)
		fit[d] = ceilDiv(size, ceilDiv(size, budget))
		if budget /= fit[d]; fit[d] < size {
			budget = 1
		}
	}
	return fit
}

func ceilDiv(a, b int) int { return (a-1)/b + 1 }
