// Package blosclz reads and writes BloscLZ, Blosc's own LZ77 format. Its
// functions are safe for concurrent use, and give equal bytes for equal arguments.
//
// A stream is a run of tokens, of which the first and the last are literals. In a
// token's first byte, the top three bits are a length code and the rest a number.
// Code 0 is followed by number+1 literals. Any other is a match of code+2 bytes,
// where code 7 grows by the following bytes, up to the first that is not 255. The
// number and the next byte are the distance less 1. If all their bits are set, a
// big-endian 16-bit count gives the distance past farBase.
//
// On amd64 with AVX2, assembly kernels do all but the ends of the buffers. The Go
// code does those, and everything elsewhere. The bytes are the same either way.
package blosclz

// MaxRatio bounds how many times longer than itself a stream's content can be.
const MaxRatio = 255

const (
	codeShift   = 5
	numberMask  = 1<<codeShift - 1
	maxLiterals = numberMask + 1
	longCode    = 7
	lengthBias  = 2
	farBase     = 8192
	// marker stands in the first token's length code, which readers ignore.
	marker = 1 << codeShift
)

//go:generate go run -C _gen . -out ../kernels_amd64.s

// kernelWindow is about how many plain bytes the decoding kernel handles before it returns,
// since assembly cannot be preempted.
const kernelWindow = 1 << 20
