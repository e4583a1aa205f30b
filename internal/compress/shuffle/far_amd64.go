//go:build !purego && !noasm

package shuffle

import "unsafe"

const (
	cacheLine = 64
	// streamStep is the number of elements that the kernel moves at once.
	streamStep = 2 * window
)

// streamVector gathers as many elements as it can past the cache. It returns the
// number of the first of them, and of the one after the last.
func streamVector(elems, planes []byte, stride, size int) (first, end int) {
	packed := size == 2 || size == 4 || size == 8
	if !useVector || !packed {
		return 0, 0
	}
	toNextLine := int(-uintptr(unsafe.Pointer(&elems[0])) % cacheLine)
	if toNextLine%size != 0 {
		return 0, 0
	}
	first = toNextLine / size
	end = first + (len(elems)/size-first)/streamStep*streamStep
	for i := first; i < end; i += smallTile {
		streamBytes(&planes[i], stride, &elems[i*size], size, min(smallTile, end-i))
	}
	return first, end
}

// streamBytes is gatherBytes with stores that bypass the cache. size is 2, 4 or 8,
// n is a multiple of streamStep, and elems starts a cache line.
//
//go:noescape
func streamBytes(planes *byte, stride int, elems *byte, size, n int)

// Prefetch has the processor start to fetch some elements that will soon be moved.
//
//go:noescape
func Prefetch(elems []byte)
