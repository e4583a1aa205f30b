// Package lz4block reads and writes the LZ4 block format, which the LZ4,
// Bitshuffle and Blosc filters share. Its functions are safe for concurrent
// use, give equal bytes for equal arguments, and do not allocate.
//
// The fast encoder is our own, in package lz77. The decoder and the deep encoder
// are those of github.com/pierrec/lz4.
package lz4block

import (
	"sync"

	"github.com/pierrec/lz4/v4"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/lz77"
)

// MaxRatio bounds how many times longer than itself a block's content can be.
const MaxRatio = 255

var high = sync.Pool{New: func() any { return new(lz4.CompressorCCompatHC) }}

// Bound returns the greatest length of the block for n bytes.
func Bound(n int) int { return lz4.CompressBlockBound(n) }

// Compress writes src as one block at the start of dst and returns its length,
// or 0 if it does not fit. It may overwrite the rest of dst. An acceleration
// above 1 gives up size for speed, about as in LZ4_compress_fast.
func Compress(dst, src []byte, acceleration int) int {
	return lz77.CompressLZ4(dst, src, acceleration)
}

// CompressHC is Compress with a slower, deeper search. Levels run from 1 to 12,
// as in LZ4_compress_HC, and 0 or less means 9.
func CompressHC(dst, src []byte, level int) int {
	c := high.Get().(*lz4.CompressorCCompatHC)
	defer high.Put(c)
	c.Level = lz4.CompressionLevel(min(max(level, 0), int(lz4.CCompatLevel12)))
	n, _ := c.CompressBlock(src, dst[:len(dst):len(dst)]) // n is 0 on any error
	return n
}

// Decompress decodes the block src, whose content must be exactly as long as
// dst. Any error is a codec.ErrCorrupt.
func Decompress(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst[:len(dst):len(dst)])
	if err != nil || len(src) == 0 {
		return codec.Corruptf("an LZ4 block is damaged, or holds more than %d bytes", len(dst))
	}
	if n != len(dst) {
		return codec.Corruptf("an LZ4 block holds %d bytes, not %d", n, len(dst))
	}
	return nil
}
