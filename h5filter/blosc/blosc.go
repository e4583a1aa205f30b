// Package blosc is HDF5's Blosc filter, id 32001. Importing it registers the filter.
//
// Blosc cuts a chunk into blocks that fit the processor's cache, and shuffles and
// compresses each with one of six codecs, so it needs no shuffle stage before it.
// A spec for [h5filter.Parse] names it "blosc", with the options codec (lz4,
// blosclz, lz4hc, snappy, zlib or zstd), level (0 to 9, where 0 only stores) and
// shuffle (byte, bit or none): "blosc" or "blosc,codec=zstd,level=3,shuffle=bit".
//
// Package h5io spreads the blocks of a large chunk over its idle workers, and for
// a small region it decodes only the blocks that the region needs.
//
// The format is that of c-blosc 1, as written by PyTables, hdf5plugin and netCDF.
// Blosc2 is another filter. There are seven parameters. The first four are set
// when a dataset is created: two version numbers, the element size and the chunk
// size. Then come the level, the shuffle (0 none, 1 byte, 2 bit) and the codec
// (0 BloscLZ, 1 LZ4, 2 LZ4HC, 3 Snappy, 4 zlib, 5 Zstandard). Reading needs none
// of them. A chunk that would not shrink is stored whole after a 16-byte header.
package blosc

import (
	"cmp"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32001

// Codec says how blocks are compressed. Its values are not the stored numbers.
type Codec int

// The codecs.
const (
	LZ4     Codec = iota
	BloscLZ       // the one that every build of the C library has
	LZ4HC         // smaller than LZ4 and slower to write, as fast to read
	Snappy        // missing from some builds of the C library
	Zlib
	Zstd // usually the smallest
)

// Shuffle says how a block is regrouped before it is compressed. Its values are
// not the stored numbers.
type Shuffle int

// The shuffles.
const (
	ByteShuffle Shuffle = iota
	BitShuffle
	NoShuffle
)

// Options are the filter's settings. The zero value chooses LZ4 at level 5
// after a byte shuffle.
type Options struct {
	Codec Codec
	// Level runs from 1, the fastest, to 9, the smallest. Zero means 5.
	Level   int
	Shuffle Shuffle
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	settings := bloscchunk.Settings{
		Level:   codec.Param(cmp.Or(o.Level, bloscchunk.DefaultLevel)),
		Shuffle: bloscchunk.Lookup(shuffles, int(o.Shuffle)),
		Codec:   bloscchunk.Lookup(codecs, int(o.Codec)),
	}
	return h5filter.Stage{ID: ID, Params: settings.Params()}
}

var filter = &codec.Codec{
	ID:         uint16(ID),
	Name:       "blosc",
	Encode:     encode,
	Decode:     decode,
	Setup:      setup,
	UserParams: userParams,
	Parse:      parse,
	Format:     format,
	Usage:      "codec=lz4|blosclz|lz4hc|snappy|zlib|zstd (default lz4), level=0..9 (default 5), shuffle=byte|bit|none (default byte)",
}

func init() { registry.Builtin(filter) }
