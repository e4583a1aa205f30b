//go:build !purego && !noasm

package blosclz

import "golang.org/x/sys/cpu"

var useKernels = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// decodeTokens decodes the tokens from src[s] on into dst[d:], and returns the
// place of the first that it leaves: one that is damaged, that starts at or past
// src[sStop], or that may end past dst[dStop]. Both slices must have decodeMargin
// bytes after those.
//
//go:noescape
func decodeTokens(dst, src []byte, d, s, dStop, sStop int) (newD, newS int)

// encodeTokens is the twin of encoder.search and encoder.take, and takes and
// returns an encoder's fields. It probes the groups that start before stop, of
// which there must be one. src must have encodeMargin bytes after stop.
//
//go:noescape
func encodeTokens(dst, src []byte, table *uint16,
	d, anchor, pos, good, stop, hashShift, patience, maxSkip int) (newD, newAnchor, newPos, newGood int)
