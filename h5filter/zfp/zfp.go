// Package zfp is HDF5's ZFP filter, id 32013. Importing it registers the filter.
//
// ZFP compresses smooth arrays of numbers, such as a simulation's output, and
// can trade accuracy for size. A spec for [h5filter.Parse] names it "zfp", which
// loses nothing, or gives one lossy mode: "zfp,accuracy=0.01", "zfp,rate=8",
// "zfp,precision=20", or any of the expert's minbits, maxbits, maxprec and minexp.
//
// It takes little-endian floats and integers of 4 or 8 bytes, in chunks with at
// most four sides longer than 1, and it must be the first stage. It works on
// blocks of 4 values a side, so chunk sides should be multiples of 4.
//
// In the lossy modes:
//
//   - A chunk that holds NaN or an infinity is refused. An optional stage leaves
//     it unfiltered, and so exact.
//   - The values of a block share one exponent. A huge value, such as netCDF's
//     fill value of 9.97e36, turns the rest of its block into zeros or noise,
//     whatever the accuracy. The fill value also pads chunks at a dataset's edge.
//   - Writing part of a chunk codes all of it again, which adds to the error.
//   - Integers are coded as signed, and should be below 2^30, or 2^62, in
//     magnitude. An error can carry a value past the end of its type's range.
//
// The format is that of H5Z-ZFP and hdf5plugin, and so are the bytes. A user
// gives six parameters: the mode (1 rate, 2 precision, 3 accuracy, 4 expert, 5
// reversible), a zero, and the mode's values. A rate or an accuracy is a float64,
// low half first. No parameters at all mean the C library's defaults, which are
// lossy. What is stored is a version and zfp's header, which has the type, the
// chunk's shape and the mode. A chunk is a zfp stream without that header.
package zfp

