// Package zstdframe writes and reads Zstandard frames (RFC 8878) in memory.
// Its functions may run on several goroutines at once.
package zstdframe

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Bound returns a size that holds the frame for any n bytes.
func Bound(n int) int { return n + n>>8 + 32 }

var encoders [zstd.SpeedUltraCompression + 1]sync.Pool

// Compress writes src to dst as one frame that records its content size, and
// returns the frame's length, or 0 if dst is too short. The level is libzstd's.
func Compress(dst, src []byte, level int) int {
	preset := zstd.EncoderLevelFromZstd(level)
	enc, ok := encoders[preset].Get().(*zstd.Encoder)
	if !ok {
		enc, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(preset), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithSingleSegment(true), zstd.WithZeroFrames(true),
			zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(1<<20))
	}
	defer encoders[preset].Put(enc)
	frame := enc.EncodeAll(src, dst[:0:len(dst)])
	if len(frame) > len(dst) {
		return 0
	}
	return copy(dst, frame)
}
