package lzparse

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// An index remembers where strings were last seen: those of the shortest match,
// and those of eight bytes, which tell candidates apart where there are few byte values.
//
// Its entries are positions plus base, which rises from input to input, so that
// old entries are out of reach with no clearing.
type index struct {
	long, short []uint32
	older       []uint32 // a ring: the entry of long that each position replaced
	memory      []uint32 // of all three
	base        uint32
	used        uint64 // no entry is above this
	window      int
	shift       uint
	shortFactor uint64 // hashes only the bytes of the shortest match
	shortMask   uint32
}

// reset empties the index for an input of n bytes.
func (x *index) reset(n int, format Format, effort Effort) {
	if x.used+uint64(n) >= math.MaxUint32 {
		clear(x.memory[:cap(x.memory)])
		x.used = 0
	}
	x.base, x.window = uint32(x.used)+1, format.Window
	x.shortFactor = uint64(hashFactor) << (64 - 8*format.MinMatch)
	x.shortMask = math.MaxUint32 >> (32 - 8*format.MinMatch)
	x.used += uint64(n) + 1

	tableBits := min(effort.TableBits, bits.Len(uint(n/4))+1)
	size, ring := 1<<tableBits, 0
	if effort.Depth > 0 {
		ring = min(2*size, format.Window)
	}
	x.memory = slices.Grow(x.memory[:0], 2*size+ring)[:2*size+ring]
	x.long, x.short, x.older = x.memory[:size], x.memory[size:2*size], x.memory[2*size:]
	x.shift = uint(64 - tableBits)
}

const hashFactor = 0x9e3779b185ebca87

// slots returns the entries for the strings that word starts with.
func (x *index) slots(word uint64) (long, short *uint32) {
	return &x.long[word*hashFactor>>(x.shift&63)], &x.short[word*x.shortFactor>>(x.shift&63)]
}

// insert enters a position that starts with word, and returns the entries it replaces.
func (x *index) insert(pos int, word uint64) (long, short uint32) {
	entry := x.base + uint32(pos)
	l, s := x.slots(word)
	long, short, *l, *s = *l, *s, entry, entry
	if len(x.older) > 0 {
		x.older[pos&(len(x.older)-1)] = long
	}
	return long, short
}

// distance returns how far an entry lies before pos. One that is out of reach
// counts as the farthest in reach, which spares a branch that is hard to predict.
func (x *index) distance(pos int, entry uint32) int {
	return int(min(x.base+uint32(pos)-entry-1, uint32(min(pos, x.window))-1)) + 1
}

func load64(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }
func load32(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[i : i+4]) }
