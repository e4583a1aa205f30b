// Package shuffle regroups arrays by byte or by bit, which makes numbers
// compress better. A destination never overlaps its source.
package shuffle

//go:generate go run -C _gen . -out ../kernels_amd64.s

// Bytes applies HDF5's byte shuffle to elements of size bytes: all first bytes,
// then all second bytes and so on, then whatever follows the last whole element.
// dst has the length of src.
func Bytes(dst, src []byte, size int) {
	n := len(src) / size
	moveBytes(toPlanes, dst, n, src[:n*size], size)
	copy(dst[n*size:len(src)], src[n*size:])
}

// Unbytes is the inverse of Bytes.
func Unbytes(dst, src []byte, size int) { unbytes(toElements, dst, src, size) }

func unbytes(dir direction, dst, src []byte, size int) {
	n := len(src) / size
	moveBytes(dir, src, n, dst[:n*size], size)
	copy(dst[n*size:len(src)], src[n*size:])
}

// Scatter stores byte j of element i of src at planes[j*stride+i].
// src holds whole elements of size bytes, at most stride of them.
func Scatter(planes []byte, stride int, src []byte, size int) {
	moveBytes(toPlanes, planes, stride, src, size)
}

// Gather is the inverse of Scatter: it fills dst with whole elements.
func Gather(dst, planes []byte, stride, size int) {
	moveBytes(toElements, planes, stride, dst, size)
}

// direction says which of the two layouts is written.
type direction int

const (
	toPlanes direction = iota
	toElements
	toFarElements // see far.go
)

func moveBytes(dir direction, planes []byte, stride int, elems []byte, size int) {
	n := len(elems) / size
	switch {
	case n == 0:
	case stride < n || len(planes) < (size-1)*stride+n:
		panic("shuffle: the planes cannot hold the elements")
	case size == 1 && dir == toPlanes:
		copy(planes, elems)
	case size == 1:
		copy(elems, planes)
	case dir == toFarElements && len(elems) >= leastStreamed:
		gatherFar(elems, planes, stride, size)
	default:
		if done := moveBytesVector(dir, planes, stride, elems, size, n); done < n {
			moveBytesGeneric(dir, planes[done:], stride, elems[done*size:], size, n-done)
		}
	}
}
