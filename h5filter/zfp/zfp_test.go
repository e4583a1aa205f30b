package zfp

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/twintest"
)

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

// stored returns the parameters of a dataset with that spec, type and chunk.
func stored(t testing.TB, spec string, e element, chunk ...int) []uint32 {
	t.Helper()
	params, err := setup(codec.Dataset{Chunk: chunk, Type: e.Type}, stagesOf(t, spec)[0].Params)
	h5test.OK(t, err)
	return params
}

func TestKit(t *testing.T) {
	f, _ := h5filter.Lookup(ID)
	t.Run("reversible", func(t *testing.T) { filtertest.Run(t, f, Options{}.Stage().Params...) })
	if testing.Short() {
		return
	}

	// The kit's own data is not for an absolute bound: its noise has floats of every size.
	wave := make([]float64, 2*6*10*11)
	narrow := make([]float32, len(wave))
	for i := range wave {
		wave[i] = 280 + 20*math.Sin(float64(i)/9)
		narrow[i] = float32(wave[i])
	}
	samples := []filtertest.Sample{filtertest.NewSample([]int{6, 10, 11}, wave), filtertest.NewSample([]int{30, 22}, narrow)}
	bounded := filtertest.Config{Params: Options{Accuracy: 0.01}.Stage().Params, MaxError: 0.01, AllowDrift: true, Samples: samples}
	t.Run("accuracy", func(t *testing.T) { bounded.Run(t, f) })
	t.Run("rate", func(t *testing.T) { filtertest.Run(t, f, Options{Rate: 8}.Stage().Params...) })
}

// hdf5plugin 6 stored these.
func TestChunksFromC(t *testing.T) {
	data := float32s.encode([]float64{1, 2, 3, 4})
	rate := stored(t, "zfp,rate=8", float32s, 4)
	h5test.Equal(t, rate, []uint32{0x10105111, 0x0570667a, 0x32, 0x01f00000})
	h5test.Equal(t, codectest.Encode(t, filter(), rate, data), []byte{0x05, 0x31, 0x0b, 0x00})
	h5test.Equal(t, codectest.RoundTrip(t, filter(), stored(t, "zfp", float32s, 4), data), []byte{0x09, 0x12, 0xbc, 0x01})
}

func TestOptionsAndSpecsAgree(t *testing.T) {
	for spec, options := range map[string]Options{
		"zfp":               {},
		"zfp,accuracy=0.01": {Accuracy: 0.01},
		"zfp,rate=2.5":      {Rate: 2.5},
		"zfp,precision=20":  {Precision: 20},

		"zfp,minbits=1,maxbits=300,maxprec=64,minexp=-5": {Expert: Expert{MaxBits: 300, MinExponent: -5}},
		"zfp,minbits=9,maxbits=16658,maxprec=7,minexp=0": {Expert: Expert{MinBits: 9, MaxPrecision: 7}},
	} {
		h5test.Equal(t, stagesOf(t, strings.ToUpper(spec))[0].Params, options.Stage().Params)
		if got := options.Stage().String(); got != spec {
			t.Errorf("%+v is written %q, want %q", options, got, spec)
		}
	}
}

func TestBadSpecs(t *testing.T) {
	for options, word := range map[string]string{
		"rate=0": "above 0", "rate=x": "above 0", "accuracy=-1": "above 0", "accuracy=nan": "above 0", "accuracy=inf": "above 0",
		"precision=0": "1 to 64", "precision=65": "1 to 64", "minbits=9,maxbits=8": "maxbits", "level=1": "accuracy, rate",
		"rate=8,precision=3": "one mode", "rate=8,minexp=3": "one mode",
	} {
		_, err := h5filter.Parse("zfp," + options)
		h5test.Fails(t, err, nil, word)
	}
}

func TestOnlyReversibleIsLossless(t *testing.T) {
	for _, spec := range everyMode {
		want := spec != "zfp" && spec != "zfp,minexp=-2000"
		if lossy(stagesOf(t, spec)[0].Params) != want || lossy(stored(t, spec, float64s, 8, 8)) != want {
			t.Errorf("%s: Lossy is not %v", spec, want)
		}
	}
}

// A copy of a dataset gives Setup stored parameters, perhaps for another chunk.
func TestSetupRebuildsStoredParameters(t *testing.T) {
	for _, spec := range everyMode {
		first := stored(t, spec, float64s, 16, 16)
		for _, given := range [][]uint32{first, filter().UserParams(first, true)} {
			again, err := setup(codec.Dataset{Chunk: []int{9, 1, 30}, Type: float64s.Type}, given)
			h5test.OK(t, err)
			got, err := readHeader(again)
			h5test.OK(t, err)
			if want, _ := readHeader(stored(t, spec, float64s, 9, 30)); got != want {
				t.Errorf("%s: got %+v, want %+v", spec, got, want)
			}
		}
	}
	again, err := setup(codec.Dataset{Chunk: []int{4, 4, 4}, Type: float32s.Type}, stored(t, "zfp,rate=8", int64s, 100))
	h5test.OK(t, err)
	h5test.Equal(t, again, stored(t, "zfp,rate=8", float32s, 4, 4, 4))
}

