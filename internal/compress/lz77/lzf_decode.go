package lz77

import (
	"io"

	"github.com/h5filter/h5go/internal/codec"
)

// An lzfToken is a literal run, or else a match that starts distance bytes back.
type lzfToken struct {
	size     int // in the stream, with any literals
	length   int // decoded
	distance int // 0 for a literal run
}

// readLZFToken reads the token at the start of src, which follows decoded bytes.
func readLZFToken(src []byte, decoded int) (lzfToken, error) {
	control := int(src[0])
	t := lzfToken{size: 2, length: control>>lzfLengthShift + lzfLengthBias}
	switch {
	case control < lzfMaxLiterals:
		t = lzfToken{size: control + 2, length: control + 1}
	case t.length > lzfMaxShortMatch:
		t.size++
	}
	if t.size > len(src) {
		return t, codec.Corruptf("the LZF stream ends inside a token")
	}
	if control < lzfMaxLiterals {
		return t, nil
	}
	if t.length > lzfMaxShortMatch {
		t.length += int(src[1])
	}
	high, low := control&lzfDistanceMask, int(src[t.size-1])
	t.distance = high<<8 + low + 1
	if t.distance > decoded {
		return t, codec.Corruptf("an LZF match at byte %d reaches %d bytes back", decoded, t.distance)
	}
	return t, nil
}

// DecodedLenLZF returns the length of a stream's content, or a codec.ErrCorrupt.
func DecodedLenLZF(src []byte) (uint64, error) {
	n := 0
	for len(src) > 0 {
		t, err := readLZFToken(src, n)
		if err != nil {
			return 0, err
		}
		src, n = src[t.size:], n+t.length
	}
	return uint64(n), nil
}

// DecompressLZF decodes the stream src to the start of dst and returns the length
// of its content. It may overwrite the rest of dst. The error is
// io.ErrShortBuffer if dst is too short, and otherwise a codec.ErrCorrupt.
func DecompressLZF(dst, src []byte) (int, error) {
	d, s := decodeBulk(dst, src)
	src = src[s:]
	for len(src) > 0 {
		t, err := readLZFToken(src, d)
		if err != nil {
			return 0, err
		}
		end := d + t.length
		if end > len(dst) {
			return 0, io.ErrShortBuffer
		}
		if t.distance == 0 {
			d += copy(dst[d:end], src[1:])
		}
		from := d - t.distance
		for d < end {
			d += copy(dst[d:end], dst[from:d])
		}
		src = src[t.size:]
	}
	return d, nil
}
