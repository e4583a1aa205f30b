package blosc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

var codecNames = []string{LZ4: "lz4", BloscLZ: "blosclz", LZ4HC: "lz4hc", Snappy: "snappy", Zlib: "zlib", Zstd: "zstd"}

func stored(o Options, elemSize int) []uint32 {
	params := o.Stage().Params
	params[paramElemSize] = uint32(elemSize)
	return params
}

func eachCodec[T interface{ Run(string, func(T)) bool }](t T, f func(T, Codec)) {
	for c, name := range codecNames {
		t.Run("codec="+name, func(t T) { f(t, Codec(c)) })
	}
}

func TestRoundTrip(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		for shuffle, size := range map[Shuffle]int{ByteShuffle: 4, BitShuffle: 3, NoShuffle: 1} {
			codectest.RoundTrips(t, filter, stored(Options{Codec: c, Shuffle: shuffle, Level: 2}, size), size)
		}
		for level := 1; level <= 9; level++ {
			src := codectest.Sample(codectest.Ticks, 9004)
			if chunk := codectest.RoundTrip(t, filter, stored(Options{Codec: c, Level: level}, 8), src); len(chunk) > len(src)/2 {
				t.Errorf("level %d left %d of %d bytes", level, len(chunk), len(src))
			}
		}
		codectest.NoAllocs(t, filter, stored(Options{Codec: c}, 4), codectest.Sample(codectest.Field, 100_000))
	})
}

// The length leaves a part of an element over, as a checksum before Blosc does.
func TestSeveralBlocks(t *testing.T) {
	src := codectest.Sample(codectest.Runs, 1<<20+4099)
	for shuffle := range shuffles {
		for _, size := range []int{1, 2, 7, 16, 17, 255} {
			if chunk := codectest.RoundTrip(t, filter, stored(Options{Shuffle: Shuffle(shuffle)}, size), src); word(chunk[8:]) > 1<<20 {
				t.Errorf("blocks of %d bytes", word(chunk[8:]))
			}
		}
	}
}

func TestLargeChunk(t *testing.T) {
	src := codectest.Sample(codectest.Counts, 1<<20+2*1003)
	eachCodec(t, func(t *testing.T, c Codec) {
		params := stored(Options{Codec: c, Level: 1}, 2)
		codectest.Spreads(t, filter, params, src)
		chunk := codectest.Encode(t, filter, params, src)
		if n := codectest.DecodesParts(t, filter, params, chunk, src); n > int(word(chunk[8:])) {
			t.Errorf("%d bytes were decoded for the sake of one", n)
		}
	})
}

func TestIncompressibleIsStored(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		for _, n := range []int{0, 1, 4, 15, 16, 17, 4096, 600_001} {
			src := codectest.Sample(codectest.Random, n)
			chunk := codectest.RoundTrip(t, filter, stored(Options{Codec: c, Level: 1}, 4), src)
			codectest.Equal(t, chunk[headerSize:], src)
		}
	})
}

func TestMissingParameters(t *testing.T) {
	src := codectest.Sample(codectest.Text, 1600)
	if chunk := codectest.RoundTrip(t, filter, nil, src); chunk[2] != 0x01 {
		t.Errorf("no parameters gave the flags %#x", chunk[2])
	}
	codectest.Equal(t, codectest.RoundTrip(t, filter, make([]uint32, 7), src)[headerSize:], src)
}

func TestSetup(t *testing.T) {
	float := codec.Type{Class: codec.Float, Size: 4}
	for _, c := range []struct {
		elem         codec.Type
		params, want []uint32
	}{
		{float, nil, []uint32{2, 2, 4, 1200, 5, 1, 0}},
		{float, Options{}.Stage().Params, []uint32{2, 2, 4, 1200, 5, 1, 1}},
		{float, Options{Codec: Zstd, Level: 9}.Stage().Params, []uint32{2, 2, 4, 1200, 9, 1, 5}},
		{float, Options{Codec: Snappy, Shuffle: BitShuffle}.Stage().Params, []uint32{2, 2, 4, 1200, 5, 2, 3}},
		{float, []uint32{1, 2, 8, 64, 0, 0, 2, 77}, []uint32{2, 2, 4, 1200, 0, 0, 2, 77}},
		{codec.Type{Class: codec.Array, Size: 12, Elem: &float}, nil, []uint32{2, 2, 4, 1200, 5, 1, 0}},
		{codec.Type{Class: codec.Compound, Size: 300}, nil, []uint32{2, 2, 1, 1200, 5, 1, 0}},
		{codec.Type{}, nil, []uint32{2, 2, 1, 1200, 5, 1, 0}},
	} {
		for _, params := range [][]uint32{c.params, c.want} {
			if got, err := setup(codec.Dataset{Type: c.elem, ChunkBytes: 1200}, params); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%v gave %v, %v, want %v", params, got, err, c.want)
			}
		}
	}
	for _, o := range []Options{{Codec: -1}, {Codec: Zstd + 1}, {Shuffle: NoShuffle + 1}, {Level: 10}, {Level: math.MinInt}} {
		if _, err := setup(codec.Dataset{}, o.Stage().Params); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
	if _, err := setup(codec.Dataset{ChunkBytes: math.MaxInt32}, nil); !errors.Is(err, codec.ErrTooLarge) {
		t.Errorf("a 2 GiB chunk gave %v, want ErrTooLarge", err)
	}
}

func TestStoredParametersAreShownByName(t *testing.T) {
	for want, params := range map[string][]uint32{
		"blosc,codec=zstd,level=9,shuffle=bit":     {2, 2, 4, 1200, 9, 2, 5},
		"blosc,codec=blosclz,level=1,shuffle=none": {2, 2, 35, 7000, 1, 0}, // as PyTables stores them
		"blosc,codec=blosclz,level=5,shuffle=byte": {1, 2, 8, 64},
	} {
		stage := h5filter.Stage{ID: ID, Params: userParams(params, true)}
		if stage.String() != want {
			t.Errorf("%v are shown as %s, want %s", params, stage, want)
		}
	}
}

func TestSpec(t *testing.T) {
	if got, err := parse(nil); err != nil || !slices.Equal(got, Options{}.Stage().Params) {
		t.Errorf("no options gave %v, %v", got, err)
	}
	got, err := parse(map[string]string{"codec": "ZLib", "level": "0", "shuffle": "none"})
	if err != nil || !slices.Equal(got, []uint32{0, 0, 0, 0, 0, 0, 4}) || format(got) != "codec=zlib,level=0,shuffle=none" {
		t.Errorf("got %v (%s), %v", got, format(got), err)
	}
	for key, value := range map[string]string{"codec": "lzf", "level": "10", "shuffle": "1", "block": "8"} {
		if _, err := parse(map[string]string{key: value}); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s=%s gave %v, want an error that names it", key, value, err)
		}
	}
}

func BenchmarkFilter(b *testing.B) {
	eachCodec(b, func(b *testing.B, c Codec) {
		for _, kind := range []codectest.Kind{codectest.Counts, codectest.Field, codectest.Ticks} {
			b.Run(fmt.Sprint("data=", kind), func(b *testing.B) {
				codectest.Benchmark(b, filter, stored(Options{Codec: c}, kind.ElemSize()), codectest.Sample(kind, 1<<20))
			})
		}
	})
}
