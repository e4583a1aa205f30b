// Package shuffle regroups arrays by byte or by bit, which makes numbers
// compress better. A destination never overlaps its source.
package shuffle

// Bytes applies HDF5's byte shuffle to elements of size bytes: all first bytes,
// then all second bytes and so on, then whatever follows the last whole element.
// dst has the length of src.
func Bytes(dst, src []byte, size int) {
	n := len(src) / size
	Scatter(dst, n, src[:n*size], size)
	copy(dst[n*size:len(src)], src[n*size:])
}

// Unbytes is the inverse of Bytes.
func Unbytes(dst, src []byte, size int) {
	n := len(src) / size
	Gather(dst[:n*size], src, n, size)
	copy(dst[n*size:len(src)], src[n*size:])
}

// Scatter stores byte j of element i of src at planes[j*stride+i].
// src holds whole elements of size bytes, at most stride of them.
func Scatter(planes []byte, stride int, src []byte, size int) {
	n := len(src) / size
	if n == 0 {
		return
	}
	for j := range size {
		plane := planes[j*stride:][:n]
		for i := range plane {
			plane[i] = src[i*size+j]
		}
	}
}

// Gather is the inverse of Scatter: it fills dst with whole elements.
func Gather(dst, planes []byte, stride, size int) {
	n := len(dst) / size
	if n == 0 {
		return
	}
	for j := range size {
		for i, b := range planes[j*stride:][:n] {
			dst[i*size+j] = b
		}
	}
}