func TestRefusedDatasets(t *testing.T) {
	file, _ := h5test.File(t, false)
	for word, c := range map[string]struct {
		datatype string
		chunk    []int
		stages   []h5filter.Stage
	}{
		"first stage":     {"IEEE_F32LE", []int{8}, stagesOf(t, "shuffle|zfp")},
		"big-endian":      {"IEEE_F64BE", []int{8}, stagesOf(t, "zfp,optional")},
		"not int16":       {"STD_I16LE", []int{8}, stagesOf(t, "zfp")},
		"at most 4 sides": {"IEEE_F32LE", []int{2, 2, 2, 2, 2}, stagesOf(t, "zfp")},
		"1 to 4096":       {"IEEE_F32LE", []int{2, 2, 2, 4097}, stagesOf(t, "zfp")},
		"at most 8 bits":  {"IEEE_F32LE", []int{8}, stagesOf(t, "zfp,maxbits=8")},
		"at most 0 bits":  {"STD_I32LE", []int{8}, stagesOf(t, "zfp,rate=0.1")},
		"mode is 6":       {"IEEE_F32LE", []int{8}, stagesOf(t, "32013,6")},
		"one mode":        {"IEEE_F32LE", []int{8}, []h5filter.Stage{Options{Rate: 8, Accuracy: 1}.Stage()}},
		"rate is -1":      {"IEEE_F32LE", []int{8}, []h5filter.Stage{Options{Rate: -1}.Stage()}},
		"rate is 1e+30":   {"IEEE_F32LE", []int{8}, []h5filter.Stage{Options{Rate: 1e30}.Stage()}},
		"accuracy is NaN": {"IEEE_F32LE", []int{8}, []h5filter.Stage{Options{Accuracy: math.NaN()}.Stage()}},
		"precision is -3": {"IEEE_F32LE", []int{8}, []h5filter.Stage{Options{Precision: -3}.Stage()}},
	} {
		spec := h5test.Spec{Type: h5test.Global("H5T_" + c.datatype + "_g"), Shape: c.chunk, Chunk: c.chunk, Stages: c.stages}
		_, err := spec.TryCreate(t, file, word)
		h5test.Fails(t, err, nil, word)
	}
}

func TestLossyModesRefuseNaNAndInfinity(t *testing.T) {
	file, _ := h5test.File(t, false)
	for _, spec := range []string{"zfp,accuracy=1", "zfp,rate=8", "zfp,maxbits=150,minexp=-1075"} {
		dataset := h5test.Spec{Type: h5test.Global("H5T_IEEE_F32LE_g"), Shape: []int{5}, Chunk: []int{5}, Stages: stagesOf(t, spec), NoCache: true}
		ds := dataset.Create(t, file, spec)
		for _, opts := range twintest.Paths {
			for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
				err := h5io.Write(t.Context(), ds, []float32{1, 2, 3, 4, float32(bad)}, opts...)
				h5test.Fails(t, err, h5filter.ErrUnsupported, "NaN or infinity")
			}
			h5test.OK(t, h5io.Write(t.Context(), ds, []float32{1, 2, 3, 4, 5}, opts...))
		}
	}
}

func TestOptionalStageKeepsNaN(t *testing.T) {
	file, _ := h5test.File(t, false)
	layout := h5io.Layout{Shape: []int{8}, Chunk: []int{4}, Stages: stagesOf(t, "zfp,accuracy=0.001,optional")}
	ds, err := h5io.CreateDataset[float64](file, "d", layout)
	h5test.OK(t, err)
	defer ds.Close()
	values := []float64{1, 1, 1, 1, 0.1, math.NaN(), 0.3, 0.4}
	var report h5io.Report
	h5test.OK(t, h5io.Write(t.Context(), ds, values, h5io.WithReport(&report)))
	got, err := h5io.ReadBytes(t.Context(), ds)
	h5test.OK(t, err)
	h5test.Equal(t, got, float64s.encode(values))
	if report.Unfiltered != 1 {
		t.Errorf("%d chunks are unfiltered, want 1", report.Unfiltered)
	}
}

// A big-endian machine stores the same chunks, under a header in its own byte order.
func TestBigEndianWriter(t *testing.T) {
	for _, e := range elements {
		params, data := stored(t, "zfp", e, 7, 9), e.sample(7*9, 0)
		chunk := codectest.Encode(t, filter(), params, data)
		for i := cdHeader; i < len(params); i++ {
			params[i] = bits.ReverseBytes32(params[i])
		}
		for value := range slices.Chunk(data, e.Size) {
			slices.Reverse(value)
		}
		h5test.Equal(t, codectest.RoundTrip(t, filter(), params, data), chunk)
	}
}

