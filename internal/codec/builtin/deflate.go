package builtin

import (
	"fmt"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zlibstream"
)

// Deflate is filter 1: a chunk is one zlib stream. Its one parameter is the level.
var Deflate = &codec.Codec{
	ID:     1,
	Name:   "deflate",
	Encode: deflate,
	Decode: inflate,
}

func deflate(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	if len(params) != 1 || params[0] > zlibstream.MaxLevel {
		return nil, fmt.Errorf("the parameters are %v, not one level from 0 to %d", params, zlibstream.MaxLevel)
	}
	return zlibstream.Encode(out, src, int(params[0]))
}

func inflate(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	return zlibstream.Decode(out, src)
}
