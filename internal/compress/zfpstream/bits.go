package zfpstream

import "encoding/binary"

// Bits are packed from the lowest of each byte up. Positions count bits.

// wordSlack is how many bytes past a position the writer and peek may touch.
const wordSlack = 16

// lowBits returns a mask of n bits, for n up to 64.
func lowBits(n uint) uint64 { return 1<<n - 1 }

// A writer is a place in a buffer that is being filled. It is passed by value,
// and apart from the buffer, so that it stays in registers.
type writer struct {
	pos  uint
	word uint64 // the bits before pos in its 64-bit word
}

// put appends the n bits of value, which has no higher ones. n is at most 64.
func (w writer) put(buf []byte, value uint64, n uint) writer {
	used := w.pos % 64
	word := w.word | value<<used
	binary.LittleEndian.PutUint64(buf[w.pos/64*8:], word)
	overflow := value >> 1 >> (63 - used)
	if used+n >= 64 {
		word = overflow
	}
	return writer{w.pos + n, word}
}

// flush stores the bits that overflowed in the last put.
func (w writer) flush(buf []byte) { w.put(buf, 0, 0) }

// padTo appends zeros as far as a position, if that lies ahead.
func (w writer) padTo(buf []byte, pos uint) writer {
	for w.pos < pos {
		w = w.put(buf, 0, min(pos-w.pos, 64))
	}
	return w
}

// cutAt takes back what was written past a position.
func (w writer) cutAt(buf []byte, pos uint) writer {
	if w.pos <= pos {
		return w
	}
	w.flush(buf)
	word := binary.LittleEndian.Uint64(buf[pos/64*8:])
	return writer{pos, word & lowBits(pos%64)}
}

// peek returns the 64 bits from a position on.
func peek(buf []byte, pos uint) uint64 {
	nine := buf[pos/8:][:9]
	shift := pos % 8
	return binary.LittleEndian.Uint64(nine)>>shift | uint64(nine[8])<<1<<(63-shift)
}
