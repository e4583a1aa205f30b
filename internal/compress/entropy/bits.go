// Package entropy holds the entropy coding that deflate and Zstandard have in
// common: symbol counts, Huffman code lengths and a writer of bits.
package entropy

import "encoding/binary"

// A Code is a string of at most 31 bits. They fill the top of the word and their
// count the bottom, so that writing one takes a shift, an or and an add.
type Code uint64

// MakeCode returns the low n bits of value.
func MakeCode(value, n uint32) Code { return Code(uint64(value)<<1<<(^n&63) | uint64(n)) }

// Len returns the number of bits.
func (c Code) Len() int { return int(c & 63) }

// A Buffer is where a Writer's bytes go. It holds the worst coded form of a block.
type Buffer [512 << 10]byte

// A Writer packs codes into bytes, lowest bit first. Its methods return the new
// state, which lets a loop keep it in registers. At most 52 bits may be put
// between two flushes.
type Writer struct {
	Pos     int    // whole bytes written
	pending uint64 // the newest bits are at the top
	count   uint64 // of pending bits, in its low six bits
}

// Put appends a code.
func (w Writer) Put(c Code) Writer {
	return Writer{w.Pos, w.pending>>(c&63) | uint64(c), w.count + uint64(c)}
}

// Put4 appends four codes, without making each wait for the one before.
func (w Writer) Put4(a, b, c, d Code) Writer {
	n := uint64(a + b + c + d)
	all := ((a>>(b&63)|b)>>(c&63)|c)>>(d&63) | d
	return Writer{w.Pos, w.pending>>(n&63) | uint64(all), w.count + n}
}

// Flush moves all whole bytes to buf. It may change the eight bytes after them.
func (w Writer) Flush(buf *Buffer) Writer {
	binary.LittleEndian.PutUint64(buf[w.Pos:w.Pos+8], w.pending>>(-w.count&63))
	return Writer{w.Pos + int(w.count>>3&7), w.pending, w.count & 7}
}

// Finish flushes, and pads the last byte with zeros.
func (w Writer) Finish(buf *Buffer) Writer {
	w = w.Flush(buf)
	return Writer{Pos: w.Pos + int(w.count+7)>>3}
}
