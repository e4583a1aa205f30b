package zlibstream

import "encoding/binary"

// A code is a string of at most 31 bits. They fill the top of the word and their
// count the bottom, so that writing one takes a shift, an or and an add.
type code uint64

// makeCode returns the low n bits of value.
func makeCode(value, n uint32) code {
	top := uint64(value) << 1 << ((63 - n) & 63) // in two steps, since n may be 0
	return code(top | uint64(n))
}

// then returns c with the bits of next after it.
func (c code) then(next code) code {
	const countMask = 63
	bits := (c&^countMask)>>(next&countMask) | next&^countMask
	return bits | (c+next)&countMask
}

// maxSymbolBytes is the most that a literal or a match takes.
const maxSymbolBytes = 6

// A blockBuffer is where a bitWriter's bytes go. It holds the worst coded form of a
// block, and its header.
type blockBuffer [maxSymbolBytes*(blockSymbols+maxSliceSymbols) + 1<<10]byte

// A bitWriter packs codes into bytes, lowest bit first (RFC 1951, section 3.1.1).
// Its methods return the new state, which lets a loop keep it in registers. At most
// 52 bits may be put between two flushes.
type bitWriter struct {
	pos     int    // whole bytes written
	pending uint64 // the newest bits are at the top
	count   uint64 // of pending bits, in its low six bits
}

// put appends a code.
func (w bitWriter) put(c code) bitWriter {
	return bitWriter{w.pos, w.pending>>(c&63) | uint64(c), w.count + uint64(c)}
}

// put4 appends four codes, without making each wait for the one before.
func (w bitWriter) put4(a, b, c, d code) bitWriter {
	n := uint64(a + b + c + d)
	all := ((a>>(b&63)|b)>>(c&63)|c)>>(d&63) | d
	return bitWriter{w.pos, w.pending>>(n&63) | uint64(all), w.count + n}
}

// flush moves all whole bytes to buf. It may change the eight bytes after them.
func (w bitWriter) flush(buf *blockBuffer) bitWriter {
	binary.LittleEndian.PutUint64(buf[w.pos:w.pos+8], w.pending>>(-w.count&63))
	return bitWriter{w.pos + int(w.count>>3&7), w.pending, w.count & 7}
}

// finish flushes, and pads the last byte with zeros.
func (w bitWriter) finish(buf *blockBuffer) bitWriter {
	w = w.flush(buf)
	return bitWriter{pos: w.pos + int(w.count+7)>>3}
}
