//go:build !purego && !noasm

package lz77

import "golang.org/x/sys/cpu"

var useKernels = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// encodeMargin is how much earlier than the Go search an encoding kernel stops,
// since it reads a vector where that reads a word.
const encodeMargin = 32

// runKernel carries the search on up to stop, and writes its sequences to dst
// from d on. It returns early, with a distance that is not 0, at a match that it
// leaves to the caller. That one runs at least from s.pos to end.
func (s *search) runKernel(dst []byte, d, stop int) (newD, end, distance int) {
	if s.format == formatLZ4 {
		newD, s.anchor, s.pos, end, distance = encodeLZ4(dst, s.src, &s.table[0], d, s.anchor, s.pos, stop,
			s.multiplier, s.shift, s.step, s.patience, s.maxSkip)
	} else {
		newD, s.anchor, s.pos, end, distance = encodeLZF(dst, s.src, &s.table[0], d, s.anchor, s.pos, stop,
			s.multiplier, s.shift, s.step, s.patience, s.maxSkip)
	}
	return newD, end, distance
}

// decodeBulk decodes the LZF stream src to dst up to the first token that is damaged
// or near the end of either, and returns that token's place in both.
func decodeBulk(dst, src []byte) (d, s int) {
	stop := 0
	for useKernels && d >= stop {
		stop = d + kernelWindow
		d, s = decodeLZF(dst, src, d, s, stop)
	}
	return d, s
}

// The encoding kernels take and return the fields of a search. They need
// pos < stop, and read up to 40 bytes past stop.

//go:noescape
func encodeLZ4(dst, src []byte, table *uint16, d, anchor, pos, stop int, multiplier uint64,
	shift, step, patience, maxSkip int) (newD, newAnchor, newPos, end, distance int)

//go:noescape
func encodeLZF(dst, src []byte, table *uint16, d, anchor, pos, stop int, multiplier uint64,
	shift, step, patience, maxSkip int) (newD, newAnchor, newPos, end, distance int)

// decodeLZF goes on from dst[d:] and src[s:], and starts no token at or past dst[stop].
//
//go:noescape
func decodeLZF(dst, src []byte, d, s, stop int) (newD, newS int)
