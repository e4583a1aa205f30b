//go:build (amd64 || arm64) && !purego && !noasm

package shuffle

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON.
var useVector = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2

const (
	// window is the least number of elements that a kernel takes, and the number
	// of bytes that it touches in an element whose size is not 2, 4 or 8.
	window = 16
	// The most elements per call. Assembly cannot be preempted, and elements
	// that need several windows should stay in the cache meanwhile.
	smallTile, largeTile = 1 << 15, 512
)

// moveBytesVector moves as many of the first n elements as the kernels can, and
// returns that number.
func moveBytesVector(dir direction, planes []byte, stride int, elems []byte, size, n int) int {
	tile := smallTile
	if size > window {
		tile = largeTile
	} else if size&(size-1) != 0 {
		n -= (window - 1) / size // their windows would pass the end
	}
	if !useVector || n < window {
		return 0
	}
	if size <= window && n <= tile { // spares short rows the loops
		runKernel(dir, &planes[0], stride, &elems[0], size, n)
		return n
	}
	for start := 0; start < n; start += tile {
		i := min(start, n-window)
		count := min(tile, n-i)
		for column := 0; column < size; column += window {
			j := max(0, min(column, size-window))
			runKernel(dir, &planes[j*stride+i], stride, &elems[i*size+j], size, count)
		}
	}
	return n
}

func runKernel(dir direction, planes *byte, stride int, elems *byte, size, n int) {
	if dir == toPlanes {
		scatterBytes(planes, stride, elems, size, n)
	} else {
		gatherBytes(planes, stride, elems, size, n)
	}
}

// moveBitsVector does the work of moveBits if the kernels can, and reports that.
func moveBitsVector(dir direction, rows []byte, stride int, plane []byte) bool {
	n := len(plane) / 8
	if !useVector || n < window {
		return false
	}
	rows = rows[:7*stride+n]
	if dir == toPlanes {
		scatterBits(&rows[0], stride, &plane[0], 8, n)
	} else {
		gatherBits(&rows[0], stride, &plane[0], 8, n)
	}
	return true
}

// scatterBytes copies the first min(size, window) bytes of n elements to their
// planes. size is at least 2, and n at least window.
//
//go:noescape
func scatterBytes(planes *byte, stride int, elems *byte, size, n int)

// gatherBytes is the inverse of scatterBytes. It leaves junk in the part of the
// last element's window that lies past that element.
//
//go:noescape
func gatherBytes(planes *byte, stride int, elems *byte, size, n int)

// scatterBits is scatterBytes for a size of 8, after transposeBits on each element.
//
//go:noescape
func scatterBits(planes *byte, stride int, elems *byte, size, n int)

// gatherBits is the inverse of scatterBits.
//
//go:noescape
func gatherBits(planes *byte, stride int, elems *byte, size, n int)
