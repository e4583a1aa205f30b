package blosc2

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/h5test"
)

var codecNames = []string{LZ4: "lz4", BloscLZ: "blosclz", LZ4HC: "lz4hc", Zlib: "zlib", Zstd: "zstd"}

func eachCodec[T interface{ Run(string, func(T)) bool }](t T, f func(T, Codec)) {
	for c, name := range codecNames {
		t.Run("codec="+name, func(t T) { f(t, Codec(c)) })
	}
}

// stored returns the parameters of a dataset with chunks of that shape.
func stored(t testing.TB, o Options, elemSize int, shape ...int) []uint32 {
	t.Helper()
	params, err := setup(codec.Dataset{Type: codec.Type{Size: elemSize}, Chunk: shape}, o.Stage().Params)
	h5test.OK(t, err)
	return params
}

func TestKit(t *testing.T) {
	f, _ := h5filter.Lookup(ID)
	for _, o := range []Options{{}, {Codec: BloscLZ, Shuffle: BitShuffle, BlockSize: 4096}, {Codec: Zstd, Level: 1, Shuffle: NoShuffle}} {
		t.Run(o.Stage().String(), func(t *testing.T) { filtertest.Run(t, f, o.Stage().Params...) })
	}
}

func TestRoundTrip(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		for shuffle, size := range map[Shuffle]int{ByteShuffle: 4, BitShuffle: 3, NoShuffle: 1} {
			codectest.RoundTrips(t, filter, stored(t, Options{Codec: c, Shuffle: shuffle, Level: 2}, size), size)
		}
		src := codectest.Sample(codectest.Field, 100_000)
		codectest.NoAllocs(t, filter, stored(t, Options{Codec: c}, 4), src)
		codectest.NoAllocs(t, filter, stored(t, Options{Codec: c, BlockSize: 30_000}, 4, 125, 200), src)
	})
	codectest.RoundTrip(t, filter, nil, codectest.Sample(codectest.Text, 1600))
}

func TestRandomShapes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		elemSize := []int{1, 2, 3, 4, 8, 35, 300}[rng.IntN(7)]
		shape, n := make([]int, 1+rng.IntN(5)), elemSize
		for _, d := range rng.Perm(len(shape)) {
			shape[d] = 1 + rng.IntN(min(60_000/n, 150))
			n *= shape[d]
		}
		o := Options{Codec: Codec(rng.IntN(2)), Shuffle: Shuffle(rng.IntN(3)), BlockSize: 1 + rng.IntN(9000)}
		params := stored(t, o, elemSize, shape...)
		src := codectest.Sample(codectest.Kinds[rng.IntN(len(codectest.Kinds))], n)
		chunk := codectest.RoundTrip(t, filter, params, src)
		codectest.DecodesParts(t, filter, params, chunk, src)
		if isArray := bytes.Contains(chunk[:100], []byte("b2nd")); isArray != (len(shape) > 1) {
			t.Fatalf("the shape %v gave an array: %v", shape, isArray)
		}
		if len(chunk) > n+400 {
			t.Fatalf("%d bytes of the shape %v grew to %d with %+v", n, shape, len(chunk), o)
		}
	}
}

func TestLargeChunk(t *testing.T) {
	const rows, columns, block = 601, 1001, 100_000
	src := codectest.Sample(codectest.Counts, 2*rows*columns)
	for _, shape := range [][]int{{rows * columns}, {rows, columns}} {
		for _, c := range []Codec{LZ4, BloscLZ, Zstd} {
			params := stored(t, Options{Codec: c, Level: 1, BlockSize: block}, 2, shape...)
			codectest.Spreads(t, filter, params, src)
			chunk := codectest.Encode(t, filter, params, src)
			if n := codectest.DecodesParts(t, filter, params, chunk, src); n > len(src)/3 {
				t.Errorf("%d bytes were decoded for the sake of one", n)
			}
		}
	}
}

func TestConstantDataTakesNoRoom(t *testing.T) {
	params := stored(t, Options{}, 4)
	if chunk := codectest.RoundTrip(t, filter, params, make([]byte, 1<<20)); len(chunk) != 172 {
		t.Errorf("zeros take %d bytes, not just a header, an index and a trailer", len(chunk))
	}
	if chunk := codectest.RoundTrip(t, filter, params, bytes.Repeat([]byte{1, 0, 255, 4}, 1<<18)); len(chunk) > 320 {
		t.Errorf("one repeated element takes %d bytes", len(chunk))
	}
}

