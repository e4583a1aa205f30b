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
