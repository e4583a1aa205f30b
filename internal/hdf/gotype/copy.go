package gotype

import "math/bits"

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

func swap16(r run) error {
	to, from := r.to, r.from
	for i := range r.count {
		*(*uint16)(to.at(i)) = bits.ReverseBytes16(*(*uint16)(from.at(i)))
	}
	return nil
}

func swap32(r run) error {
	to, from := r.to, r.from
	for i := range r.count {
		*(*uint32)(to.at(i)) = bits.ReverseBytes32(*(*uint32)(from.at(i)))
	}
	return nil
}

func swap64(r run) error {
	to, from := r.to, r.from
	for i := range r.count {
		*(*uint64)(to.at(i)) = bits.ReverseBytes64(*(*uint64)(from.at(i)))
	}
	return nil
}
