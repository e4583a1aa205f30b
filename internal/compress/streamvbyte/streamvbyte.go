// Package streamvbyte packs integers into as few bytes as each needs, in the two
// forms that Nanopore's VBZ uses.
//
// A stream starts with a key of 2 bits for each integer, four to a byte from the
// low end. The integers follow, little-endian. A key is the length in bytes less
// one. In the nibble form, keys 0 to 3 stand for 0, 1, 2 and 4 nibbles.
//
// Differences of 16-bit integers, which are what Nanopore's files hold, have
// kernels for AVX2.
package streamvbyte

//go:generate go run -C _gen . -out ../kernels_amd64.s

import (
	"encoding/binary"
	"math/bits"

	"github.com/h5filter/h5go/internal/codec"
)

// A Format says how integers are packed.
type Format struct {
	// Size is the length of an integer in memory: 1, 2 or 4 bytes, little-endian.
	Size int
	// Delta stores each integer's difference from the one before, the first one's
	// from 0. Differences wrap at Size, and 0, -1, 1, -2 become 0, 1, 2, 3.
	Delta bool
	// Nibbles selects the nibble form, which is only for a Size of 1.
	Nibbles bool
}

const (
	// group is the number of integers that a kernel takes at once.
	group = 16
	// slack is how far past the end of a stream Encode may write.
	slack = 16
)

func keyBytes(count int) int { return (count + 3) / 4 }

// Bound returns the room that Encode needs for n bytes of integers.
func (f Format) Bound(n int) int { return keyBytes(n/f.Size) + n + slack }

// Lengths returns the shortest and the longest stream for n bytes of integers.
// Other writers widen integers to 32 bits first, and so can pass Bound.
func (f Format) Lengths(n int) (shortest, longest int) {
	count := n / f.Size
	if f.Nibbles {
		return keyBytes(count), keyBytes(count) + 2*count
	}
	return keyBytes(count) + count, keyBytes(count) + 4*count
}

// A cursor is how far the coding of a stream has come.
type cursor struct {
	index    int    // of the next integer
	pos      int    // of its bytes, or nibbles, after the keys
	previous uint32 // the integer before it
}

// Encode writes the stream for the integers in src, and returns its length. dst
// must have Bound bytes.
func (f Format) Encode(dst, src []byte) int {
	count := len(src) / f.Size
	keys, data := dst[:keyBytes(count)], dst[keyBytes(count):]
	clear(keys)
	if f.Nibbles {
		return len(keys) + f.encodeNibbles(keys, data, src)
	}
	var at cursor
	if f.Size == 2 && f.Delta {
		at = encodeSignal(keys, data, src)
	}
	for i := at.index; i < count; i++ {
		code := f.code(&at, f.load(src, i))
		key := (bits.Len32(code|1) - 1) / 8
		keys[i/4] |= byte(key << (i % 4 * 2))
		binary.LittleEndian.PutUint32(data[at.pos:], code)
		at.pos += key + 1
	}
	return len(keys) + at.pos
}

// Decode fills dst with the integers of the stream src, which must hold exactly
// that many. Its errors are codec.ErrCorrupt.
func (f Format) Decode(dst, src []byte) error {
	count := len(dst) / f.Size
	if len(src) < keyBytes(count) {
		return wrongLength(count)
	}
	keys, data := src[:keyBytes(count)], src[keyBytes(count):]
	if f.Nibbles {
		return f.decodeNibbles(dst, keys, data)
	}
	var at cursor
	for at.index < count {
		if f.Size == 2 && f.Delta {
			at = decodeSignal(dst, keys, data, at)
		}
		if !f.decodeSome(dst, keys, data, &at) {
			return wrongLength(count)
		}
	}
	if at.pos != len(data) {
		return wrongLength(count)
	}
	return nil
}

// decodeSome decodes a few groups of integers, and reports whether data held them.
func (f Format) decodeSome(dst, keys, data []byte, at *cursor) bool {
	end := min(at.index+4*group, len(dst)/f.Size)
	c := *at
	for i := c.index; i < end; i++ {
		length := keyAt(keys, i) + 1
		var code uint32
		switch rest := data[c.pos:]; {
		case len(rest) >= 4:
			code = binary.LittleEndian.Uint32(rest) & (1<<(8*length) - 1)
		case len(rest) >= length:
			var padded [4]byte
			copy(padded[:], rest[:length])
			code = binary.LittleEndian.Uint32(padded[:])
		default:
			return false
		}
		c.pos += length
		f.store(dst, i, f.value(&c, code))
	}
	c.index = end
	*at = c
	return true
}

func wrongLength(count int) error {
	return codec.Corruptf("the packed data does not hold exactly %d integers", count)
}

func keyAt(keys []byte, i int) int { return int(keys[i>>2]>>(i&3*2)) & 3 }

// code returns what is stored for the next integer.
func (f Format) code(at *cursor, value uint32) uint32 {
	if !f.Delta {
		return value
	}
	unused := (32 - 8*f.Size) & 31
	difference := int32(value-at.previous) << unused >> unused
	at.previous = value
	return uint32(difference<<1 ^ difference>>31)
}

// value is the inverse of code, in the low Size bytes.
func (f Format) value(at *cursor, code uint32) uint32 {
	if !f.Delta {
		return code
	}
	at.previous += code>>1 ^ -(code & 1)
	return at.previous
}

func (f Format) load(src []byte, i int) uint32 {
	switch f.Size {
	case 1:
		return uint32(src[i])
	case 2:
		return uint32(binary.LittleEndian.Uint16(src[2*i:]))
	}
	return binary.LittleEndian.Uint32(src[4*i:])
}

func (f Format) store(dst []byte, i int, value uint32) {
	switch f.Size {
	case 1:
		dst[i] = byte(value)
	case 2:
		binary.LittleEndian.PutUint16(dst[2*i:], uint16(value))
	default:
		binary.LittleEndian.PutUint32(dst[4*i:], value)
	}
}
