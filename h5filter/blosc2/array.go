package blosc2

import (
	"math"
	"strconv"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// sides holds a number for each dimension of an array.
type sides [maxShortList]int

// An array is the geometry of a b2nd frame, in elements. Inner chunks tile the
// shape in row-major order, and blocks tile each inner chunk in the same way. A
// block holds its elements in row-major order. It is always whole, so the blocks
// at an edge are padded.
type array struct {
	rank                int
	shape, chunk, block sides
	elemSize            int
}

// The metalayer is a list: a version, the rank, the three shapes, and in newer
// files a NumPy type after a number that says so.
const (
	arrayItems   = 7
	arrayVersion = 0
	numpyFormat  = 0
)

// readArray reads the metalayer's shapes.
func readArray(layer []byte) (array, error) {
	r := reader{rest: layer}
	r.bytes(1) // the number of items
	version := r.untagged(1)
	a := array{rank: r.untagged(1)}
	if version != arrayVersion {
		return array{}, codec.Unsupportedf("version %d of Blosc2's b2nd arrays", version)
	}
	if a.rank > len(a.shape) {
		return array{}, codec.Unsupportedf("a b2nd array of %d dimensions", a.rank)
	}
	r.expect(tagShortList + byte(a.rank))
	for d := range a.rank {
		a.shape[d] = r.read64(tagInt64)
	}
	for _, shape := range []*sides{&a.chunk, &a.block} {
		r.expect(tagShortList + byte(a.rank))
		for d := range a.rank {
			shape[d] = r.read32(tagInt32)
		}
	}
	if r.failed {
		return array{}, codec.Corruptf("the description of the array is damaged")
	}
	for d := range a.rank {
		if a.shape[d] < 1 || a.chunk[d] < 1 || a.block[d] < 1 {
			return array{}, codec.Corruptf("dimension %d of the array has %d elements, in chunks of %d and blocks of %d",
				d, a.shape[d], a.chunk[d], a.block[d])
		}
	}
	return a, nil
}

// appendTo appends the metalayer's content. The type is opaque, as in the C filter.
func (a *array) appendTo(dst []byte) []byte {
	list := tagShortList + byte(a.rank)
	dst = append(dst, tagShortList+arrayItems, arrayVersion, byte(a.rank), list)
	for _, side := range a.shape[:a.rank] {
		dst = append64(dst, tagInt64, side)
	}
	for _, shape := range []*sides{&a.chunk, &a.block} {
		dst = append(dst, list)
		for _, side := range shape[:a.rank] {
			dst = append32(dst, tagInt32, side)
		}
	}
	var room [16]byte
	numpyType := strconv.AppendInt(append(room[:0], "|V"...), int64(a.elemSize), 10)
	dst = append32(append(dst, numpyFormat), tagString32, len(numpyType))
	return append(dst, numpyType...)
}

// times multiplies positive numbers, and stops at the largest int.
func times(a, b int) int {
	if a > math.MaxInt/b {
		return math.MaxInt
	}
	return a * b
}

// elements returns the number of elements in a shape, or the largest int.
func (a *array) elements(shape *sides) int {
	n := 1
	for _, side := range shape[:a.rank] {
		n = times(n, side)
	}
	return n
}

// tiles returns how many tiles it takes to cover a shape, or the largest int.
func (a *array) tiles(shape, tile *sides) int {
	n := 1
	for d := range a.rank {
		n = times(n, ceilDiv(shape[d], tile[d]))
	}
	return n
}

func ceilDiv(a, b int) int { return (a-1)/b + 1 }

// A box is a rectangular part of an array.
type box struct{ start, count sides }

func (a *array) toGrid(b *box) grid.Box {
	return grid.Box{Start: b.start[:a.rank], Count: b.count[:a.rank]}
}

// tileAt returns tile i of those that cover outer, in row-major order.
func (a *array) tileAt(outer *box, tile *sides, i int) box {
	b := box{count: *tile}
	for d := a.rank - 1; d >= 0; d-- {
		across := ceilDiv(outer.count[d], tile[d])
		b.start[d] = outer.start[d] + i%across*tile[d]
		i /= across
	}
	return b
}

// clip returns the part of b that lies within bounds, which does not start after
// it. It reports whether there is any.
func (a *array) clip(b, bounds *box) (box, bool) {
	part := *b
	for d := range a.rank {
		part.count[d] = min(b.count[d], bounds.start[d]+bounds.count[d]-b.start[d])
		if part.count[d] <= 0 {
			return part, false
		}
	}
	return part, true
}

// span returns where the first element of a box starts in the array's bytes, and
// where its last one ends.
func (a *array) span(b *box) (from, to int) {
	first, last := 0, 0
	for d := range a.rank {
		first = first*a.shape[d] + b.start[d]
		last = last*a.shape[d] + b.start[d] + b.count[d] - 1
	}
	return first * a.elemSize, (last + 1) * a.elemSize
}
