//go:build cgo

package zstdframe

import (
	"fmt"
	"sync"
	"weak"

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
	e := takeEncoder()
	defer e.release()
	return e.context.CompressLevel(room, src, level)
}

// An encoder owns a context of libzstd. Its tables are C memory, some megabytes
// at most, which a finalizer frees.
type encoder struct {
	context libzstd.Ctx
	self    weak.Pointer[encoder]
}

// idle lists the encoders that are not in use, until the next garbage collection
// frees them. There are never more than the most calls that ran at once.
//
// A sync.Pool gives no such bound: under the race detector it drops items at
// random, and C memory does not prompt the collection that would free them.
var idle struct {
	sync.Mutex
	encoders []weak.Pointer[encoder]
}

// takeEncoder returns the encoder that was released last, or a new one.
func takeEncoder() *encoder {
	idle.Lock()
	defer idle.Unlock()
	for len(idle.encoders) > 0 {
		last := len(idle.encoders) - 1
		e := idle.encoders[last].Value()
		idle.encoders = idle.encoders[:last]
		if e != nil {
			return e
		}
	}
	e := &encoder{context: libzstd.NewCtx()}
	e.self = weak.Make(e)
	return e
}

func (e *encoder) release() {
	idle.Lock()
	defer idle.Unlock()
	idle.encoders = append(idle.encoders, e.self)
}
