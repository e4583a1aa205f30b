package zlibstream

import "encoding/binary"

// A bitReader holds the next bits of a stream, the first one lowest (RFC 1951,
// section 3.1.1). Its methods return the new state, which lets a loop keep it in
// registers. Past the end, it reads zeros.
type bitReader struct {
	word  uint64
	count uint32 // of the bits in word. Only its low six bits matter.
	next  int    // the first byte that count does not include
}

// refill makes at least 56 bits ready.
func (r bitReader) refill(src []byte) bitReader {
	if r.next+8 <= len(src) {
		return r.add(load64(src, r.next))
	}
	var padded [8]byte
	copy(padded[:], src[min(r.next, len(src)):])
	return r.add(binary.LittleEndian.Uint64(padded[:]))
}

// add is refill with the eight bytes at r.next.
func (r bitReader) add(word uint64) bitReader {
	freeBytes := int(^r.count >> 3 & 7)
	return bitReader{r.word | word<<(r.count&63), r.count | 56, r.next + freeBytes}
}

// ready returns the number of bits in word.
func (r bitReader) ready() int { return int(r.count & 63) }

// drop moves past the bits of e. Its other fields fall in the bits of count that do not matter.
func (r bitReader) drop(e entry) bitReader {
	return bitReader{r.word >> (e & 63), r.count - uint32(e), r.next}
}

// extra returns the extra bits of an isValue entry for the next bits.
func (r bitReader) extra(e entry) int { return int(r.word & (1<<(e&63) - 1) >> e.count()) }

// length returns the length of a match, given its entry for the next bits.
func (r bitReader) length(e entry) int { return minMatch + e.value()>>lengthShift + r.extra(e) }

// distance returns the distance of a match, given its entry for the next bits.
func (r bitReader) distance(e entry) int { return e.value() + r.extra(e) }

// used returns the number of bytes that have been read from.
func (r bitReader) used() int { return r.next - int(r.count>>3&7) }
