package vbz

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
	"github.com/h5filter/h5go/internal/test/twintest"
)

var nanopore = []uint32{0, 2, 1, 1}

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

// signal returns integers that hold a level for a while, with noise on it.
func signal(count, size int) (data []byte) {
	random := rand.New(rand.NewPCG(1, uint64(count)))
	level := 0
	for range count {
		if random.IntN(9) == 0 {
			level = random.IntN(300) - 100
		}
		value := binary.LittleEndian.AppendUint32(nil, uint32(level+int(8*random.NormFloat64())))
		data = append(data, value[:size]...)
	}
	return data
}

// everySetting returns each version, size and choice of delta, with and without zstd.
func everySetting() (list [][]uint32) {
	for _, size := range []uint32{noPacking, 1, 2, 4} {
		for choices := range uint32(8) {
			list = append(list, []uint32{choices & 1, size, choices >> 1 & 1, choices >> 2})
		}
	}
	return list
}

func TestKit(t *testing.T) {
	f, _ := h5filter.Lookup(ID)
	filtertest.Run(t, f, Options{}.Stage().Params...)
}

func TestBothWaysWithC(t *testing.T) {
	var cases []twintest.Case
	for _, params := range append(everySetting(), []uint32{0, 2, 1}, []uint32{0, 2, 1, 1, 1}, []uint32{1, 4, 1, 19}) {
		size := max(int(params[cdSize]), 1)
		add := func(kind string, shape, chunk []int, data []byte) {
			c := twintest.Case{Name: fmt.Sprint(kind, params, shape), Type: fmt.Sprintf("STD_I%dLE", 8*size),
				Shape: shape, Chunk: chunk, Data: data, Stages: []h5filter.Stage{{ID: ID, Params: params}}}
			if params[cdSize] == noPacking {
				c.CStages = []h5filter.Stage{} // its encoder divides by the size
			}
			cases = append(cases, c)
		}
		add("signal", []int{1}, []int{1}, signal(1, size))
		add("signal", []int{20001}, []int{20001}, signal(20001, size))
		add("signal", []int{31, 9}, []int{7, 5}, signal(31*9, size))
		add("noise", []int{1003}, []int{502}, h5test.Noise(1003*size, 1))
	}

	files := twintest.WriteBoth(t, cases, testenv.VBZPlugin(t))
	ours, theirs := twintest.OpenFile(t, files.Ours), twintest.OpenFile(t, files.Theirs)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			h5test.Equal(t, twintest.Values(t, ours, c.Name), c.Data)
			if c.CStages != nil {
				return
			}
			h5test.Equal(t, twintest.Values(t, theirs, c.Name), c.Data)
			got, want := twintest.ReadStored(t, ours, c).Chunks[0], twintest.ReadStored(t, theirs, c).Chunks[0]
			if len(want) > 1000 && len(got) > len(want)*103/100 {
				t.Errorf("our chunk has %d bytes, and C's has %d", len(got), len(want))
			}
		})
	}
}

func TestRoundTrips(t *testing.T) {
	for _, params := range [][]uint32{nanopore, {1, 1, 1, 0}, {0, 4, 0, 0}} {
		t.Run(fmt.Sprint(params), func(t *testing.T) { codectest.RoundTrips(t, filter(), params, int(params[cdSize])) })
	}
}

func TestSetupFitsTheSize(t *testing.T) {
	short := codec.Type{Size: 2}
	for want, types := range map[uint32][]codec.Type{
		1: {{Size: 1}, {Class: codec.String, Size: 7}},
		2: {short, {Class: codec.Array, Size: 8, Elem: &short}},
		4: {{Size: 4}, {Size: 8}},
	} {
		for _, datatype := range types {
			for _, given := range [][]uint32{nil, Options{}.Stage().Params} {
				params, err := setup(codec.Dataset{Type: datatype, ChunkBytes: 3 * datatype.Size}, given)
				h5test.OK(t, err)
				h5test.Equal(t, params, []uint32{0, want, 1, 1})
			}
		}
	}
	for word, params := range map[string][]uint32{
		"version is 2": {2, 2, 1, 1}, "size is 8": {0, 8, 1, 1}, "4-byte": {0, 4, 1, 1}, "level is 23": Options{Level: 23}.Stage().Params,
	} {
		_, err := setup(codec.Dataset{Type: short, ChunkBytes: 6}, params)
		h5test.Fails(t, err, nil, word)
	}
}

func TestSpecs(t *testing.T) {
	for spec, params := range map[string][]uint32{
		"vbz":                          Options{}.Stage().Params,
		"vbz,level=5,delta=false":      Options{Level: 5, NoDelta: true}.Stage().Params,
		"vbz,size=2":                   nanopore,
		"vbz,level=0,size=1,version=1": {1, 1, 1, 0},
	} {
		stages, err := h5filter.Parse(spec)
		h5test.OK(t, err)
		h5test.Equal(t, stages[0].Params, params)
		if got := stages[0].String(); got != spec {
			t.Errorf("%v is written %q, want %q", params, got, spec)
		}
	}
	_, err := h5filter.Parse("vbz,size=3")
	h5test.Fails(t, err, nil, "auto, 1, 2, 4")
}

func TestBadChunks(t *testing.T) {
	for _, params := range [][]uint32{nanopore, {0, 2, 1, 0}, {1, 1, 1, 0}, {0, noPacking, 0, 1}} {
		good := codectest.Encode(t, filter(), params, signal(1000, 2))
		codectest.Truncated(t, filter(), params, good)
		codectest.Damaged(t, filter(), params, good)

		for claim, want := range map[uint32]error{
			10: codec.ErrCorrupt, codectest.Limit: codec.ErrCorrupt, codectest.Limit + 4: codec.ErrTooLarge, 1<<32 - 1: codec.ErrTooLarge,
		} {
			binary.LittleEndian.PutUint32(good, claim)
			_, err := decode(codectest.NoOutput(t), good, params)
			h5test.Fails(t, err, want)
		}
	}
}

func TestNoAllocs(t *testing.T) { codectest.NoAllocs(t, filter(), nanopore, signal(50_000, 2)) }

func FuzzDecode(f *testing.F) {
	settings := everySetting()
	for i, params := range settings {
		f.Add(codectest.Encode(f, filter(), params, signal(200, 2)), uint8(i))
	}
	f.Fuzz(func(t *testing.T, chunk []byte, pick uint8) {
		codectest.FuzzDecode(t, filter(), settings[int(pick)%len(settings)], chunk)
	})
}

func BenchmarkVBZ(b *testing.B) { codectest.Benchmark(b, filter(), nanopore, signal(1<<18, 2)) }
