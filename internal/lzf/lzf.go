// Package lzf reads and writes LZF streams. Its functions are safe for
// concurrent use, give equal bytes for equal arguments, and do not allocate.
//
// A stream is a row of tokens, each led by a control byte. One below 32 is the
// length, less 1, of the literals that follow. In any other, the top three bits
// are a match's length less 2, to which the next byte is added if they are all
// set; the low five bits and the token's last byte are its distance less 1.
package lzf

import (
	"encoding/binary"
	"slices"
)

const (
	maxLiterals   = 32
	maxShortMatch = 8
	maxMatch      = 264
	maxDistance   = 8192

	// MaxRatio bounds how many times longer than itself a stream's content can be.
	MaxRatio = maxMatch / 3
)

// Bound returns the room that Compress needs for n bytes.
func Bound(n int) int { return n + n/maxLiterals + 1 }

// Compress writes src as a stream at the start of dst, which must be at least
// Bound(len(src)) long, and returns its length. It may overwrite the rest of dst.
func Compress(dst, src []byte) int {
	var table [1 << 13]int32
	out, anchor := dst[:0], 0
	for s := 1; s+4 <= len(src); {
		word := binary.LittleEndian.Uint32(src[s:])
		slot := &table[word*2654435761>>19]
		from := int(*slot)
		*slot = int32(s)
		if from < 0 || s-from > maxDistance || binary.LittleEndian.Uint32(src[from:]) != word {
			s += 1 + min((s-anchor)>>6, 16)
			continue
		}
		n := 4
		for n < maxMatch && s+n < len(src) && src[s+n] == src[from+n] {
			n++
		}
		out = appendMatch(appendLiterals(out, src[anchor:s]), s-from, n)
		s += n
		anchor = s
	}
	return len(appendLiterals(out, src[anchor:]))
}

func appendLiterals(dst, literals []byte) []byte {
	for run := range slices.Chunk(literals, maxLiterals) {
		dst = append(append(dst, byte(len(run)-1)), run...)
	}
	return dst
}

func appendMatch(dst []byte, distance, length int) []byte {
	high, low := byte((distance-1)>>8), byte(distance-1)
	if length <= maxShortMatch {
		return append(dst, byte(length-2)<<5|high, low)
	}
	return append(dst, 7<<5|high, byte(length-maxShortMatch-1), low)
}
