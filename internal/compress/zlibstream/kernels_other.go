//go:build !amd64 || purego || noasm

package zlibstream

var useKernels = false

const noKernels = "zlibstream: this build has no kernels"

func spanSumsKernel([]byte) (sum, weighted uint64) { panic(noKernels) }

func inflateKernel(dst, src *byte, literals, distances *entry, word uint64, count, next, pos, nextStop, posStop int) (uint64, int, int, int) {
	panic(noKernels)
}

func linkKernel(src *byte, links *link, latest *uint16, pos, end, longOffset, shift int) {
	panic(noKernels)
}

func tokenizeKernel(src *byte, links *link, tokens *token, tally *tally, pos, stop int, e effort) (int, int, int) {
	panic(noKernels)
}

func sweepKernel(src *byte, links *link, tokens *token, tally *tally, pos, stop int) (int, int, int) {
	panic(noKernels)
}

func writeTokensKernel(tokens []token, items, distances *code, buf *byte, pos int, pending, count uint64) (int, uint64, uint64) {
	panic(noKernels)
}

func writeBytesKernel(data []byte, codes *code, buf *byte, pos int, pending, count uint64) (int, uint64, uint64) {
	panic(noKernels)
}
