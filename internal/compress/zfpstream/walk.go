package zfpstream

import (
	"encoding/binary"
	"math/bits"
)

// An integer is the type that a block is worked on in. Floats use the one of their size.
type integer interface{ int32 | int64 }

// A block holds its values with the fastest axis first: at x + 4y + 16z + 64w.
type block[I integer] [maxBlock]I

// width returns the number of bits in I. The compiler makes it a constant.
func width[I integer]() uint {
	quarter := I(1 << 30)
	if quarter<<2 == 0 {
		return 32
	}
	return 64
}

// padding says which of a side's values stands at each of a block's four places,
// by the number of values that the array has left there.
var padding = [5][4]int{1: {0, 0, 0, 0}, 2: {0, 1, 1, 0}, 3: {0, 1, 2, 0}, 4: {0, 1, 2, 3}}

// A walk visits an array's blocks in the order of the stream.
type walk struct {
	Array
	strides [MaxRank]int // in bytes
	corner  [MaxRank]int // of the current block
	lengths [MaxRank]int // of the part of the block that is in the array

	start   int           // the first byte of the block
	offsets [maxBlock]int // from there to each of its values
}

// begin moves to the first block.
func (w *walk) begin(a Array) {
	w.Array = a
	stride := a.Type.Size()
	for axis, side := range a.Sides[:a.Rank] {
		w.strides[axis] = stride
		w.lengths[axis] = min(side, 4)
		stride *= side
	}
	w.findOffsets()
}

// next moves to the next block, or after the last one back to the first.
func (w *walk) next() {
	before := w.lengths
	for axis := range w.Rank {
		step := 4
		wraps := w.corner[axis]+step >= w.Sides[axis]
		if wraps {
			step = -w.corner[axis]
		}
		w.corner[axis] += step
		w.start += step * w.strides[axis]
		w.lengths[axis] = min(w.Sides[axis]-w.corner[axis], 4)
		if !wraps {
			break
		}
	}
	if w.lengths != before {
		w.findOffsets()
	}
}

func (w *walk) findOffsets() {
	known := 1
	for axis := range w.Rank {
		for place := 1; place < 4; place++ {
			distance := padding[w.lengths[axis]][place] * w.strides[axis]
			for i, offset := range w.offsets[:known] {
				w.offsets[place*known+i] = offset + distance
			}
		}
		known *= 4
	}
}

// gather fills values with the bits of the current block.
func gather[I integer](w *walk, values []I, data []byte) {
	data = data[w.start:]
	for i, offset := range w.offsets[:len(values)] {
		if width[I]() == 32 {
			values[i] = I(binary.LittleEndian.Uint32(data[offset : offset+4]))
		} else {
			values[i] = I(binary.LittleEndian.Uint64(data[offset : offset+8]))
		}
	}
	if w.BigEndian {
		swapBytes(values)
	}
}

// scatter stores the current block. It goes backward, since padding shares its
// offset with an earlier value, which is the one that must stay.
func scatter[I integer](w *walk, values []I, data []byte) {
	if w.BigEndian {
		swapBytes(values)
	}
	data = data[w.start:]
	offsets := w.offsets[:len(values)]
	for i := len(values) - 1; i >= 0; i-- {
		offset := offsets[i]
		if width[I]() == 32 {
			binary.LittleEndian.PutUint32(data[offset:offset+4], uint32(values[i]))
		} else {
			binary.LittleEndian.PutUint64(data[offset:offset+8], uint64(values[i]))
		}
	}
}

func swapBytes[I integer](values []I) {
	for i, value := range values {
		values[i] = I(bits.ReverseBytes64(uint64(value)) >> (64 - width[I]()))
	}
}
