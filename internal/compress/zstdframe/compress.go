//go:build cgo

package zstdframe

import (
	"fmt"

	libzstd "github.com/DataDog/zstd"

	_ "github.com/h5filter/h5go/csrc/hidezstd" // so that other libraries keep their own libzstd
)

// Bound returns a size that holds the frame for any n bytes.
func Bound(n int) int { return libzstd.CompressBound(n) }

// Compress writes src to dst as one frame that records its content size, and
// returns the frame's length, or 0 if dst is too short. The level is libzstd's,
// and so are the bytes. A dst that is shorter than Bound costs an allocation.
//
// Compress panics if libzstd runs out of memory, which fails the filter's call.
func Compress(dst, src []byte, level int) int {
	// The library writes up to the capacity, or allocates if that is below Bound.
	room := dst[:0:len(dst)]
	frame, err := callLibrary(room, src, level)
	if err != nil {
		panic(fmt.Errorf("libzstd cannot compress %d bytes at level %d: %w", len(src), level, err))
	}
	if len(frame) > len(dst) {
		return 0
	}
	if &frame[0] != &dst[0] {
		copy(dst, frame)
	}
	return len(frame)
}

// largeInput is the size from which a fresh context is as fast as a used one, or
// faster. Its memory is then freed at once, too.
const largeInput = 512 << 10

func callLibrary(room, src []byte, level int) ([]byte, error) {
	if len(src) >= largeInput {
		return libzstd.CompressLevel(room, src, level)
	}
	s := takeSlot()
	defer s.release()
	return s.inUse.context.CompressLevel(room, src, level)
}
