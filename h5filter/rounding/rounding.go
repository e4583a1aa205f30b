// Package rounding is three HDF5 filters that round floats: BitGroom (id 32022),
// Granular BitRound (32023) and BitRound (32032). Importing it registers them.
//
// They are here so that files which use them can be read, added to and repacked.
// For new files use h5io.KeepBits. It rounds as BitRound does, but leaves no
// filter in the file, so every HDF5 program can read the result.
//
// A chunk is the rounded values themselves, so decoding changes nothing. Zero,
// NaN, the infinities and the fill value are not rounded. The filters take
// little-endian float32 and float64, and must be the first stage. A spec for
// [h5filter.Parse] names them "bitgroom,digits=3", "granularbitround,digits=3"
// and "bitround,bits=9", which are the defaults.
//
// The format is that of the HDF Group's plugins. A user gives one parameter: the
// decimal digits to keep, or for BitRound the bits of mantissa.
// After it are stored the element's size, 1 if a fill value was set, and that
// value's bits, low half first.
package rounding

import (
	"encoding/binary"
	"fmt"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bitround"
	"github.com/h5filter/h5go/internal/registry"
)

// The filters' registered ids.
const (
	BitGroomID         h5filter.ID = 32022
	GranularBitRoundID h5filter.ID = 32023
	BitRoundID         h5filter.ID = 32032
)

// The positions of the stored parameters, and their number.
const (
	cdKeep = iota
	cdElemSize
	cdHasFill
	cdFillLow
	cdFillHigh
	cdCount
)

// A measure is what a filter's first parameter counts.
type measure struct {
	key  string
	def  int
	most int // all that a float64 has
}

var (
	digits = measure{key: "digits", def: 3, most: 15}
	bits   = measure{key: "bits", def: 9, most: 52}
)

// A method is one of the filters.
type method struct {
	measure
	round func(data []byte, elemSize int, bigEndian bool, keep int, fill []byte)
}

func init() {
	register(BitGroomID, "bitgroom", method{digits, bitround.Groom})
	register(GranularBitRoundID, "granularbitround", method{digits, bitround.Granular})
	register(BitRoundID, "bitround", method{bits, bitround.Round})
}

func register(id h5filter.ID, name string, m method) {
	registry.Builtin(&codec.Codec{
		ID:         uint16(id),
		Name:       name,
		Encode:     m.encode,
		Decode:     decode,
		Setup:      m.setup,
		Input:      codec.Values,
		Lossy:      func([]uint32) bool { return true },
		UserParams: userParams,
		Parse:      m.parse,
		Format:     m.format,
		Usage:      fmt.Sprintf("%s=1..%d (default %d); lossy", m.key, m.most, m.def),
	})
}

func userParams(params []uint32, _ bool) []uint32 { return params[:min(len(params), cdKeep+1)] }

// keep returns the first parameter, or the default where that is absent or 0.
func (m measure) keep(params []uint32) (int, error) {
	keep := m.def
	if len(params) > cdKeep && params[cdKeep] != 0 {
		keep = int(int32(params[cdKeep]))
	}
	if keep < 1 {
		return 0, fmt.Errorf("the number of %s is %d, not from 1 to %d", m.key, keep, m.most)
	}
	return keep, nil
}

func (m measure) parse(options map[string]string) ([]uint32, error) {
	given := codec.ReadOptions(options)
	keep := given.Int(m.key, m.def, 1, m.most)
	return []uint32{uint32(keep)}, given.Err()
}

func (m measure) format(params []uint32) string {
	if len(params) == 0 {
		return ""
	}
	return fmt.Sprintf("%s=%d", m.key, params[cdKeep])
}

// setup refuses big-endian floats because the parameters cannot record them.
func (m measure) setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	keep, err := m.keep(params)
	if err != nil {
		return nil, err
	}
	t := ds.Type
	if t.Class != codec.Float || t.BigEndian || t.Size != 4 && t.Size != 8 {
		return nil, codec.Unsupportedf("it takes little-endian float32 and float64, not %v", t)
	}

	stored := make([]uint32, cdCount)
	stored[cdKeep] = uint32(keep)
	stored[cdElemSize] = uint32(t.Size)
	if ds.FillSet {
		var fill [8]byte
		copy(fill[:], ds.Fill)
		stored[cdHasFill] = 1
		stored[cdFillLow] = binary.LittleEndian.Uint32(fill[:])
		stored[cdFillHigh] = binary.LittleEndian.Uint32(fill[4:])
	}
	return stored, nil
}

func (m method) encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	keep, err := m.keep(params)
	if err != nil {
		return nil, err
	}
	var stored [cdCount]uint32
	copy(stored[:], params)
	size := int(stored[cdElemSize])
	if size != 4 && size != 8 {
		return nil, codec.Unsupportedf("it takes floats of 4 or 8 bytes, not of %d", size)
	}

	var fill []byte
	if stored[cdHasFill] != 0 {
		fill = binary.LittleEndian.AppendUint32(fill, stored[cdFillLow])
		fill = binary.LittleEndian.AppendUint32(fill, stored[cdFillHigh])
		fill = fill[:size]
	}
	dst, err := out.Get(len(src))
	if err != nil {
		return nil, err
	}
	copy(dst, src)
	m.round(dst, size, false, keep, fill)
	return dst, nil
}

func decode(_ codec.Output, src []byte, _ []uint32) ([]byte, error) { return src, nil }
