package zfpstream

// In one dimension a plane has only four bits, so tables give its code for each
// number of seen coefficients. That spares the branches of the general coder.

const (
	narrowBlock = 4
	// longestNarrowCode is that of four new ones, all but the last after its announcement.
	longestNarrowCode = 2*narrowBlock - 1
	// narrowBatch is how many codes always fit in a word.
	narrowBatch = 64 / longestNarrowCode
)

// A narrowCode is one plane, its code, and the count of seen coefficients after it.
type narrowCode struct{ plane, code, length, seen uint8 }

// The tables go by the seen coefficients, and then by the plane or the bits ahead.
// They are padded so that a mask spares the check of an index.
var (
	narrowByPlane [8][1 << narrowBlock]narrowCode
	narrowByCode  [8][1 << longestNarrowCode]narrowCode
)

func init() {
	for seen := range uint8(narrowBlock + 1) {
		for plane := range uint8(1 << narrowBlock) {
			c := narrowCodeOf(plane, seen)
			narrowByPlane[seen][plane] = c
			for ahead := int(c.code); ahead < 1<<longestNarrowCode; ahead += 1 << c.length {
				narrowByCode[seen][ahead] = c
			}
		}
	}
}

func narrowCodeOf(plane, seen uint8) narrowCode {
	c := narrowCode{plane: plane, code: plane & (1<<seen - 1), length: seen, seen: seen}
	put := func(bit uint8) {
		c.code |= bit << c.length
		c.length++
	}
	for plane>>c.seen != 0 {
		put(1)
		for plane>>c.seen&1 == 0 {
			put(0)
			c.seen++
		}
		c.seen++
		if c.seen < narrowBlock {
			put(1)
		}
	}
	if c.seen < narrowBlock {
		put(0)
	}
	return c
}

// writeNarrowPlanes is writePlanes for one dimension.
func writeNarrowPlanes(buf []byte, w writer, words *[narrowBlock]uint64, planes int, end uint) writer {
	var seen uint8
	k := uint(64)
	for planes > 0 && w.pos < end {
		batch := min(planes, narrowBatch)
		planes -= batch
		var codes uint64
		var length uint
		for range batch {
			k--
			plane := words[k%4] >> (k % 64 &^ 3) & 0xf
			c := &narrowByPlane[seen%8][plane]
			codes |= uint64(c.code) << (length % 64)
			length += uint(c.length)
			seen = c.seen
		}
		w = w.put(buf, codes, length)
	}
	return w.cutAt(buf, end)
}

// readNarrowPlanes starts the work of readPlanes in one dimension. It leaves the
// planes that may be cut off, and returns how far it came.
func readNarrowPlanes(buf []byte, pos uint, words *[narrowBlock]uint64, planes int, end uint) (newPos uint, done int, seen uint) {
	for done < planes && pos+longestNarrowCode <= end {
		batch := min(planes-done, narrowBatch, int(end-pos)/longestNarrowCode)
		ahead := peek(buf, pos)
		for range batch {
			c := &narrowByCode[seen%8][ahead%(1<<longestNarrowCode)]
			ahead >>= c.length % 64
			pos += uint(c.length)
			seen = uint(c.seen)
			k := uint(63 - done)
			words[k%4] |= uint64(c.plane) << (k % 64 &^ 3)
			done++
		}
	}
	return pos, done, seen
}
