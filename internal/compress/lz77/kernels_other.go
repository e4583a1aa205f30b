//go:build !amd64 || purego || noasm

package lz77

var useKernels = false

const encodeMargin = 0

func (*search) runKernel([]byte, int, int) (newD, end, distance int) {
	panic("lz77: this build has no kernels")
}

func decodeBulk([]byte, []byte) (d, s int) { return 0, 0 }
