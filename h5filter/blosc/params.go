package blosc

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
)

// The positions of the parameters that setup fills in. The user's settings follow.
const (
	paramRevision = iota
	paramVersion
	paramElemSize
	paramChunkBytes
)

const filterRevision = 2

// These are indexed by Codec and by Shuffle.
var (
	codecs = []bloscchunk.Codec{
		LZ4:     bloscchunk.LZ4,
		BloscLZ: bloscchunk.BloscLZ,
		LZ4HC:   bloscchunk.LZ4HC,
		Snappy:  bloscchunk.Snappy,
		Zlib:    bloscchunk.Zlib,
		Zstd:    bloscchunk.Zstd,
	}
	shuffles = []bloscchunk.Shuffle{
		ByteShuffle: bloscchunk.ByteShuffle,
		BitShuffle:  bloscchunk.BitShuffle,
		NoShuffle:   bloscchunk.NoShuffle,
	}
)

func checkLength(n int) error {
	if most := bloscchunk.Blosc1.MaxLength(); n > most {
		return fmt.Errorf("%w: a chunk of %d bytes, and Blosc holds at most %d", codec.ErrTooLarge, n, most)
	}
	return nil
}

// complete returns params with the first four cleared, and with defaults for the
// settings that are left out.
func complete(params []uint32) []uint32 {
	whole := bloscchunk.ReadSettings(params).Params()
	return append(whole, params[min(len(whole), len(params)):]...)
}

// setup stores all seven parameters, since the C filters disagree on defaults.
func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	if err := bloscchunk.ReadSettings(params).Check(); err != nil {
		return nil, err
	}
	if err := checkLength(ds.ChunkBytes); err != nil {
		return nil, err
	}
	stored := complete(params)
	stored[paramRevision] = filterRevision
	stored[paramVersion] = bloscchunk.Version1
	stored[paramElemSize] = uint32(bloscchunk.HeaderElemSize(bloscchunk.ElemSizeOf(ds.Type)))
	stored[paramChunkBytes] = uint32(ds.ChunkBytes)
	return stored, nil
}

// userParams clears the values that setup adds. PyTables leaves out the codec
// when it is BloscLZ, so a dataset's short list is completed with the defaults.
func userParams(params []uint32, ofDataset bool) []uint32 {
	if ofDataset {
		return complete(params)
	}
	user := slices.Clone(params)
	clear(user[:min(len(user), bloscchunk.ParamLevel)])
	return user
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	settings := bloscchunk.ParseSettings(given, codecs)
	return settings.Params(), given.Err()
}

func format(params []uint32) string {
	settings := bloscchunk.ReadSettings(params)
	if settings.Check() != nil {
		return ""
	}
	return settings.String()
}
