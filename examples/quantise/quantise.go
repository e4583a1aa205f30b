// Package quantise is a complete lossy filter. It moves each float by at most a
// bound that its user chooses, onto a grid whose points end in many zero bits. A
// shuffle and a compressor after it then do far better:
//
//	quantise,bound=0.01|shuffle|zstd
//
// NaN, the infinities and the dataset's fill value stay as they are, and no other
// value becomes the fill value. The grid does not depend on the data, so a value
// that is encoded again does not move again.
//
// Importing the package registers the filter. A user gives the bound, as a float64
// in two parameters. After it a file stores the size of an element, 1 for
// big-endian or else 0, and the fill value as a float64, which is NaN for none.
package quantise

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/h5filter/h5go/h5filter"
)

// ID is from the range for private use, 32768 to 65535.
const ID h5filter.ID = 40010

// Filter takes datasets of float32 or float64.
var Filter = h5filter.Filter{
	ID: ID, Name: "quantise", Setup: setup, Encode: encode, Decode: decode,

	Input: h5filter.Values,
	Lossy: func([]uint32) bool { return true },

	ParseOptions:  parseOptions,
	FormatOptions: formatOptions,
	Usage:         "bound=NUMBER (the largest error; required)",
}

func init() { h5filter.MustRegister(Filter) }

// Stage returns the filter as a stage that moves no value by more than bound.
func Stage(bound float64) h5filter.Stage {
	return h5filter.Stage{ID: ID, Params: h5filter.FloatParams(bound)}
}

// The positions of the parameters.
const (
	paramBound     = 0
	paramSize      = 2
	paramBigEndian = 3
	paramFill      = 4
	paramCount     = 6
)

func boundOf(params []uint32) (float64, error) {
	bound, err := h5filter.ParamFloat(params, paramBound)
	if err != nil {
		return 0, fmt.Errorf("it needs a bound, as in quantise,bound=0.01: %w", err)
	}
	if bound <= 0 || math.IsNaN(bound) || math.IsInf(bound, 0) {
		return 0, fmt.Errorf("the bound is %v, not a positive number", bound)
	}
	return bound, nil
}

// setup keeps the user's bound, and replaces whatever follows it.
func setup(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
	bound, err := boundOf(params)
	if err != nil {
		return nil, err
	}
	t := ds.Type
	if t.Class != h5filter.ClassFloat || t.Size != 4 && t.Size != 8 || t.Precision != 8*t.Size {
		return nil, fmt.Errorf("%w: it takes float32 and float64, not %v", h5filter.ErrUnsupported, t)
	}
	fill := math.NaN()
	if ds.FillSet {
		fill = load(ds.Fill, t.Order)
	}
	layout := []uint32{uint32(t.Size), 0}
	if t.Order == binary.BigEndian {
		layout[1] = 1
	}
	return slices.Concat(h5filter.FloatParams(bound), layout, h5filter.FloatParams(fill)), nil
}

// settings are the stored parameters.
type settings struct {
	bound, fill float64
	size        int
	order       binary.ByteOrder
}

// settingsOf checks the parameters, which come from a file and may be anything.
func settingsOf(params []uint32) (settings, error) {
	if len(params) != paramCount || params[paramSize] != 4 && params[paramSize] != 8 {
		return settings{}, fmt.Errorf("%w: the parameters %v did not come from Setup", h5filter.ErrCorrupt, params)
	}
	s := settings{size: int(params[paramSize]), order: binary.LittleEndian}
	if params[paramBigEndian] != 0 {
		s.order = binary.BigEndian
	}
	var boundErr, fillErr error
	s.bound, boundErr = boundOf(params)
	s.fill, fillErr = h5filter.ParamFloat(params, paramFill)
	return s, errors.Join(boundErr, fillErr)
}

func encode(c *h5filter.Chunk) ([]byte, error) {
	s, err := settingsOf(c.Params)
	if err != nil {
		return nil, err
	}
	// The grid's step is the largest power of two that is at most twice the bound.
	_, exponent := math.Frexp(s.bound)
	step := math.Ldexp(1, exponent)
	for rest := c.Data; len(rest) >= s.size; rest = rest[s.size:] {
		element := rest[:s.size]
		value := load(element, s.order)
		rounded := math.RoundToEven(value/step) * step
		if s.size == 4 {
			rounded = float64(float32(rounded))
		}
		// This is false for NaN, for the infinities, and after an overflow.
		withinBound := math.Abs(rounded-value) <= s.bound
		if withinBound && value != s.fill && rounded != s.fill {
			store(element, s.order, rounded)
		}
	}
	return c.Data, nil
}

// decode has nothing to undo: the stored floats are the values.
func decode(c *h5filter.Chunk) ([]byte, error) { return c.Data, nil }

func load(element []byte, order binary.ByteOrder) float64 {
	if len(element) == 4 {
		return float64(math.Float32frombits(order.Uint32(element)))
	}
	return math.Float64frombits(order.Uint64(element))
}

func store(element []byte, order binary.ByteOrder, value float64) {
	if len(element) == 4 {
		order.PutUint32(element, math.Float32bits(float32(value)))
		return
	}
	order.PutUint64(element, math.Float64bits(value))
}

func parseOptions(options map[string]string) ([]uint32, error) {
	bound, err := strconv.ParseFloat(options["bound"], 64)
	if err != nil || len(options) != 1 {
		return nil, errors.New("it takes one option, a number, as in quantise,bound=0.01")
	}
	params := h5filter.FloatParams(bound)
	_, err = boundOf(params)
	return params, err
}

func formatOptions(params []uint32) string {
	bound, _ := boundOf(params) // Stage.String drops an answer that does not parse back
	return fmt.Sprintf("bound=%v", bound)
}
