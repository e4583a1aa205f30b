// Package bzip2 is HDF5's bzip2 filter, id 307. Importing it registers the filter.
//
// bzip2 is slow in both directions, and is here for the files that use it. A
// spec for [h5filter.Parse] names it "bzip2", with the option level:
// "bzip2,level=5".
//
// The format is that of PyTables, netCDF and the HDF Group's plugin: a chunk is
// one bzip2 stream, and bytes after it are ignored. The one parameter,
// cd_values[0], is the level; none means 9.
package bzip2

import (
	"cmp"
	"fmt"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 307

const (
	minLevel     = 1
	maxLevel     = 9
	defaultLevel = 9
)

// Options are the filter's settings.
type Options struct {
	// Level is the size of bzip2's blocks in units of 100 kB, from 1 to 9.
	// Zero means 9.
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
		Name:   "bzip2",
		Encode: encode,
		Decode: decode,
		Setup:  setup,
		Parse:  parse,
		Format: format,
		Usage:  "level=1..9 (default 9)",
	})
}

// levelOf returns the level that params ask for.
func levelOf(params []uint32) (int, error) {
	if len(params) == 0 {
		return defaultLevel, nil
	}
	level := int(int32(params[0]))
	if level < minLevel || level > maxLevel {
		return 0, fmt.Errorf("the level is %d, not from %d to %d", level, minLevel, maxLevel)
	}
	return level, nil
}

func setup(_ codec.Dataset, params []uint32) ([]uint32, error) {
	if _, err := levelOf(params); err != nil {
		return nil, err
	}
	return params, nil
}

func parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	o := Options{Level: given.Int("level", defaultLevel, minLevel, maxLevel)}
	return o.Stage().Params, given.Err()
}

func format(params []uint32) string {
	if len(params) == 0 {
		return ""
	}
	return fmt.Sprintf("level=%d", params[0])
}
