package zstdframe

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// optimalLevel is where libzstd starts to weigh all ways of parsing a block. The
// library can do so too, which wins on most data and loses on some byte planes.
const optimalLevel = 16

type optimalEncoder struct {
	library *zstd.Encoder
	frame   []byte
}

var optimalEncoders = sync.Pool{New: func() any {
	library, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedUltraCompression), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(4<<20))
	if err != nil {
		panic(err) // the options are constant
	}
	return &optimalEncoder{library: library}
}}

// tryOptimal replaces the n bytes in dst (0 for none) with the library's frame if
// that fits and is shorter, and returns the length of the one that stays.
func tryOptimal(dst, src []byte, n int) int {
	if len(src) <= zstd.MinWindowSize {
		return n // the library may leave out the content size
	}
	e := optimalEncoders.Get().(*optimalEncoder)
	defer optimalEncoders.Put(e)
	e.frame = e.library.EncodeAll(src, e.frame[:0])
	if len(e.frame) < n || n == 0 && len(e.frame) <= len(dst) {
		return copy(dst, e.frame)
	}
	return n
}
