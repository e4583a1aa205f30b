// Package zlibstream writes and reads zlib streams in memory: deflate's blocks
// (RFC 1951) between a header and a checksum (RFC 1950). Its functions may run on
// several goroutines at once.
//
// Reading starts in inflate.go, which builds the tables of table.go for each block.
//
// Writing starts in deflate.go. It gathers slices of the input (slice.go) into
// blocks, and hands those to blockwriter.go. A slice is plain bytes, or the tokens
// that match.go finds along hash chains (links.go), with a deep search (search.go) or
// a quick one (sweep.go). Trials choose between the two (pace.go). A long input is
// first cut into pieces, which can be written at the same time (pieces.go).
//
// On amd64 with AVX2 the inner loops are assembly kernels. Each has a twin in Go,
// which takes over near the ends of the buffers and does all the work elsewhere.
// The bytes are the same either way.
package zlibstream

import (
	"encoding/binary"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/unsized"
)

//go:generate go run -C _gen . -out ../kernels_amd64.s

// MaxLevel is the highest level of compression.
const MaxLevel = 9

// The fields around the blocks (RFC 1950, section 2.2).
const (
	headerSize   = 2 // CMF and FLG
	checksumSize = 4

	methodMask    = 15 // CMF has the method, and above it the window's size
	methodDeflate = 8
	windowShift   = 4
	maxWindow     = 7 // 32 KiB

	hasDictionary = 1 << 5 // in FLG
	hintShift     = 6      // FLG's top bits hint at the level
	headerDivisor = 31     // FLG's low bits make the header a multiple of this
)

var levelHints = [MaxLevel + 1]uint16{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}

func makeHeader(level int) uint16 {
	const cmf = maxWindow<<windowShift | methodDeflate
	header := cmf<<8 | levelHints[level]<<hintShift
	return header + headerDivisor - header%headerDivisor
}

func validHeader(header uint16) bool {
	cmf, flg := header>>8, header&0xff
	return cmf&methodMask == methodDeflate && cmf>>windowShift <= maxWindow &&
		flg&hasDictionary == 0 && header%headerDivisor == 0
}

// MaxRatio is the most bytes that one stored byte stands for: two bits can mean the longest match.
const MaxRatio = maxMatch * 8 / 2

// Bound returns a size that holds the stream for any n bytes.
func Bound(n int) int { return n + n>>7 + 32 }

func usableLevel(level int) int { return min(max(level, 0), MaxLevel) }

var encoders = sync.Pool{New: func() any { return newEncoder() }}

// Compress writes src to dst as one stream and returns its length, or 0 if dst
// is too short. The level is zlib's, from 0 to MaxLevel.
func Compress(dst, src []byte, level int) int {
	if len(dst) < headerSize+checksumSize {
		return 0
	}
	level = usableLevel(level)
	binary.BigEndian.PutUint16(dst, makeHeader(level))
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	n, ok := e.deflate(dst[headerSize:len(dst)-checksumSize], piece{data: src, last: true}, level)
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
	if len(src) < headerSize {
		return 0, errTruncated
	}
	if !validHeader(binary.BigEndian.Uint16(src)) {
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
