// Package lzo reads HDF5's LZO filter, id 305. Importing it registers the filter.
//
// Older versions of PyTables and pandas wrote it, and PyTables' current wheels
// no longer read it. This filter cannot write. To make such a file readable
// everywhere, copy it to another pipeline:
//
//	h5filter repack old.h5 new.h5 'shuffle|deflate'
//
// A chunk is one bare LZO1X stream, which does not record its decoded length.
// The parameters, a level and two facts about PyTables, are not needed to read it.
package lzo

import (
	"errors"
	"io"

	"github.com/anchore/go-lzo"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/unsized"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 305

// maxRatio is the most bytes that one stored byte stands for.
const maxRatio = 255

func init() {
	registry.Builtin(&codec.Codec{
		ID:     uint16(ID),
		Name:   "lzo",
		Decode: decode,
		Parse:  parse,
		Format: func([]uint32) string { return "" },
		Usage:  "no options",
	})
}

func parse(options map[string]string) ([]uint32, error) {
	return nil, codec.ReadOptions(options).Err()
}

func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	if len(src) == 0 {
		return nil, codec.Corruptf("the chunk is empty")
	}
	return unsized.Decode(out, src, maxRatio*uint64(len(src)), decompress)
}

func decompress(dst, src []byte) (int, error) {
	n, err := lzo.Decompress(src, dst)
	switch {
	case errors.Is(err, lzo.ErrOutputOverrun):
		return 0, io.ErrShortBuffer
	case err != nil:
		return 0, codec.Corruptf("%w", err)
	}
	return n, nil
}
