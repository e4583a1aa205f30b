package shuffle

import "encoding/binary"

// genericTile is the number of elements that stay in the cache while their
// planes are visited in turn. It is a multiple of 8.
const genericTile = 256

// moveBytesGeneric moves n elements: in squares of 8x8 bytes where elements are
// that large, and otherwise byte by byte.
func moveBytesGeneric(dir direction, planes []byte, stride int, elems []byte, size, n int) {
	for start := 0; start < n; start += genericTile {
		count := min(genericTile, n-start)
		if size < 8 || count < 8 {
			moveSingly(dir, planes[start:], stride, elems[start*size:], size, count)
			continue
		}
		for column := 0; column < size; column += 8 {
			j := min(column, size-8)
			for row := 0; row < count; row += 8 {
				i := start + min(row, count-8)
				if dir == toPlanes {
					transposeSquare(planes[j*stride+i:], stride, elems[i*size+j:], size)
				} else {
					transposeSquare(elems[i*size+j:], size, planes[j*stride+i:], stride)
				}
			}
		}
	}
}

func moveSingly(dir direction, planes []byte, stride int, elems []byte, size, n int) {
	for j := range size {
		plane, at := planes[j*stride:][:n], j
		if dir == toPlanes {
			for i := range plane {
				plane[i] = elems[at]
				at += size
			}
		} else {
			for _, b := range plane {
				elems[at] = b
				at += size
			}
		}
	}
}

// transposeSquare transposes eight rows of eight bytes.
func transposeSquare(dst []byte, dstStride int, src []byte, srcStride int) {
	const halves, pairs, singles = 0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff
	load := func(row int) uint64 { return binary.LittleEndian.Uint64(src[row*srcStride : row*srcStride+8]) }
	store := func(row int, first, second uint64) {
		first, second = swapMasked(first, second, 8, singles)
		at := row * dstStride
		binary.LittleEndian.PutUint64(dst[at:at+8], first)
		binary.LittleEndian.PutUint64(dst[at+dstStride:at+dstStride+8], second)
	}
	r0, r4 := swapMasked(load(0), load(4), 32, halves)
	r1, r5 := swapMasked(load(1), load(5), 32, halves)
	r2, r6 := swapMasked(load(2), load(6), 32, halves)
	r3, r7 := swapMasked(load(3), load(7), 32, halves)
	r0, r2 = swapMasked(r0, r2, 16, pairs)
	r1, r3 = swapMasked(r1, r3, 16, pairs)
	r4, r6 = swapMasked(r4, r6, 16, pairs)
	r5, r7 = swapMasked(r5, r7, 16, pairs)
	store(0, r0, r1)
	store(2, r2, r3)
	store(4, r4, r5)
	store(6, r6, r7)
}

// swapMasked exchanges the bits of b under mask with those of a under mask<<shift.
func swapMasked(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	diff := (a>>shift ^ b) & mask
	return a ^ diff<<shift, b ^ diff
}

func moveBitsGeneric(dir direction, rows []byte, stride int, plane []byte) {
	for i := range len(plane) / 8 {
		var x uint64
		if dir == toPlanes {
			x = transposeBits(binary.LittleEndian.Uint64(plane[8*i:]))
			for k := range 8 {
				rows[k*stride+i] = byte(x)
				x >>= 8
			}
		} else {
			for k := range 8 {
				x = x>>8 | uint64(rows[k*stride+i])<<56
			}
			binary.LittleEndian.PutUint64(plane[8*i:], transposeBits(x))
		}
	}
}

// transposeBits transposes the square whose rows are the bytes of x.
func transposeBits(x uint64) uint64 {
	swap := func(shift uint, mask uint64) {
		diff := (x>>shift ^ x) & mask
		x ^= diff ^ diff<<shift
	}
	swap(7, 0x00aa00aa00aa00aa)
	swap(14, 0x0000cccc0000cccc)
	swap(28, 0x00000000f0f0f0f0)
	return x
}
