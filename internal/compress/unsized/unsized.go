// Package unsized finds room for data that does not record its decoded length.
package unsized

import (
	"cmp"
	"errors"
	"io"

	"github.com/h5filter/h5go/internal/codec"
)

// Decode calls decode with more and more room, up to out's limit, for as long as
// it answers io.ErrShortBuffer. The first try has the expected length, if there
// is one. src cannot decode to more than most bytes.
func Decode(out codec.Output, src []byte, most uint64, decode func(dst, src []byte) (int, error)) ([]byte, error) {
	ceiling := min(most, uint64(out.Limit()))
	guess := 4*uint64(len(src)) + 1024
	size := cmp.Or(uint64(out.Expected()), guess)
	for {
		size = min(size, ceiling)
		dst, err := out.Get(int(size))
		if err != nil {
			return nil, err
		}
		n, err := decode(dst, src)
		switch {
		case err == nil:
			return dst[:n], nil
		case !errors.Is(err, io.ErrShortBuffer):
			return nil, err
		case size == most:
			return nil, codec.Corruptf("it decodes to more than the %d bytes that it can hold", most)
		case size == ceiling:
			return nil, codec.TooLarge(size+1, out.Limit())
		}
		size *= 2
	}
}

// Fill calls decode once, and reports codec.ErrCorrupt unless that fills dst exactly.
func Fill(dst, src []byte, decode func(dst, src []byte) (int, error)) error {
	n, err := decode(dst, src)
	switch {
	case errors.Is(err, io.ErrShortBuffer):
		return codec.Corruptf("it decodes to more than %d bytes", len(dst))
	case err == nil && n != len(dst):
		return codec.Corruptf("it decodes to %d bytes, not %d", n, len(dst))
	}
	return err
}
