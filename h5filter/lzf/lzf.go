// Package lzf is HDF5's LZF filter, id 32000. Importing it registers the filter.
//
// Every installation of h5py reads LZF, with no plugin. On numbers it works best
// after [h5filter.Shuffle]. A spec for [h5filter.Parse] names it "lzf", and it
// has no options.
//
// The format is that of h5py's filter: a chunk is a bare LZF stream. The user
// gives no parameters. Those stored are the filter's revision, LZF's version and
// the chunk's size in bytes. Where h5py's filter declines a chunk that does not
// shrink, this one stores it, about 3% longer, so the stage can be mandatory.
package lzf

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/lz77"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32000

// The positions of the stored parameters, and their number.
const (
	cdRevision = iota
	cdVersion
	cdChunkBytes
	cdCount
)

// What h5py stores at cdRevision and cdVersion.
const (
	revision = 4
	version  = 0x0105
)

// Options are the filter's settings. LZF has none.
type Options struct{}

// Stage returns the filter as a mandatory stage.
func (Options) Stage() h5filter.Stage { return h5filter.Stage{ID: ID} }

func init() {
	registry.Builtin(&codec.Codec{
		ID:     uint16(ID),
		Name:   "lzf",
		Encode: encode,
		Decode: decode,
		Setup:  setup,
		Parse:  parse,
		Format: func([]uint32) string { return "" },
		Usage:  "no options",

		// Setup makes all the stored parameters.
		UserParams: func([]uint32, bool) []uint32 { return nil },
	})
}

func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	stored := make([]uint32, max(len(params), cdCount))
	copy(stored, params)
	stored[cdRevision] = cmp.Or(stored[cdRevision], revision)
	stored[cdVersion] = cmp.Or(stored[cdVersion], version)
	stored[cdChunkBytes] = uint32(ds.ChunkBytes)
	if ds.ChunkBytes > math.MaxUint32 {
		stored[cdChunkBytes] = 0 // unknown
	}
	return stored, nil
}

func parse(options map[string]string) ([]uint32, error) {
	return nil, codec.ReadOptions(options).Err()
}

func encode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	return lz77.EncodeLZF(out, src)
}

// decode first tries the length that the chunk should have, since a stream does
// not record its own. If that is too little, it measures the stream.
func decode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	if len(src) == 0 {
		return nil, codec.Corruptf("the chunk is empty")
	}
	guess := out.Expected()
	if guess == 0 && len(params) > cdChunkBytes {
		guess = int(params[cdChunkBytes])
	}
	if guess > 0 && guess <= min(out.Limit(), lz77.MaxRatioLZF*len(src)) {
		dst, err := decodeInto(out, src, uint64(guess))
		if !errors.Is(err, io.ErrShortBuffer) {
			return dst, err
		}
	}
	size, err := lz77.DecodedLenLZF(src)
	if err != nil {
		return nil, err
	}
	src, size = withoutPadding(src, size, uint64(out.Expected()))
	return decodeInto(out, src, size)
}

// withoutPadding takes zeros off the end of a stream of the given decoded size, if
// that leaves the expected size. Each pair of them reads as a literal, which libhdf5
// before version 2 drops, so h5py gives the data of such a chunk.
func withoutPadding(src []byte, size, expected uint64) ([]byte, uint64) {
	zeros := len(src) - len(bytes.TrimRight(src, "\x00"))
	if expected == 0 || size <= expected || size-expected > uint64(zeros/2) {
		return src, size
	}
	stream := src[:len(src)-2*int(size-expected)]
	left, err := lz77.DecodedLenLZF(stream)
	if err != nil || left != expected {
		return src, size
	}
	return stream, expected
}

func decodeInto(out codec.Output, src []byte, size uint64) ([]byte, error) {
	dst, err := codec.Claimed(out, size)
	if err != nil {
		return nil, err
	}
	n, err := lz77.DecompressLZF(dst, src)
	if err != nil {
		return nil, err
	}
	return dst[:n], nil
}
