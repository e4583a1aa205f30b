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

// The elements are the caller's array, which is seldom in the cache. The processor's
// own prefetching does not keep up with a kernel.
const (
	// A row that is shorter than one of these looks less far ahead, or not at all.
	nearPrefetch, farPrefetch = 2 << 10, 8 << 10
	// prefetchStep is how much a kernel asks for in each of its steps over windows.
	prefetchStep = 2 * window * window
)

// reach returns how far ahead of its elements a kernel prefetches, when it moves the
// window that starts at that column in rows of n elements.
func reach(column, size, n int) int {
	switch {
	case n*size <= nearPrefetch:
		return 0 // what follows a short row is another chunk's
	case size <= window && n*size < farPrefetch:
		return nearPrefetch
	case size <= window:
		return farPrefetch
	}
	// Each window's pass over a tile asks for its own share of the next tile.
	return largeTile*size + (column+window-1)/window*prefetchStep - column
}

// vectorCount returns how many of the first n elements the kernels can move.
func vectorCount(size, n int) int {
	if size < window && size&(size-1) != 0 {
		n -= (window - 1) / size // their windows would pass the end
	}
	if !useVector || n < window {
		return 0
	}
	return n
}

// eachWindow cuts n elements into tiles, and those into windows of their bytes.
// It calls move with the first element, their number, and the first byte of each.
// The last tile and the last window may overlap the ones before.
func eachWindow(size, n, tile int, move func(first, count, column int)) {
	if size > window {
		tile = largeTile
	}
	for start := 0; start < n; start += tile {
		first := min(start, n-window)
		for column := 0; column < size; column += window {
			move(first, min(tile, n-first), max(0, min(column, size-window)))
		}
	}
}

// moveBytesVector moves as many of the first n elements as the kernels can, and
// returns that number.
func moveBytesVector(dir direction, planes []byte, stride int, elems []byte, size, n int) int {
	n = vectorCount(size, n)
	if n > 0 && n <= smallTile && size <= window { // spares short rows the loops
		runKernel(dir, &planes[0], stride, &elems[0], size, n, reach(0, size, n))
		return n
	}
	eachWindow(size, n, smallTile, func(first, count, column int) {
		runKernel(dir, &planes[column*stride+first], stride, &elems[first*size+column], size, count, reach(column, size, n))
	})
	return n
}

func runKernel(dir direction, planes *byte, stride int, elems *byte, size, n, ahead int) {
	if dir == toPlanes {
		scatterBytes(planes, stride, elems, size, n, ahead)
	} else {
		gatherBytes(planes, stride, elems, size, n, ahead)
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
		scatterBits(&rows[0], stride, &plane[0], 8, n, 0)
	} else {
		gatherBits(&rows[0], stride, &plane[0], 8, n, 0)
	}
	return true
}

// scatterBytes copies the first min(size, window) bytes of n elements to their
// planes. size is at least 2, and n at least window. It may prefetch what lies
// ahead bytes after the elements.
//
//go:noescape
func scatterBytes(planes *byte, stride int, elems *byte, size, n, ahead int)

// gatherBytes is the inverse of scatterBytes. It leaves junk in the part of the
// last element's window that lies past that element.
//
//go:noescape
func gatherBytes(planes *byte, stride int, elems *byte, size, n, ahead int)

// scatterBits is scatterBytes for a size of 8, after transposeBits on each element.
//
//go:noescape
func scatterBits(planes *byte, stride int, elems *byte, size, n, ahead int)

// gatherBits is the inverse of scatterBits.
//
//go:noescape
func gatherBits(planes *byte, stride int, elems *byte, size, n, ahead int)
