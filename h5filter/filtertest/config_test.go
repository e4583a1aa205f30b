package filtertest_test

import (
	"bytes"
	"compress/flate"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// only returns a Setup that takes the datasets that match.
func only(match func(ds h5filter.DatasetInfo) bool) func(h5filter.DatasetInfo, []uint32) ([]uint32, error) {
	return func(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
		if !match(ds) {
			return nil, h5filter.ErrUnsupported
		}
		return params, nil
	}
}

// rounder returns a lossy filter that changes each float64 by round. sum is the
// chunk's sum, which changes as the chunk fills.
func rounder(round func(x, sum float64) float64) h5filter.Filter {
	encode := func(c *h5filter.Chunk) ([]byte, error) {
		values := make([]float64, len(c.Data)/8)
		var sum float64
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(c.Data[8*i:]))
			if math.Abs(values[i]) < 1e6 {
				sum += values[i]
			}
		}
		for i, x := range values {
			if math.Abs(x) < 1e6 || math.IsNaN(x) {
				binary.LittleEndian.PutUint64(c.Data[8*i:], math.Float64bits(round(x, sum)))
			}
		}
		return c.Data, nil
	}
	return h5filter.Filter{
		Encode: encode, Decode: Identity, Input: h5filter.Values, Lossy: func([]uint32) bool { return true },
		Setup: only(func(ds h5filter.DatasetInfo) bool { return ds.Type.String() == "float64" }),
	}
}

func TestLossyFilters(t *testing.T) {
	Library(t)
	half := filtertest.Config{MaxError: 0.5001}
	steady := rounder(func(x, _ float64) float64 { return math.Round(x) })
	OK(t, half.Check(steady))
	Fails(t, filtertest.Config{MaxError: 0.4}.Check(steady), nil, "round trip: ", "MaxError is 0.4")
	Fails(t, filtertest.Check(steady), h5filter.ErrUnsupported, "accuracy: not checked", "MaxError")

	losesNaN := rounder(func(x, _ float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return x
	})
	Fails(t, half.Check(losesNaN), nil, "round trip: ", "off by +Inf")

	drifting := rounder(func(x, sum float64) float64 { return math.Round(x-sum) + sum })
	Fails(t, half.Check(drifting), nil, "drift: ", "AllowDrift")
	OK(t, filtertest.Config{MaxError: 0.5001, AllowDrift: true}.Check(drifting))

	anywhere, undeclared := steady, steady
	anywhere.Input, undeclared.Lossy = h5filter.AnyBytes, nil
	Fails(t, half.Check(anywhere), nil, "setup: ", "h5filter.Values")
	Fails(t, half.Check(undeclared), nil, "round trip: ", "set the filter's Lossy")

	exactly := filtertest.Config{Compare: func(_ h5filter.DatasetInfo, want, got []byte) error {
		if !bytes.Equal(want, got) {
			return errors.New("not to my taste")
		}
		return nil
	}}
	Fails(t, exactly.Check(steady), nil, "round trip: ", "not to my taste")
	OK(t, exactly.Check(rounder(func(x, _ float64) float64 { return x })))
}

func TestErrorBoundOnRecords(t *testing.T) {
	Library(t)
	type record struct {
		Pair  [2]int16
		Level int8
	}
	data := []record{{[2]int16{-1, 300}, -1}, {[2]int16{7, -32767}, 127}}
	f := rounder(nil)
	f.Setup = nil
	f.Encode = func(c *h5filter.Chunk) ([]byte, error) {
		if len(c.Data) > 0 && c.Data[0] == 0xff { // -1 becomes 2
			copy(c.Data, []byte{2, 0})
		}
		return c.Data, nil
	}
	samples := []filtertest.Sample{filtertest.NewSample([]int{2}, data)}
	OK(t, filtertest.Config{Samples: samples, MaxError: 3}.Check(f))
	Fails(t, filtertest.Config{Samples: samples, MaxError: 2}.Check(f), nil, "chunk 0 of your sample", "element 0 is off by 3")
}

func TestOutputThatVaries(t *testing.T) {
	Library(t)
	salted := h5filter.Filter{
		Setup:  only(func(ds h5filter.DatasetInfo) bool { return !ds.Optional }),
		Encode: func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, rand.Text()[:8]...), nil },
		Decode: func(c *h5filter.Chunk) ([]byte, error) { return c.Data[:max(len(c.Data)-8, 0)], nil },
	}
	Fails(t, filtertest.Check(salted), nil, "determinism: ", "Nondeterministic")
	OK(t, filtertest.Config{Nondeterministic: true}.Check(salted))
}

