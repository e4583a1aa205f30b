//go:build !amd64 || purego || noasm

package zlibstream

var useKernels = false

const noKernels = "zlibstream: this build has no kernels"

func spanSumsKernel([]byte) (sum, weighted uint64) { panic(noKernels) }

func inflateKernel(dst, src *byte, literals, distances *entry, word uint64, count, next, pos, nextStop, posStop int) (uint64, int, int, int) {
	panic(noKernels)
}
