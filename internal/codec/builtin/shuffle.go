package builtin

import (
	"math"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/shuffle"
)

// Shuffle is filter 2, the byte shuffle. Its one parameter is the element size.
var Shuffle = &codec.Codec{
	ID:     2,
	Name:   "shuffle",
	Encode: shuffleWith(shuffle.Bytes),
	Decode: shuffleWith(shuffle.Unbytes),

	// libhdf5 stores the element size by itself, and takes nothing from the user.
	UserParams: func([]uint32, bool) []uint32 { return nil },
}

func shuffleWith(transform func(dst, src []byte, size int)) codec.Func {
	return func(out codec.Output, src []byte, params []uint32) ([]byte, error) {
		if len(params) == 0 || params[0] == 0 {
			return nil, codec.Corruptf("the parameters give no element size")
		}
		size := int(min(params[0], math.MaxInt32))
		if size == 1 || len(src)/size <= 1 {
			return src, nil
		}
		dst, err := out.Get(len(src))
		if err != nil {
			return nil, err
		}
		transform(dst, src, size)
		return dst, nil
	}
}