import (
	"cmp"
	"errors"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zfpstream"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is the filter's registered id.
const ID h5filter.ID = 32013

// Options choose the filter's mode. Set at most one field. The zero value is the
// reversible mode, which loses nothing.
type Options struct {
	// Accuracy is the largest absolute error of a float. It has no effect on
	// integers, which then lose only their last few bits.
	Accuracy float64
	// Rate is the number of stored bits for each value, which fixes a chunk's size.
	Rate float64
	// Precision is the number of bit planes to keep, from 1 to 64. It bounds the
	// error relative to the largest value of a block.
	Precision int
	// Expert combines the three limits.
	Expert Expert
}

// Expert has the numbers that all modes come down to. The coding of a block
// stops at the first limit that it meets.
type Expert struct {
	// MinBits and MaxBits bound the stored length of a block, up to 32768. Zero
	// means no bound.
	MinBits, MaxBits int
	// MaxPrecision is the most bit planes, from 1 to 64. Zero means 64.
	MaxPrecision int
	// MinExponent makes 2^MinExponent the accuracy. Zero means an accuracy of 1,
	// and -1074 sets no limit. Anything lower selects the reversible coder.
	MinExponent int
}

// Stage returns the filter as a mandatory stage. Bad options are refused when
// the dataset is created.
func (o Options) Stage() h5filter.Stage {
	var chosen [][]uint32
	if o.Accuracy != 0 {
		chosen = append(chosen, floatParams(modeAccuracy, o.Accuracy))
	}
	if o.Rate != 0 {
		chosen = append(chosen, floatParams(modeRate, o.Rate))
	}
	if o.Precision != 0 {
		chosen = append(chosen, userParams(modePrecision, o.Precision))
	}
	if o.Expert != (Expert{}) {
		chosen = append(chosen, expertParams(o.Expert.mode()))
	}
	switch len(chosen) {
	case 0:
		return h5filter.Stage{ID: ID, Params: userParams(modeReversible)}
	case 1:
		return h5filter.Stage{ID: ID, Params: chosen[0]}
	}
	return h5filter.Stage{ID: ID, Params: userParams(modeAmbiguous)}
}

func (e Expert) mode() zfpstream.Mode {
	return zfpstream.Mode{
		MinBits:      cmp.Or(e.MinBits, zfpstream.Unlimited.MinBits),
		MaxBits:      cmp.Or(e.MaxBits, max(e.MinBits, zfpstream.Unlimited.MaxBits)),
		MaxPrecision: cmp.Or(e.MaxPrecision, zfpstream.Unlimited.MaxPrecision),
		MinExponent:  e.MinExponent,
	}
}

func init() {
	registry.Builtin(&codec.Codec{
		ID:         uint16(ID),
		Name:       "zfp",
		Encode:     encode,
		Decode:     decode,
		Setup:      setup,
		Input:      codec.Values,
		Lossy:      lossy,
		UserParams: func(params []uint32, _ bool) []uint32 { return asUserParams(params) },
		Parse:      parse,
		Format:     format,
		Usage:      "lossless, or one of accuracy=ERROR, rate=BITS, precision=1..64, or minbits, maxbits, maxprec and minexp",
	})
}

// setup gets stored parameters when a dataset is copied. Unlike the C filter, it
// builds their header anew if the type or the shape has changed.
func setup(ds codec.Dataset, params []uint32) ([]uint32, error) {
	array, err := arrayOf(ds)
	if err != nil {
		return nil, err
	}
	if isStored(params) {
		old, err := readHeader(params)
		if err != nil {
			return nil, err
		}
		if old.Array == array {
			return params, nil
		}
	}
	mode, err := modeOf(asUserParams(params), array)
	if err != nil {
		return nil, err
	}
	header := zfpstream.Header{Array: array, Mode: mode}
	if err := header.Check(); err != nil {
		return nil, err
	}
	return storedParams(header), nil
}

// arrayOf describes a dataset's chunks, without their sides of 1.
func arrayOf(ds codec.Dataset) (zfpstream.Array, error) {
	var array zfpstream.Array
	switch t := ds.Type; {
	case t.Class == codec.Integer && t.Size == 4:
		array.Type = zfpstream.Int32
	case t.Class == codec.Integer && t.Size == 8:
		array.Type = zfpstream.Int64
	case t.Class == codec.Float && t.Size == 4:
		array.Type = zfpstream.Float32
	case t.Class == codec.Float && t.Size == 8:
		array.Type = zfpstream.Float64
	default:
		return array, codec.Unsupportedf("it takes floats and integers of 4 or 8 bytes, not %v", t)
	}
	if ds.Type.BigEndian {
		return array, codec.Unsupportedf("it takes no big-endian type, such as %v", ds.Type)
	}

	for _, side := range slices.Backward(ds.Chunk) {
		if side == 1 {
			continue
		}
		if array.Rank == zfpstream.MaxRank {
			return array, codec.Unsupportedf("it takes chunks with at most %d sides longer than 1, not %v", zfpstream.MaxRank, ds.Chunk)
		}
		array.Sides[array.Rank] = side
		array.Rank++
	}
	if array.Rank == 0 {
		array.Sides[0] = 1
		array.Rank = 1
	}
	return array, nil
}

func lossy(params []uint32) bool {
	// Only a rate depends on the array, and every rate is lossy.
	mode, err := modeOf(asUserParams(params), zfpstream.Array{Rank: 1})
	return err != nil || !mode.Lossless()
}

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	header, err := readHeader(params)
	if err != nil {
		return nil, err
	}
	if uint64(len(src)) != header.Bytes() {
		return nil, codec.Unsupportedf("it got %d bytes, and the dataset's chunks have %d", len(src), header.Bytes())
	}
	chunk, err := zfpstream.Encode(out, src, header)
	if errors.Is(err, zfpstream.ErrNotFinite) {
		return nil, codec.Unsupportedf("%w: %w, in the data or as the fill value; the reversible mode can", codec.ErrDecline, err)
	}
	return chunk, err
}

func decode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	header, err := readHeader(params)
	if err != nil {
		return nil, err
	}
	return zfpstream.Decode(out, src, header)
}
