package bloscchunk

import (
	"github.com/klauspost/compress/s2"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blosclz"
	"github.com/h5filter/h5go/internal/compress/lz4block"
	"github.com/h5filter/h5go/internal/compress/lz77"
	"github.com/h5filter/h5go/internal/compress/zlibstream"
	"github.com/h5filter/h5go/internal/compress/zstdframe"
)

// The stream formats, as the header numbers them.
const (
	formatBloscLZ = iota
	formatLZ4
	formatSnappy
	formatZlib
	formatZstd
)

// snappyMaxRatio follows from Snappy's densest token: 64 bytes in three.
const snappyMaxRatio = 64/3 + 1

var formats = [...]struct {
	bound      func(n int) int
	decompress func(dst, src []byte) error
	maxRatio   int
}{
	formatBloscLZ: {blosclz.Bound, blosclz.Decompress, blosclz.MaxRatio},
	formatLZ4:     {lz4block.Bound, lz4block.Decompress, lz4block.MaxRatio},
	formatSnappy:  {s2.MaxEncodedLen, decompressSnappy, snappyMaxRatio},
	formatZlib:    {zlibstream.Bound, zlibstream.Decompress, zlibstream.MaxRatio},
	formatZstd:    {zstdframe.Bound, zstdframe.Decompress, zstdframe.MaxRatio},
}

// compressors is indexed by Codec. Each takes a Blosc level, means by it what the
// C library does, and is given a dst of at least its format's bound.
var compressors = [...]struct {
	format   byte
	compress func(dst, src []byte, level int) int
}{
	BloscLZ: {formatBloscLZ, blosclz.Compress},
	LZ4:     {formatLZ4, compressLZ4},
	LZ4HC:   {formatLZ4, lz4block.CompressHC},
	Snappy:  {formatSnappy, compressSnappy},
	Zlib:    {formatZlib, zlibstream.Compress},
	Zstd:    {formatZstd, compressZstd},
}

// closeLZ4Level is the level at which LZ4's usual search looks as closely as it can.
// Higher levels use a slower one.
const closeLZ4Level = 7

func compressLZ4(dst, src []byte, level int) int {
	switch {
	case level > closeLZ4Level:
		return lz77.CompressLZ4Thoroughly(dst, src)
	case level == closeLZ4Level:
		return lz4block.Compress(dst, src, 1)
	}
	acceleration := MaxLevel + 1 - level // as in the C library
	return lz4block.Compress(dst, src, acceleration)
}

func compressZstd(dst, src []byte, level int) int {
	if level == MaxLevel {
		return zstdframe.Compress(dst, src, 22)
	}
	return zstdframe.Compress(dst, src, 2*level-1)
}

func compressSnappy(dst, src []byte, _ int) int { return len(s2.EncodeSnappy(dst, src)) }

func decompressSnappy(dst, src []byte) error {
	// Decode would allocate whatever the block claims.
	if n, err := s2.DecodedLen(src); err != nil || n != len(dst) {
		return codec.Corruptf("a Snappy block does not hold %d bytes", len(dst))
	}
	if _, err := s2.Decode(dst, src); err != nil {
		return codec.Corruptf("a Snappy block is damaged")
	}
	return nil
}
