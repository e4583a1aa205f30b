// Package lz4 is HDF5's LZ4 filter, id 32004. Importing it registers the filter.
//
// LZ4 is among the fastest filters in both directions. On numbers it works best
// after [h5filter.Shuffle]. A spec for [h5filter.Parse] names it "lz4", with the
// option block, in bytes: "shuffle|lz4" or "lz4,block=65536".
//
// The format is that of the HDF Group's plugin, hdf5plugin and Dectris
// detectors, and is not the LZ4 frame format. The one parameter, cd_values[0],
// is the block size; 0 or none means 1 GiB. A chunk holds its decoded length
// (64 bits), its block size (32 bits), and then each block after its stored
// length (32 bits), all big-endian. A block that would not shrink is stored raw.
// The format takes chunks of less than 2 GiB, so a dataset with larger ones is refused.
//
// A chunk that is an LZ4 frame, as old releases of JLD2 wrote under this id, is read too.
package lz4

import (
	"fmt"
	"math"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32004

const (
	defaultBlock = 1 << 30
	// maxBlock is the longest input that the C library takes as one block.
	maxBlock = 0x7e000000
)

// Options are the filter's settings.
type Options struct {
	// BlockSize is the number of bytes that are compressed together, up to
	// 2,113,929,216. Zero means 1 GiB, which makes a chunk one block.
	BlockSize int
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	block := uint32(o.BlockSize)
	if int(block) != o.BlockSize {
		block = math.MaxUint32
	}
	return h5filter.Stage{ID: ID, Params: []uint32{block}}
}

func init() {
	registry.Builtin(&codec.Codec{
		ID:     uint16(ID),
		Name:   "lz4",
		Encode: encode,
		Decode: decode,
		Setup:  setup,
		Parse:  parse,
		Format: format,
		Usage:  "block=BYTES (default 0: one block per chunk)",
	})
}

// blockSize returns the block size that params ask for.
func blockSize(params []uint32) (int, error) {
	switch {
	case len(params) == 0 || params[0] == 0:
		return defaultBlock, nil
	case params[0] > maxBlock:
		return 0, fmt.Errorf("the block size is not from 0 to %d bytes", maxBlock)
	}
	return int(params[0]), nil
}

// checkLength refuses a chunk that the C filter cannot take.
func checkLength(n int) error {
	if n > math.MaxInt32 {
		return fmt.Errorf("%w: %d bytes, and an LZ4 chunk holds less than 2 GiB", codec.ErrTooLarge, n)
	}
	return nil
}

func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	_, err := blockSize(params)
	if err != nil {
		return nil, err
	}
	return params, checkLength(ds.ChunkBytes)
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	o := Options{BlockSize: given.Int("block", 0, 0, maxBlock)}
	return o.Stage().Params, given.Err()
}

func format(params []uint32) string {
	if len(params) == 0 || params[0] == 0 {
		return ""
	}
	return fmt.Sprintf("block=%d", params[0])
}
