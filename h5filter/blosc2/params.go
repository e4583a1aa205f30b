package blosc2

import (
	"fmt"
	"math"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
)

// The positions of the parameters, apart from the settings that Blosc has too.
const (
	paramRevision   = 0
	paramBlock      = 1
	paramTypeSize   = 2
	paramChunkBytes = 3
	paramRank       = bloscchunk.ParamCount
	paramShape      = paramRank + 1
)

const (
	filterRevision = 1

	// The C filters take a shape of these ranks only.
	minShapedRank, maxShapedRank = 2, 8

	// Two more filters can stand in the place of the shuffle.
	delta, truncation = 3, 4
)

// These are indexed by Codec and by Shuffle.
var (
	codecs = []bloscchunk.Codec{
		LZ4:     bloscchunk.LZ4,
		BloscLZ: bloscchunk.BloscLZ,
		LZ4HC:   bloscchunk.LZ4HC,
		Zlib:    bloscchunk.Zlib,
		Zstd:    bloscchunk.Zstd,
	}
	shuffles = []bloscchunk.Shuffle{
		ByteShuffle: bloscchunk.ByteShuffle,
		BitShuffle:  bloscchunk.BitShuffle,
		NoShuffle:   bloscchunk.NoShuffle,
	}
)

// param returns a parameter, or 0 if there are too few.
func param(params []uint32, position int) uint32 {
	if position >= len(params) {
		return 0
	}
	return params[position]
}

// readSettings returns the settings with which to write, or why there are none.
func readSettings(params []uint32) (bloscchunk.Settings, error) {
	s := bloscchunk.ReadSettings(params)
	if s.Shuffle == delta {
		s.Shuffle = bloscchunk.ByteShuffle
	}
	switch {
	case s.Shuffle == truncation:
		return s, codec.Unsupportedf("writing with Blosc2's truncated precision, whose number of bits no parameter holds")
	case s.Codec == bloscchunk.Snappy:
		return s, codec.Unsupportedf("the codec Snappy, which Blosc2 does not have")
	case param(params, paramBlock) > math.MaxInt32:
		return s, fmt.Errorf("the block size is not from 0 to %d", math.MaxInt32)
	}
	return s, s.Check()
}

func checkLength(n int) error {
	if most := bloscchunk.Blosc2.MaxLength(); n > most {
		return fmt.Errorf("%w: a chunk of %d bytes, and Blosc2 holds at most %d", codec.ErrTooLarge, n, most)
	}
	return nil
}

// complete returns the seven parameters that a user passes, with defaults for
// those that are left out.
func complete(params []uint32) []uint32 {
	user := bloscchunk.ReadSettings(params).Params()
	user[paramBlock] = param(params, paramBlock)
	return user
}

func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	if _, err := readSettings(params); err != nil {
		return nil, err
	}
	if err := checkLength(ds.ChunkBytes); err != nil {
		return nil, err
	}
	stored := complete(params)
	stored[paramRevision] = filterRevision
	stored[paramTypeSize] = uint32(max(bloscchunk.ElemSizeOf(ds.Type), 1))
	stored[paramChunkBytes] = uint32(ds.ChunkBytes)
	rank := len(ds.Chunk)
	if rank < minShapedRank || rank > maxShapedRank {
		return stored, nil
	}
	stored = append(stored, uint32(rank))
	for _, side := range ds.Chunk {
		stored = append(stored, uint32(side))
	}
	return stored, nil
}

// userParams drops the values that setup adds. The C filter would keep an old
// shape on a dataset of one dimension, and then fail.
func userParams(params []uint32, ofDataset bool) []uint32 {
	user := complete(params)
	if !ofDataset && len(params) < len(user) {
		return slices.Clip(user[:len(params)])
	}
	return user
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	params := bloscchunk.ParseSettings(given, codecs).Params()
	params[paramBlock] = uint32(given.Int("block", 0, 0, math.MaxInt32))
	return params, given.Err()
}

func format(params []uint32) string {
	settings := bloscchunk.ReadSettings(params)
	if settings.Check() != nil {
		return ""
	}
	if block := param(params, paramBlock); block != 0 {
		return fmt.Sprintf("%v,block=%d", settings, block)
	}
	return settings.String()
}
