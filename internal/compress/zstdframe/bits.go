package zstdframe

import (
	"encoding/binary"
	"math/bits"
)

// A region is the part of a block from start to the end of frame.
//
// It keeps the frame's earlier bytes, because a bitReader loads eight at a time,
// and those may begin before its stream does. The headers of a frame and a block
// together are longer than that.
type region struct {
	frame []byte
	start int
}

func (r region) bytes() []byte { return r.frame[r.start:] }

func (r region) len() int { return len(r.frame) - r.start }

// skip returns r without its first n bytes, which it must have.
func (r region) skip(n int) region { return region{r.frame, r.start + n} }

// cut splits r after n bytes, or reports that it has fewer.
func (r region) cut(n int) (head, tail region, ok bool) {
	if n > r.len() {
		return region{}, region{}, false
	}
	return region{r.frame[:r.start+n], r.start}, r.skip(n), true
}

// A bitReader reads a stream from its last bit to its first (section 4.1).
// Positions count bits from the start of the frame.
type bitReader struct {
	frame  []byte
	first  int // the position of the stream's first bit
	unread int // the bits before this position are still to be read
}

// newBitReader skips the padding at the end of a stream: some zeros and a one.
func newBitReader(stream region) (r bitReader, ok bool) {
	last := len(stream.frame) - 1
	if stream.len() == 0 || stream.frame[last] == 0 {
		return r, false
	}
	unread := 8*last + bits.Len8(stream.frame[last]) - 1
	return bitReader{frame: stream.frame, first: 8 * stream.start, unread: unread}, true
}

// windowBits is how many bits one load is sure to give.
const windowBits = 56

// window returns the windowBits before a position, which must be at least that,
// at the top of a word.
func window(frame []byte, position int) uint64 {
	word := binary.LittleEndian.Uint64(frame[position>>3-7:])
	return word << (8 - position&7)
}

// peek returns the next n bits. Those from before the stream's start mean nothing.
func (r *bitReader) peek(n uint8) uint32 {
	if r.overrun() {
		return 0
	}
	// Two shifts, since n may be 0.
	return uint32(window(r.frame, r.unread) >> 1 >> (63 - n&63))
}

func (r *bitReader) take(n uint8) uint32 {
	value := r.peek(n)
	r.unread -= int(n)
	return value
}

// overrun reports whether more was read than the stream holds.
func (r *bitReader) overrun() bool { return r.unread < r.first }

// finished reports whether exactly the whole stream was read.
func (r *bitReader) finished() bool { return r.unread == r.first }

// lowBits returns the lowest n bits of word, and the rest of it.
func lowBits(word uint64, n uint8) (low uint32, rest uint64) {
	return uint32(word & (1<<(n&63) - 1)), word >> (n & 63)
}
