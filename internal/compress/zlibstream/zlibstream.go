// Package zlibstream writes and reads zlib streams (RFC 1950 and 1951) in memory.
// Its functions may run on several goroutines at once.
package zlibstream

import (
	"encoding/binary"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/entropy"
	"github.com/h5filter/h5go/internal/compress/lzparse"
	"github.com/h5filter/h5go/internal/compress/unsized"
)

//go:generate go run -C _gen . -out ../kernels_amd64.s

// MaxLevel is the highest level of compression.
const MaxLevel = 9

const (
	headerSize   = 2
	checksumSize = 4
)

var format = lzparse.Format{MinMatch: minMatch, SymbolBits: 7, Window: 32 << 10}

// efforts is indexed by level. Level 0 does not compress.
var efforts = [MaxLevel + 1]lzparse.Effort{
	1: {TableBits: 14, Patience: 5, Margin: 8, Keenness: 15},
	2: {TableBits: 15, Patience: 5, Margin: 8, Keenness: 15},
	3: {TableBits: 15, Depth: 1, Patience: 5, Margin: 8, Keenness: 15},
	4: {TableBits: 15, Depth: 3, Lazy: 8, Patience: 4, Margin: 8, Keenness: 4},
	5: {TableBits: 15, Depth: 8, Lazy: 16, Patience: 5, Margin: 2, Keenness: 4},
	6: {TableBits: 15, Depth: 24, Lazy: 32, Patience: 6, Margin: -2},
	7: {TableBits: 15, Depth: 48, Lazy: 64, Patience: 8, Margin: -4},
	8: {TableBits: 15, Depth: 128, Lazy: 128, Patience: 10, Margin: -8},
	9: {TableBits: 15, Depth: 512, Lazy: 258, Patience: 12, Margin: -16},
}

// MaxRatio is the most bytes that one stored byte stands for: two bits can mean the longest match.
const MaxRatio = 258 * 8 / 2

// Bound returns a size that holds the stream for any n bytes.
func Bound(n int) int { return n + n>>7 + 32 }

var encoders = sync.Pool{New: func() any { return &encoder{buf: new(entropy.Buffer)} }}

// Compress writes src to dst as one stream and returns its length, or 0 if dst
// is too short. The level is zlib's, from 0 to MaxLevel.
func Compress(dst, src []byte, level int) int {
	if len(dst) < headerSize+checksumSize {
		return 0
	}
	level = min(max(level, 0), MaxLevel)
	// The second byte hints at the level, and makes the two a multiple of 31.
	dst[0], dst[1] = 0x78, "\x01\x01\x5e\x5e\x5e\x5e\x9c\xda\xda\xda"[level]
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	n, ok := e.deflate(dst[headerSize:len(dst)-checksumSize], src, level)
	if !ok {
		return 0
	}
	binary.BigEndian.PutUint32(dst[headerSize+n:], adler32(src))
	return headerSize + n + checksumSize
}

// Decompress fills dst from the stream in src, which must hold exactly that
// much. Its errors are codec.ErrCorrupt.
func Decompress(dst, src []byte) error { return unsized.Fill(dst, src, decompress) }

// Decode returns the content of the stream in src, in memory from out.
func Decode(out codec.Output, src []byte) ([]byte, error) {
	return unsized.Decode(out, src, MaxRatio*uint64(len(src)), decompress)
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decompress returns the length decoded, or io.ErrShortBuffer if dst is too
// short. Like libhdf5, it ignores bytes after the stream.
func decompress(dst, src []byte) (int, error) {
	const method, maxWindow, dictionary = 8, 7, 1 << 5
	if len(src) < headerSize {
		return 0, errTruncated
	}
	if src[0]&15 != method || src[0]>>4 > maxWindow || src[1]&dictionary != 0 || binary.BigEndian.Uint16(src)%31 != 0 {
		return 0, codec.Corruptf("no zlib header, or one that needs a dictionary")
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	n, rest, err := d.inflate(dst, src[headerSize:])
	switch {
	case err != nil:
		return 0, err
	case len(rest) < checksumSize:
		return 0, errTruncated
	case binary.BigEndian.Uint32(rest) != adler32(dst[:n]):
		return 0, codec.Corruptf("the zlib stream's checksum does not match")
	}
	return n, nil
}