func TestSetup(t *testing.T) {
	float := codec.Type{Class: codec.Float, Size: 4}
	for _, c := range []struct {
		elem         codec.Type
		chunk        []int
		params, want []uint32
	}{
		{float, []int{300}, nil, []uint32{1, 0, 4, 1200, 5, 1, 0}},
		{float, []int{300}, Options{}.Stage().Params, []uint32{1, 0, 4, 1200, 5, 1, 1}},
		{float, []int{3, 100}, Options{Zstd, 9, BitShuffle, 8192}.Stage().Params, []uint32{1, 8192, 4, 1200, 9, 2, 5, 2, 3, 100}},
		{float, []int{300}, []uint32{1, 0, 8, 64, 1, 3, 4, 2, 2, 4}, []uint32{1, 0, 4, 1200, 1, 3, 4}},
		{float, []int{300, 1, 1, 1, 1, 1, 1, 1, 1}, nil, []uint32{1, 0, 4, 1200, 5, 1, 0}},
		{codec.Type{Class: codec.Array, Size: 12, Elem: &float}, []int{100}, nil, []uint32{1, 0, 4, 1200, 5, 1, 0}},
		{codec.Type{Class: codec.Compound, Size: 300}, []int{4}, nil, []uint32{1, 0, 300, 1200, 5, 1, 0}},
	} {
		for _, params := range [][]uint32{c.params, c.want} {
			got, err := setup(codec.Dataset{Type: c.elem, Chunk: c.chunk, ChunkBytes: 1200}, params)
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%v gave %v, %v, want %v", params, got, err, c.want)
			}
		}
	}
}

func TestSetupRefuses(t *testing.T) {
	for _, c := range []struct {
		params []uint32
		cause  string
	}{
		{Options{Codec: Zstd + 1}.Stage().Params, "codec"},
		{Options{Shuffle: -1}.Stage().Params, "shuffle"},
		{Options{Level: 10}.Stage().Params, "level"},
		{Options{Level: math.MinInt}.Stage().Params, "level"},
		{Options{BlockSize: -1}.Stage().Params, "block size"},
		{[]uint32{0, 0, 0, 0, 5, 1, 3}, "Snappy"},
		{[]uint32{0, 0, 0, 0, 5, 4, 1}, "truncated precision"},
	} {
		_, err := setup(codec.Dataset{}, c.params)
		h5test.Fails(t, err, nil, c.cause)
	}
	if _, err := setup(codec.Dataset{ChunkBytes: math.MaxInt32}, nil); !errors.Is(err, codec.ErrTooLarge) {
		t.Errorf("a 2 GiB chunk gave %v, want ErrTooLarge", err)
	}
}

func TestSpec(t *testing.T) {
	for want, params := range map[string][]uint32{
		"blosc2,codec=zstd,level=9,shuffle=bit":                  {1, 0, 4, 1200, 9, 2, 5, 2, 3, 100},
		"blosc2,codec=blosclz,level=1,shuffle=none,block=131072": {1, 131072, 35, 7000, 1, 0}, // as PyTables stores them
		"blosc2,0,0,0,0,5,3,1":                                   {1, 0, 4, 1200, 5, 3, 1},
	} {
		stage := h5filter.Stage{ID: ID, Params: userParams(params, true)}
		if stage.String() != want {
			t.Errorf("%v are shown as %s, want %s", params, stage, want)
		}
	}
	if got, err := parse(nil); err != nil || !slices.Equal(got, Options{}.Stage().Params) {
		t.Errorf("no options gave %v, %v", got, err)
	}
	for key, value := range map[string]string{"codec": "snappy", "level": "10", "shuffle": "delta", "block": "-1", "size": "8"} {
		if _, err := parse(map[string]string{key: value}); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s=%s gave %v, want an error that names it", key, value, err)
		}
	}
}

func BenchmarkFilter(b *testing.B) {
	eachCodec(b, func(b *testing.B, c Codec) {
		for _, kind := range []codectest.Kind{codectest.Counts, codectest.Field, codectest.Ticks} {
			b.Run(fmt.Sprint("data=", kind), func(b *testing.B) {
				params := stored(b, Options{Codec: c}, kind.ElemSize(), 1024, 1024/kind.ElemSize())
				codectest.Benchmark(b, filter, params, codectest.Sample(kind, 1<<20))
			})
		}
	})
}
