// Package bitshuffle is HDF5's Bitshuffle filter, id 32008. Importing it
// registers the filter.
//
// Bitshuffle regroups small blocks of elements bit by bit and compresses each
// with LZ4 or Zstandard. It suits detector counts and other numbers whose high
// bits seldom change, and needs no shuffle stage before it. A spec for
// [h5filter.Parse] names it "bitshuffle", with the options codec (lz4, zstd or
// none), level and block: "bitshuffle" or "bitshuffle,codec=zstd,level=5".
//
// The filter takes whole elements only. So a checksum belongs after it, unless
// the elements are of 1, 2 or 4 bytes.
//
// Package h5io spreads the blocks of a large chunk over its idle workers, and for
// a small region it decodes only the blocks that the region needs.
//
// The format is that of github.com/kiyo-masui/bitshuffle, hdf5plugin and Dectris
// detectors. A user passes up to three parameters: the block size in elements,
// the codec (0 none, 2 LZ4, 3 Zstandard) and the level. A file stores three more
// in front of them: two version numbers and the element size.
package bitshuffle

import (
	"math"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32008

// Codec says how blocks are compressed. Its values are not the stored numbers.
type Codec int

// The codecs.
const (
	LZ4  Codec = iota
	Zstd       // smaller and slower
	None       // the bit transpose alone, for a later stage to compress
)

// Options are the filter's settings. The zero value chooses LZ4.
type Options struct {
	Codec Codec
	// Level is the Zstandard level, up to 22. Zero means 3, and negative levels
	// are faster. The other codecs ignore it.
	Level int
	// BlockSize is the number of elements that are transposed and compressed
	// together, a multiple of 8. Zero means about 8 KiB of them.
	BlockSize int
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	params := []uint32{codec.Param(o.BlockSize), math.MaxInt32} // an unknown codec stays a value that is refused
	if uint(o.Codec) < uint(len(codecNumbers)) {
		params[1] = codecNumbers[o.Codec]
	}
	if o.Codec == Zstd {
		params = append(params, codec.Param(o.Level))
	}
	return h5filter.Stage{ID: ID, Params: params}
}

var filter = &codec.Codec{
	ID:         uint16(ID),
	Name:       "bitshuffle",
	Encode:     encode,
	Decode:     decode,
	Setup:      setup,
	UserParams: userParams,
	Parse:      parse,
	Format:     format,
	Input:      codec.WholeElements,
	Usage:      "codec=lz4|zstd|none (default lz4), level=..22 (zstd only, default 3), block=ELEMENTS (default 8 KiB of them)",
}

func init() { registry.Builtin(filter) }
