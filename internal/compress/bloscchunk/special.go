package bloscchunk

import "github.com/h5filter/h5go/internal/codec"

// Special says what a Blosc2 chunk without blocks is filled with.
type Special byte

// The special values.
const (
	Zeros        Special = 1
	specialNaN   Special = 2
	specialValue Special = 3 // the element that follows the header
	specialUnset Special = 4 // never written, which we read as zeros
)

var (
	zero  = []byte{0}
	nan32 = []byte{0, 0, 0xc0, 0x7f}
	nan64 = []byte{0, 0, 0, 0, 0, 0, 0xf8, 0x7f}
)

// OpenSpecial returns a chunk of that length for which a frame stores nothing but
// its kind.
func OpenSpecial(kind Special, length, typeSize int) (Chunk, error) {
	c := Chunk{header: header{format: Blosc2, length: length}}
	err := c.becomeSpecial(kind, typeSize)
	return c, err
}

func (c *Chunk) becomeSpecial(kind Special, typeSize int) error {
	switch {
	case kind == Zeros || kind == specialUnset:
		return c.repeat(zero)
	case kind == specialNaN && typeSize == len(nan32):
		return c.repeat(nan32)
	case kind == specialNaN && typeSize == len(nan64):
		return c.repeat(nan64)
	case kind == specialNaN:
		return codec.Corruptf("a chunk of NaN has elements of %d bytes", typeSize)
	}
	return codec.Unsupportedf("the Blosc2 special value %d", kind)
}

func (c *Chunk) repeat(pattern []byte) error {
	if len(pattern) == 0 || c.length%len(pattern) != 0 {
		return codec.Corruptf("a value of %d bytes cannot fill a chunk of %d", len(pattern), c.length)
	}
	c.pattern = pattern
	return nil
}

// Fill repeats pattern, which is not empty, all over dst.
func Fill(dst, pattern []byte) {
	if len(pattern) == 1 && pattern[0] == 0 {
		clear(dst)
		return
	}
	// Each copy doubles the filled part, until that would leave the first-level cache.
	const cached = 8 << 10
	filled := copy(dst, pattern)
	source := filled
	for filled < len(dst) {
		filled += copy(dst[filled:], dst[:source])
		if source < cached {
			source = filled
		}
	}
}