func TestBadChunks(t *testing.T) {
	for _, spec := range []string{"zfp", "zfp,rate=8", "zfp,accuracy=0.01"} {
		for _, chunk := range [][]int{{900}, {9, 10, 11}, {5, 5, 5, 5}} {
			params := stored(t, spec, float32s, chunk...)
			good := codectest.Encode(t, filter(), params, float32s.sample(count(chunk), 0))
			codectest.Truncated(t, filter(), params, good)
			codectest.Damaged(t, filter(), params, good)
		}
	}
}

func TestBadParameters(t *testing.T) {
	good := stored(t, "32013", float32s, 4)
	for word, c := range map[string]struct {
		params []uint32
		want   error
	}{
		"no zfp header": {Options{}.Stage().Params, codec.ErrCorrupt},
		"cut off":       {good[:5], codec.ErrCorrupt},
		"version 7":     {append([]uint32{0x10007110}, good[1:]...), codec.ErrUnsupported},
		"cannot hold":   {stored(t, "zfp", float32s, 1000, 1000), codec.ErrCorrupt},
		"limit":         {stored(t, "zfp", float64s, 4096, 4096, 4096, 4096), codec.ErrTooLarge},
	} {
		_, err := decode(codectest.NoOutput(t), make([]byte, 100), c.params)
		h5test.Fails(t, err, c.want, word)
	}
}

func TestStreamPastTheLimit(t *testing.T) {
	_, err := new(codec.Buffer).Encode(encode, make([]byte, 400), stored(t, "zfp,rate=1000", int32s, 100), 1000)
	h5test.Fails(t, err, codec.ErrTooLarge)
}

func TestNoAllocs(t *testing.T) {
	codectest.NoAllocs(t, filter(), stored(t, "zfp", float32s, 30, 30), float32s.sample(900, 0))
}

// FuzzDecode takes the header from the fuzzer too. What decodes is encoded
// again, which in a lossless mode must bring it back.
func FuzzDecode(f *testing.F) {
	for i, spec := range everyMode {
		e, shape := elements[i%len(elements)], everyShape[i%len(everyShape)][1]
		params := stored(f, spec, e, shape...)
		header, _ := binary.Append(nil, binary.LittleEndian, params[cdHeader+1:])
		f.Add(header, codectest.Encode(f, filter(), params, e.sample(count(shape), 0)))
	}
	f.Fuzz(func(t *testing.T, header, chunk []byte) {
		params := []uint32{version, littleMagic}
		for ; len(header) >= 4; header = header[4:] {
			params = append(params, binary.LittleEndian.Uint32(header))
		}
		codectest.FuzzDecode(t, filter(), params, chunk)

		const limit = 1 << 14
		data, err := new(codec.Buffer).Decode(decode, chunk, params, limit, 0, nil)
		if err != nil {
			return
		}
		again, err := new(codec.Buffer).Encode(encode, data, params, 100*limit)
		if err != nil {
			return
		}
		back, err := new(codec.Buffer).Decode(decode, again, params, limit, 0, nil)
		h5test.OK(t, err)
		if !lossy(params) {
			h5test.Equal(t, back, data)
		}
	})
}

func BenchmarkZFP(b *testing.B) {
	for _, c := range []struct {
		name, spec string
		element
		kind  codectest.Kind
		chunk []int
	}{
		{"ticks/1d/reversible", "zfp", int64s, codectest.Ticks, []int{8192}},
		{"field/1d/accuracy", "zfp,accuracy=0.015625", float32s, codectest.Field, []int{1 << 16}},
		{"field/2d/accuracy", "zfp,accuracy=0.015625", float32s, codectest.Field, []int{256, 256}},
		{"field/3d/accuracy", "zfp,accuracy=0.015625", float32s, codectest.Field, []int{16, 64, 64}},
		{"field/3d/reversible", "zfp", float32s, codectest.Field, []int{16, 64, 64}},
		{"field/4d/rate", "zfp,rate=8", float32s, codectest.Field, []int{16, 16, 16, 16}},
	} {
		params, data := stored(b, c.spec, c.element, c.chunk...), codectest.Sample(c.kind, c.Size*count(c.chunk))
		chunk := codectest.Encode(b, filter(), params, data)
		var buffer codec.Buffer
		run := func(op string, f func() ([]byte, error)) {
			b.Run(c.name+"/op="+op, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					_, err := f()
					h5test.OK(b, err)
				}
			})
		}
		run("encode", func() ([]byte, error) { return buffer.Encode(encode, data, params, codectest.Limit) })
		run("decode", func() ([]byte, error) { return buffer.Decode(decode, chunk, params, codectest.Limit, 0, nil) })
	}
}
