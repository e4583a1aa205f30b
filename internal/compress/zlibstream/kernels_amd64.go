//go:build !purego && !noasm

package zlibstream

import "golang.org/x/sys/cpu"

var useKernels = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// spanSumsKernel is spanSums, for at least one group and at most adlerSpan bytes.
//
//go:noescape
func spanSumsKernel(data []byte) (sum, weighted uint64)

// inflateKernel is decoder.commonSymbols. It takes and returns the fields of a
// bitReader, and the place in dst. It needs next < nextStop and pos < posStop, and
// touches less than inflateSrcMargin and inflateDstMargin bytes past those.
//
//go:noescape
func inflateKernel(dst, src *byte, literals, distances *entry, word uint64, count, next, pos, nextStop, posStop int) (newWord uint64, newCount, newNext, newPos int)

// linkKernel is chains.link. It needs one whole group or more.
//
//go:noescape
func linkKernel(src *byte, links *link, latest *uint16, pos, end, longOffset, shift int)

// tokenizeKernel is matcher.searchDeeply. It needs pos < stop and room for a token
// at each position, and reads less than tokenizeMargin bytes past stop.
//
//go:noescape
func tokenizeKernel(src *byte, links *link, tokens *token, tally *tally, pos, stop int, e effort) (added, end, longest int)

// sweepKernel is matcher.sweep. It needs what tokenizeKernel does, sweepStart <= pos,
// and no more than searchBatch positions.
//
//go:noescape
func sweepKernel(src *byte, links *link, tokens *token, tally *tally, pos, stop int) (added, end, longest int)

// The writing kernels take and return the fields of a bitWriter. They need some
// input, and room in buf for all of it. writeBytesKernel needs a multiple of 4 bytes.

//go:noescape
func writeTokensKernel(tokens []token, items, distances *code, buf *byte, pos int, pending, count uint64) (newPos int, newPending, newCount uint64)

//go:noescape
func writeBytesKernel(data []byte, codes *code, buf *byte, pos int, pending, count uint64) (newPos int, newPending, newCount uint64)
