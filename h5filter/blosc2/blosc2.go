// Package blosc2 is HDF5's Blosc2 filter, id 32026. Importing it registers the filter.
//
// Blosc2 cuts a chunk into blocks that fit the processor's cache, and shuffles and
// compresses each with one of five codecs. Put no stage before it: it needs no
// shuffle, and the readers that open its chunks without libhdf5 would not undo one.
// A spec for [h5filter.Parse] names it "blosc2", with the options codec (lz4,
// blosclz, lz4hc, zlib or zstd), level (0 to 9, where 0 only stores), shuffle
// (byte, bit or none) and block (in bytes): "blosc2" or
// "blosc2,codec=zstd,level=5,shuffle=bit".
//
// Package h5io spreads the blocks of a large chunk over its idle workers, and for
// a small region it decodes only the blocks that the region needs.
//
// # What it reads and writes
//
// The format is that of hdf5plugin and PyTables. Each chunk is one Blosc2 frame.
// With 2 to 8 dimensions the frame records its shape ("b2nd"), which lets PyTables
// decode only the blocks that a slice needs. Both programs read what we write.
// A chunk that would not shrink is stored whole, in a frame of 200 to 400 bytes.
//
// The package reads all that those two write. Of what only the Blosc2 library
// itself writes, it reads frames of several inner chunks, chunks of one repeated
// value, and chains of the filters shuffle, bit shuffle, delta, byte delta and
// truncation. It refuses the rest by name, with [h5filter.ErrUnsupported]: codec
// plugins such as ZFP and JPEG 2000, the filters NDCELL and NDMEAN, dictionaries,
// and the blocks and chunks of variable length that c-blosc2 3 added.
//
// PyTables misreads slices of a chunk that uses the delta filter. So where the
// parameters ask for delta, new chunks get the byte shuffle in its place. Each
// chunk names its own filters, so every reader copes.
//
// # Parameters
//
// A user passes seven: 0, the block size (0 chooses one), 0, 0, the level, the
// shuffle (0 none, 1 byte, 2 bit, 3 delta) and the codec (0 BloscLZ, 1 LZ4,
// 2 LZ4HC, 4 zlib, 5 Zstandard). When a dataset is created, the three zeros become
// a version number, the element size and the chunk size. With 2 to 8 dimensions,
// their number and the chunk's shape are added. Reading needs none of them.
package blosc2

import (
	"cmp"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32026

// Codec says how blocks are compressed. Its values are not the stored numbers.
type Codec int

// The codecs.
const (
	LZ4     Codec = iota
	BloscLZ       // Blosc's own
	LZ4HC         // smaller than LZ4 and slower to write, as fast to read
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
	// BlockSize is about how many bytes are compressed together, and so the least
	// that a reader must decode. Zero chooses a size. Less than 4 KiB counts as that.
	BlockSize int
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	settings := bloscchunk.Settings{
		Level:   codec.Param(cmp.Or(o.Level, bloscchunk.DefaultLevel)),
		Shuffle: bloscchunk.Lookup(shuffles, int(o.Shuffle)),
		Codec:   bloscchunk.Lookup(codecs, int(o.Codec)),
	}
	params := settings.Params()
	params[paramBlock] = codec.Param(o.BlockSize)
	return h5filter.Stage{ID: ID, Params: params}
}

var filter = &codec.Codec{
	ID:         uint16(ID),
	Name:       "blosc2",
	Encode:     encode,
	Decode:     decode,
	Setup:      setup,
	UserParams: userParams,
	Parse:      parse,
	Format:     format,
	Usage: "codec=lz4|blosclz|lz4hc|zlib|zstd (default lz4), level=0..9 (default 5), " +
		"shuffle=byte|bit|none (default byte), block=BYTES (default automatic)",
}

func init() { registry.Builtin(filter) }
