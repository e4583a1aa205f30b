//go:build !amd64 || purego || noasm

package blosclz

var useKernels = false

func decodeTokens(_, _ []byte, d, s, _, _ int) (newD, newS int) { return d, s }

func encodeTokens(_, _ []byte, _ *uint16, d, anchor, pos, good, _, _, _, _ int) (newD, newAnchor, newPos, newGood int) {
	return d, anchor, pos, good
}
