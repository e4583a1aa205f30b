package pipeline

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/h5filter/h5go/internal/codec"
)

var errEmpty = errors.New("the filter returned no bytes, which HDF5 cannot store")

// Recover, when deferred, turns a panic into an ErrPanic with the stack.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("%w: %w\n%s", codec.ErrPanic, cause, debug.Stack())
	default:
		*err = fmt.Errorf("%w: %v\n%s", codec.ErrPanic, cause, debug.Stack())
	}
}

// Guard runs f and checks its result against out's limit and expected length.
// An error's text is fixed here, while any bytes that it quotes are still there.
func Guard(f codec.Func, out codec.Output, src []byte, params []uint32) (result []byte, err error) {
	defer Recover(&err)
	if f == nil {
		return nil, ErrReadOnly
	}
	result, err = f(out, src, params)
	expected := out.Expected()
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w", err)
	case len(result) == 0 && expected == 0: // where a length is expected, it is the wrong one
		return nil, errEmpty
	case len(result) > out.Limit():
		return nil, codec.TooLarge(uint64(len(result)), out.Limit())
	case expected != 0 && len(result) != expected:
		return nil, wrongLength(len(result), expected)
	}
	return result, nil
}

// ErrReadOnly is the failure to encode with a filter that only decodes.
var ErrReadOnly = codec.Unsupportedf("the filter is read-only: it has no Encode")

func wrongLength(got, want int) error {
	return codec.Corruptf("the chunk decodes to %d bytes, not %d", got, want)
}

// prepare guards a built-in filter, which works on the engine's own buffers,
// and isolates a user's.
func prepare(c *codec.Codec, f codec.Func, decoding bool) codec.Func {
	if c.Source == nil {
		return func(out codec.Output, src []byte, params []uint32) ([]byte, error) {
			return Guard(f, out, src, params)
		}
	}
	return func(out codec.Output, src []byte, params []uint32) ([]byte, error) {
		return runIsolated(f, decoding, out, src, params)
	}
}
