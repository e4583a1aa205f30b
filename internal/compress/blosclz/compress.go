package blosclz

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
)

const (
	maxTableBits = 14
	// hashed is the number of bytes that must agree for a match. Shorter ones
	// save little and slow both directions.
	hashed = 6
	// margin is the room for a 64-bit load and a last literal.
	margin = 9
)

// table maps a hash to the position where it last occurred.
type table [1 << maxTableBits]uint32

var tables = sync.Pool{New: func() any { return new(table) }}

// Bound returns the greatest length of the stream for n bytes.
func Bound(n int) int { return n + n/maxLiterals + 1 }

// Compress writes src, of 1 byte to 2 GiB, as one stream at the start of dst, and
// returns its length. dst holds at least Bound(len(src)) bytes, and all of it may
// be overwritten. Higher levels, from 1 to 9, search longer before they skip ahead.
func Compress(dst, src []byte, level int) int {
	t := tables.Get().(*table)
	defer tables.Put(t)
	tableBits := min(maxTableBits, bits.Len(uint(len(src))))
	clear(t[:1<<tableBits])

	stream, done := dst[:0:len(dst)], 0
	for {
		at, from := t.search(src, done, uint(64-tableBits), uint(3+level/2))
		if at == 0 {
			break
		}
		end := at + hashed + commonPrefix(src[at+hashed:len(src)-1], src[from+hashed:])
		for at > done && from > 0 && src[at-1] == src[from-1] {
			at, from = at-1, from-1
		}
		stream = appendLiterals(stream, src[done:at])
		stream = appendMatch(stream, end-at, at-from)
		done = end
	}
	stream = appendLiterals(stream, src[done:])
	stream[0] |= marker
	return len(stream)
}

// search returns the first position from start on whose bytes occurred before,
// and where, or 0 for none. Its step grows by one every 1<<patience bytes.
func (t *table) search(src []byte, start int, hashShift, patience uint) (at, from int) {
	const unhashed, spread = 64 - 8*hashed, 0x9e3779b97f4a7c15
	for at = max(start, 1); at <= len(src)-margin; at += 1 + (at-start)>>(patience&63) {
		key := binary.LittleEndian.Uint64(src[at:at+8]) << unhashed
		slot := &t[key*spread>>(hashShift&63)%uint64(len(t))]
		from, *slot = int(*slot), uint32(at)
		if binary.LittleEndian.Uint64(src[from:from+8])<<unhashed == key && at-from <= maxDistance {
			return at, from
		}
	}
	return 0, 0
}

// commonPrefix returns how many bytes a shares with the start of the longer b.
func commonPrefix(a, b []byte) int {
	n := 0
	for ; n+8 <= len(a); n += 8 {
		if diff := binary.LittleEndian.Uint64(a[n:n+8]) ^ binary.LittleEndian.Uint64(b[n:n+8]); diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}

func appendLiterals(stream, literals []byte) []byte {
	for run := range slices.Chunk(literals, maxLiterals) {
		stream = append(append(stream, byte(len(run)-1)), run...)
	}
	return stream
}

func appendMatch(stream []byte, length, distance int) []byte {
	code, near := length-lengthBias, min(distance, farBase)-1
	stream = append(stream, byte(min(code, longCode)<<codeShift|near>>8))
	for rest := code - longCode; rest >= 0; rest -= 255 {
		stream = append(stream, byte(min(rest, 255)))
	}
	stream = append(stream, byte(near))
	if distance >= farBase {
		stream = binary.BigEndian.AppendUint16(stream, uint16(distance-farBase))
	}
	return stream
}
