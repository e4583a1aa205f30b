// Package lz77 writes two byte-oriented LZ77 formats, LZ4 blocks and LZF streams,
// and reads the second. Its functions are safe for concurrent use.
//
// Both encoders are one greedy search, tuned for arrays of numbers, in which
// noise, long runs and dense short matches alternate. On amd64 with AVX2,
// assembly kernels do the common cases and stop wherever care is needed: near
// the ends of the buffers, and at anything damaged. Go code takes it from there,
// and does all the work elsewhere. The bytes are the same either way.
package lz77

//go:generate go run -C _gen . -out ../kernels_amd64.s

// kernelWindow is about how many decoded bytes a kernel handles before it
// returns, since assembly cannot be preempted.
const kernelWindow = 1 << 20

// A format selects the kernels for one of the two encodings.
type format int

const (
	formatLZ4 format = iota
	formatLZF
)

// minMatch returns the length of the format's shortest match.
func (f format) minMatch() int {
	if f == formatLZF {
		return lzfMinMatch
	}
	return lz4MinMatch
}
