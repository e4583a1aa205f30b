package shuffle

import "encoding/binary"

// genericTile is the number of elements that stay in the cache while their
// planes are visited in turn.
const genericTile = 256

// moveBytesGeneric moves n elements of at least two bytes, in columns of 8, 4 or
// 2 bytes. The last column may overlap the one before.
func moveBytesGeneric(dir direction, planes []byte, stride int, elems []byte, size, n int) {
	for start := 0; start < n; start += genericTile {
		count := min(genericTile, n-start)
		width := 2
		if size >= 8 && count >= 8 {
			width = 8
		} else if size >= 4 {
			width = 4
		}
		for column := 0; column < size; column += width {
			j := min(column, size-width)
			// A function value here would force callers' buffers onto the heap.
			switch p, e := planes[j*stride+start:], elems[start*size+j:]; width {
			case 2:
				moveColumn2(dir, p, stride, e, size, count)
			case 4:
				moveColumn4(dir, p, stride, e, size, count)
			default:
				moveColumn8(dir, p, stride, e, size, count)
			}
		}
	}
}

func moveColumn2(dir direction, planes []byte, stride int, elems []byte, size, n int) {
	p0, p1 := planes[:n], planes[stride:][:n]
	i := 0
	if size == 2 {
		i = movePairs(dir, p0, p1, elems)
	}
	for ; i < n; i++ {
		if e := elems[i*size : i*size+2 : i*size+2]; dir == toPlanes {
			p0[i], p1[i] = e[0], e[1]
		} else {
			e[0], e[1] = p0[i], p1[i]
		}
	}
}

// movePairs moves 2-byte elements eight at a time, and returns how many.
func movePairs(dir direction, p0, p1, elems []byte) (i int) {
	const inner, middle, low = 0x0000ff000000ff00, 0x00000000ffff0000, 0x00000000ffffffff
	le := binary.LittleEndian
	for ; i+8 <= len(p0); i += 8 {
		e, first, second := elems[2*i:2*i+16:2*i+16], p0[i:i+8:i+8], p1[i:i+8:i+8]
		if dir == toPlanes {
			a := swapWithin(swapWithin(le.Uint64(e), 8, inner), 16, middle)
			b := swapWithin(swapWithin(le.Uint64(e[8:]), 8, inner), 16, middle)
			a, b = swapMasked(a, b, 32, low)
			le.PutUint64(first, a)
			le.PutUint64(second, b)
		} else {
			a, b := swapMasked(le.Uint64(first), le.Uint64(second), 32, low)
			le.PutUint64(e, swapWithin(swapWithin(a, 16, middle), 8, inner))
			le.PutUint64(e[8:], swapWithin(swapWithin(b, 16, middle), 8, inner))
		}
	}
	return i
}

func moveColumn4(dir direction, planes []byte, stride int, elems []byte, size, n int) {
	p0, p1, p2, p3 := planes[:n], planes[stride:][:n], planes[2*stride:][:n], planes[3*stride:][:n]
	for i := range p0 {
		if e := elems[i*size : i*size+4 : i*size+4]; dir == toPlanes {
			p0[i], p1[i], p2[i], p3[i] = e[0], e[1], e[2], e[3]
		} else {
			binary.LittleEndian.PutUint32(e, uint32(p0[i])|uint32(p1[i])<<8|uint32(p2[i])<<16|uint32(p3[i])<<24)
		}
	}
}

// moveColumn8 needs at least eight elements.
func moveColumn8(dir direction, planes []byte, stride int, elems []byte, size, n int) {
	for row := 0; row < n; row += 8 {
		if i := min(row, n-8); dir == toPlanes {
			transposeSquare(planes[i:], stride, elems[i*size:], size)
		} else {
			transposeSquare(elems[i*size:], size, planes[i:], stride)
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

// moveBitsGeneric transposes the bits of each 8-byte group, and shuffles the
// groups as elements of that size.
func moveBitsGeneric(dir direction, rows []byte, stride int, plane []byte) {
	var groups [8 * 32]byte
	for start := 0; start < len(plane); start += len(groups) {
		part := plane[start:min(start+len(groups), len(plane))]
		if dir == toPlanes {
			transposeGroups(groups[:], part)
			moveBytesGeneric(dir, rows[start/8:], stride, groups[:], 8, len(part)/8)
		} else {
			moveBytesGeneric(dir, rows[start/8:], stride, part, 8, len(part)/8)
			transposeGroups(part, part)
		}
	}
}

func transposeGroups(dst, src []byte) {
	for i := 0; i+8 <= len(src); i += 8 {
		binary.LittleEndian.PutUint64(dst[i:i+8], transposeBits(binary.LittleEndian.Uint64(src[i:i+8])))
	}
}

// transposeBits transposes the square whose rows are the bytes of x.
func transposeBits(x uint64) uint64 {
	x = swapWithin(x, 7, 0x00aa00aa00aa00aa)
	x = swapWithin(x, 14, 0x0000cccc0000cccc)
	return swapWithin(x, 28, 0x00000000f0f0f0f0)
}

// swapWithin exchanges the bits of x under mask with those under mask<<shift.
func swapWithin(x uint64, shift uint, mask uint64) uint64 {
	diff := (x>>shift ^ x) & mask
	return x ^ diff ^ diff<<shift
}
