// Package zstd is HDF5's Zstandard filter, id 32015. Importing it registers the filter.
//
// Zstandard compresses about as well as deflate at many times its speed, and is
// a good first choice. Numbers compress best after the shuffle filter. A spec for
// [h5filter.Parse] names it "zstd", with the option level: "shuffle|zstd,level=5".
//
// The format is that of hdf5plugin, netCDF and the HDF Group's plugin: a chunk is
// one Zstandard frame (RFC 8878) that records its content size. Frames without
// that size, frames with a checksum and several frames in a row are read too.
// The one parameter, cd_values[0], is the level as a signed number.
//
// Chunks are written by the reference library, libzstd, which is compiled into
// the program from github.com/DataDog/zstd. They are read by Go code.
package zstd

import (
	"cmp"
	"fmt"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zstdframe"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32015

const (
	minLevel     = -131072
	maxLevel     = 22
	defaultLevel = 3
)

// Options are the filter's settings.
type Options struct {
	// Level is libzstd's. From 1 to 22, a higher one is slower and as a rule
	// gives smaller chunks; those above 19 can take hundreds of megabytes for
	// each worker. Negative levels, down to -131072, give up more and more
	// compression for speed. Zero means 3.
	Level int
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	return h5filter.Stage{ID: ID, Params: []uint32{codec.Param(cmp.Or(o.Level, defaultLevel))}}
}

func init() {
	registry.Builtin(&codec.Codec{
		ID:     uint16(ID),
		Name:   "zstd",
		Encode: encode,
		Decode: decode,
		Setup:  setup,
		Parse:  parse,
		Format: format,
		Usage:  "level=1..22, or negative for more speed (default 3)",
	})
}

func levelOf(params []uint32) int {
	if len(params) == 0 {
		return defaultLevel
	}
	return int(int32(params[0]))
}

// encode takes any level, as the C filter does, so that it can add chunks to any file.
func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	dst, err := out.Get(zstdframe.Bound(len(src)))
	if err != nil {
		return nil, err
	}
	return dst[:zstdframe.Compress(dst, src, levelOf(params))], nil
}

func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	return zstdframe.Decode(out, src)
}

// setup stores exactly one value, since netCDF's plugin reads no other count.
func setup(_ codec.Dataset, params []uint32) ([]uint32, error) {
	level := levelOf(params)
	if level < minLevel || level > maxLevel {
		return nil, fmt.Errorf("the level is %d, not from %d to %d", level, minLevel, maxLevel)
	}
	return []uint32{uint32(level)}, nil
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	o := Options{Level: given.Int("level", defaultLevel, minLevel, maxLevel)}
	return o.Stage().Params, given.Err()
}

func format(params []uint32) string {
	return fmt.Sprintf("level=%d", levelOf(params))
}
