// Package vbz is Oxford Nanopore's VBZ filter, id 32020. Importing it registers
// the filter.
//
// VBZ compresses the raw signal in FAST5 files, and suits any little-endian
// integers of up to 4 bytes that change in small steps. It needs no shuffle. A
// spec for [h5filter.Parse] names it "vbz", with the options level, size, delta
// and version: "vbz,level=3".
//
// The format is that of Nanopore's plugin. The parameters are the version, the
// integers' size, whether differences are stored, and the zstd level. A size of 0
// leaves out the packing, and a level of 0 leaves out zstd. A chunk holds its
// decoded length (32 bits, little-endian), and then a Zstandard frame of the
// integers packed with StreamVByte. Version 1 differs only for integers of one
// byte, which it packs by the nibble.
//
// The size may also be given as -1, which Nanopore's plugin does not take. It is
// replaced when the dataset is created, by the size that fits its type.
package vbz

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/streamvbyte"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32020

// The positions of the parameters.
const (
	cdVersion = iota
	cdSize
	cdDelta
	cdLevel
)

const (
	noPacking = 0
	sizeToFit = -1

	noZstd       = 0
	defaultLevel = 1
	minLevel     = -131072
	maxLevel     = 22
)

// Options are the filter's settings. On 16-bit integers the zero value gives
// those of Nanopore's own files.
type Options struct {
	// Level is the zstd level, from 1 to 22, or negative for more speed. Zero means 1.
	Level int
	// NoDelta stores the integers themselves, and not their differences. That suits
	// small counts that do not depend on their neighbors.
	NoDelta bool
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	s := settings{size: sizeToFit, delta: !o.NoDelta, level: cmp.Or(o.Level, defaultLevel)}
	return h5filter.Stage{ID: ID, Params: s.params()}
}

func init() {
	registry.Builtin(&codec.Codec{
		ID:     uint16(ID),
		Name:   "vbz",
		Encode: encode,
		Decode: decode,
		Setup:  setup,
		Input:  codec.WholeElements,
		Parse:  parse,
		Format: format,
		Usage:  "level=1..22, or 0 for no zstd (default 1), size=auto|1|2|4|0, delta=true|false, version=0|1",
	})
}

// settings are the parameters, by name.
type settings struct {
	version, size, level int
	delta                bool
}

var defaults = settings{size: sizeToFit, delta: true, level: defaultLevel}

// settingsOf reads parameters, with the defaults for those that are absent.
func settingsOf(params []uint32) settings {
	param := func(i, def int) int {
		if i < len(params) {
			return int(int32(params[i]))
		}
		return def
	}
	return settings{
		version: param(cdVersion, defaults.version),
		size:    param(cdSize, defaults.size),
		delta:   param(cdDelta, 1) != 0,
		level:   param(cdLevel, defaults.level),
	}
}

func (s settings) params() []uint32 {
	params := []uint32{cdVersion: uint32(s.version), cdSize: uint32(s.size), cdDelta: 0, cdLevel: codec.Param(s.level)}
	if s.delta {
		params[cdDelta] = 1
	}
	return params
}

// check reports settings that no chunk can be coded with.
func (s settings) check() error {
	switch {
	case s.version != 0 && s.version != 1:
		return codec.Unsupportedf("the version is %d, not 0 or 1", s.version)
	case s.size != noPacking && s.size != 1 && s.size != 2 && s.size != 4:
		return codec.Unsupportedf("the integers' size is %d, not 1, 2, 4 or 0", s.size)
	}
	return nil
}

// checkLength reports a length that is not a whole number of integers.
func (s settings) checkLength(n int) error {
	if s.size != noPacking && n%s.size != 0 {
		return fmt.Errorf("%d bytes are not a whole number of %d-byte integers", n, s.size)
	}
	return nil
}

func (s settings) packing() streamvbyte.Format {
	return streamvbyte.Format{Size: s.size, Delta: s.delta, Nibbles: s.version == 1 && s.size == 1}
}

func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	s := settingsOf(params)
	if s.size == sizeToFit {
		s.size = fittingSize(ds.Type)
	}
	if err := cmp.Or(s.check(), s.checkLength(ds.ChunkBytes)); err != nil {
		return nil, err
	}
	if s.level < minLevel || s.level > maxLevel {
		return nil, fmt.Errorf("the level is %d, not from %d to %d", s.level, minLevel, maxLevel)
	}
	return s.params(), nil
}

// fittingSize returns the largest size of integer that divides a type's elements.
func fittingSize(t codec.Type) int {
	switch {
	case t.Class == codec.Array && t.Elem != nil:
		return fittingSize(*t.Elem)
	case t.Size%4 == 0:
		return 4
	case t.Size%2 == 0:
		return 2
	}
	return 1
}

func parse(options map[string]string) ([]uint32, error) {
	sizes := []int{sizeToFit, 1, 2, 4, noPacking}
	given := codec.ReadOptions(options)
	s := settings{
		level:   given.Int("level", defaults.level, minLevel, maxLevel),
		size:    sizes[given.Choice("size", 0, "auto", "1", "2", "4", "0")],
		delta:   given.Choice("delta", 0, "true", "false") == 0,
		version: given.Int("version", defaults.version, 0, 1),
	}
	return s.params(), given.Err()
}

// format names the settings that are not the defaults.
func format(params []uint32) string {
	s := settingsOf(params)
	var options []string
	if s.level != defaults.level {
		options = append(options, fmt.Sprintf("level=%d", s.level))
	}
	if s.size != defaults.size {
		options = append(options, fmt.Sprintf("size=%d", s.size))
	}
	if !s.delta {
		options = append(options, "delta=false")
	}
	if s.version != defaults.version {
		options = append(options, fmt.Sprintf("version=%d", s.version))
	}
	return strings.Join(options, ",")
}
