package shuffle

// A Transposer applies the bit transpose of Bitshuffle and Blosc. It keeps its
// working memory from call to call. The zero value is ready for use.
type Transposer struct {
	planes []byte
}

// Bits turns n elements of size bytes into 8*size rows of n bits, where row
// 8*j+k holds bit k of byte j of each element, least significant bit first.
// n must be a multiple of 8. What follows the last whole element is copied.
// dst has the length of src.
func (t *Transposer) Bits(dst, src []byte, size int) {
	whole := t.move(toPlanes, dst[:len(src)], src, size)
	copy(dst[whole:], src[whole:])
}

// Unbits is the inverse of Bits.
func (t *Transposer) Unbits(dst, src []byte, size int) { t.unbits(toElements, dst, src, size) }

func (t *Transposer) unbits(dir direction, dst, src []byte, size int) {
	whole := t.move(dir, src, dst[:len(src)], size)
	copy(dst[whole:], src[whole:])
}

const (
	bitTileBytes = 16 << 10 // keeps a tile's byte planes in the first-level cache
	bitTileStep  = 512      // elements that fill a cache line of each row
)

// move goes by way of byte planes, a tile of elements at a time. It returns the
// number of bytes in whole elements.
func (t *Transposer) move(dir direction, rows, elems []byte, size int) int {
	n := len(elems) / size
	if n%8 != 0 {
		panic("shuffle: the number of elements is not a multiple of 8")
	}
	tile := min(n, max(1, bitTileBytes/bitTileStep/size)*bitTileStep)
	if len(t.planes) < tile*size {
		t.planes = make([]byte, tile*size)
	}
	for start := 0; start < n; start += tile {
		count := min(tile, n-start)
		part, planes := elems[start*size:][:count*size], t.planes
		if size == 1 {
			planes = part
		} else if dir == toPlanes {
			moveBytes(dir, planes, count, part, size)
		}
		for j := range size {
			moveBits(dir, rows[j*n+start/8:], n/8, planes[j*count:][:count])
		}
		if size > 1 && dir != toPlanes {
			moveBytes(dir, planes, count, part, size)
		}
	}
	return n * size
}

// moveBits moves between one byte plane and its eight rows of bits.
func moveBits(dir direction, rows []byte, stride int, plane []byte) {
	if !moveBitsVector(dir, rows, stride, plane) {
		moveBitsGeneric(dir, rows, stride, plane)
	}
}