func TestShapes(t *testing.T) {
	Library(t)
	odd := []int{3, 1, 4, 1, 5}
	for name, c := range map[string]struct {
		config filtertest.Config
		takes  func(ds h5filter.DatasetInfo) bool
	}{
		"colour images": {takes: func(ds h5filter.DatasetInfo) bool { return len(ds.Chunk) == 3 && ds.Chunk[2] == 3 && ds.Type.Size == 1 }},
		"rank 4":        {takes: func(ds h5filter.DatasetInfo) bool { return len(ds.Chunk) == 4 && ds.Type.Size == 4 }},
		"the author's":  {filtertest.Config{Shapes: [][]int{odd}}, func(ds h5filter.DatasetInfo) bool { return slices.Equal(ds.Chunk, odd) }},
	} {
		t.Run(name, func(t *testing.T) {
			f := h5filter.Filter{Setup: only(c.takes), Encode: Invert, Decode: Invert, Input: h5filter.Values}
			OK(t, c.config.Check(f))
			f.Decode = Identity
			Fails(t, c.config.Check(f), nil, "round trip: ")
		})
	}
}

func TestSamplesReplaceTheKitsData(t *testing.T) {
	Library(t)
	var sawSample atomic.Bool
	digits := h5filter.Filter{Decode: Identity, Input: h5filter.Values, Encode: func(c *h5filter.Chunk) ([]byte, error) {
		if bytes.Equal(c.Data, []byte{4, 5, 6}) {
			sawSample.Store(true)
		}
		if len(c.Data) > 0 && slices.Max(c.Data) > 9 {
			return nil, errors.New("not a digit")
		}
		return c.Data, nil
	}}
	sample := filtertest.NewSample([]int{3}, []uint8{1, 2, 3, 4, 5, 6})
	OK(t, filtertest.Config{Samples: []filtertest.Sample{sample}}.Check(digits))
	if !sawSample.Load() {
		t.Error("the second chunk was never encoded")
	}
	Fails(t, filtertest.Check(digits), nil, "not a digit")
}

func TestBadConfigs(t *testing.T) {
	Library(t)
	f := invert
	f.Setup = only(func(ds h5filter.DatasetInfo) bool { return len(ds.Chunk) == 1 })
	samples := func(s filtertest.Sample) filtertest.Config { return filtertest.Config{Samples: []filtertest.Sample{s}} }
	for want, config := range map[string]filtertest.Config{
		"MaxError is NaN":        {MaxError: math.NaN()},
		"positive sizes":         {Shapes: [][]int{{4, 0}}},
		"your shape [2 2]":       {Shapes: [][]int{{4}, {2, 2}}},
		"whole chunks":           samples(filtertest.NewSample([]int{2}, []int8{1, 2, 3})),
		"did not come from":      samples(filtertest.Sample{}),
		"chan int":               samples(filtertest.NewSample([]int{1}, make([]chan int, 1))),
		"your sample is refused": samples(filtertest.NewSample([]int{1, 1}, []int8{1})),
	} {
		Fails(t, config.Check(f), nil, want)
	}
}

func TestLargeChunksAreTried(t *testing.T) {
	Library(t)
	f := h5filter.Filter{Encode: Identity, Decode: func(c *h5filter.Chunk) ([]byte, error) {
		return c.Data[:min(len(c.Data), 2<<20)], nil
	}}
	Fails(t, filtertest.Check(f), nil, "large chunks: ", "came back as 2097152")
}

func TestDecodersMustStopAtTheLimit(t *testing.T) {
	Library(t)
	config := filtertest.Config{Samples: []filtertest.Sample{filtertest.NewSample([]int{100}, make([]int32, 100))}}
	f := h5filter.Filter{
		Encode: h5filter.EncodeWith(func(w io.Writer, _ []uint32) (io.WriteCloser, error) { return flate.NewWriter(w, 1) }),
		Decode: h5filter.DecodeWith(func(r io.Reader, _ []uint32) (io.Reader, error) { return flate.NewReader(r), nil }),
	}
	OK(t, config.Check(f))

	f.Decode = func(c *h5filter.Chunk) ([]byte, error) { return io.ReadAll(flate.NewReader(bytes.NewReader(c.Data))) }
	Fails(t, filtertest.Check(f), nil, "limit: ", "DecodeWith")

	f.Decode = func(c *h5filter.Chunk) ([]byte, error) {
		data, err := io.ReadAll(flate.NewReader(bytes.NewReader(c.Data)))
		if len(data) > c.Limit() { // too late
			return nil, h5filter.ErrTooLarge
		}
		return data, err
	}
	Fails(t, config.Check(f), nil, "limit: ", "Decode allocated")
}
