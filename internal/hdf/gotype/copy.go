package gotype

import (
	"math/bits"
	"unsafe"
)

// copyOf returns the step that copies values of size bytes.
func copyOf(size int) step {
	switch size {
	case 1:
		return cast[uint8, uint8]
	case 2:
		return cast[uint16, uint16]
	case 4:
		return cast[uint32, uint32]
	case 8:
		return cast[uint64, uint64]
	}
	return func(r run) error {
		for i := range r.count {
			copy(r.to.bytes(i, size), r.from.bytes(i, size))
		}
		return nil
	}
}

// thenClear makes a step, whose results have size bytes, clear as many after each.
func thenClear(convert step, size int) step {
	return func(r run) error {
		after := r.to.moved(size)
		for i := range r.count {
			clear(after.bytes(i, size))
		}
		return convert(r)
	}
}

// swapOf returns the step that reverses the bytes of values of size 2, 4 or 8.
func swapOf(size int) step {
	switch size {
	case 2:
		return swap16
	case 4:
		return swap32
	}
	return swap64
}

// A block is the four words that the swaps take at a time where values touch.
type block = [4]uint64

const blockBytes = int(unsafe.Sizeof(block{}))

// blocks returns the start of a run as whole blocks, and the number of values
// in them. There are none unless the values touch on both sides.
func (r run) blocks(size int) (to, from []block, values int) {
	if r.from.stride != size || r.to.stride != size {
		return nil, nil, 0
	}
	count := r.count * size / blockBytes
	if count == 0 {
		return nil, nil, 0
	}
	return unsafe.Slice((*block)(r.to.first), count), unsafe.Slice((*block)(r.from.first), count), count * blockBytes / size
}

func swap16(r run) error {
	swapAll := func(word uint64) uint64 {
		const lowBytes = 0x00ff00ff00ff00ff
		return word&lowBytes<<8 | word>>8&lowBytes
	}
	to, from, done := r.blocks(2)
	for i := range to {
		in, out := &from[i], &to[i]
		out[0], out[1], out[2], out[3] = swapAll(in[0]), swapAll(in[1]), swapAll(in[2]), swapAll(in[3])
	}
	for i := done; i < r.count; i++ {
		*(*uint16)(r.to.at(i)) = bits.ReverseBytes16(*(*uint16)(r.from.at(i)))
	}
	return nil
}

func swap32(r run) error {
	swapAll := func(word uint64) uint64 { return bits.RotateLeft64(bits.ReverseBytes64(word), 32) }
	to, from, done := r.blocks(4)
	for i := range to {
		in, out := &from[i], &to[i]
		out[0], out[1], out[2], out[3] = swapAll(in[0]), swapAll(in[1]), swapAll(in[2]), swapAll(in[3])
	}
	for i := done; i < r.count; i++ {
		*(*uint32)(r.to.at(i)) = bits.ReverseBytes32(*(*uint32)(r.from.at(i)))
	}
	return nil
}

func swap64(r run) error {
	to, from, done := r.blocks(8)
	for i := range to {
		in, out := &from[i], &to[i]
		out[0], out[1] = bits.ReverseBytes64(in[0]), bits.ReverseBytes64(in[1])
		out[2], out[3] = bits.ReverseBytes64(in[2]), bits.ReverseBytes64(in[3])
	}
	for i := done; i < r.count; i++ {
		*(*uint64)(r.to.at(i)) = bits.ReverseBytes64(*(*uint64)(r.from.at(i)))
	}
	return nil
}
