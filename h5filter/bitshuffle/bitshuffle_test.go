package bitshuffle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func stored(o Options, elemSize int) []uint32 { return storedForm(o.Stage().Params, elemSize) }

func eachCodec[T interface{ Run(string, func(T)) bool }](t T, f func(T, Codec)) {
	for c, name := range codecNames {
		t.Run("codec="+name, func(t T) { f(t, Codec(c)) })
	}
}

// Nine uint16 values: one group, its 16 rows, and one element left over.
const (
	nine     = "\x00\x00\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00\x07\x00\x34\x12"
	nineRows = "\xaa\xcc\xf0\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	nineHead = "\x00\x00\x00\x00\x00\x00\x00\x12\x00\x00\x20\x00"
	nineLZ4  = nineHead + "\x00\x00\x00\x12\xf0\x01" + nineRows + "\x34\x12"
)

func TestFormat(t *testing.T) {
	codectest.Equal(t, codectest.RoundTrip(t, filter, []uint32{0, 4, 2}, []byte(nine)), []byte(nineRows+"\x34\x12"))
	codectest.Equal(t, codectest.RoundTrip(t, filter, []uint32{0, 4, 2, 0, 2}, []byte(nine))[:headerSize], []byte(nineHead))
	// The header's block size wins, even over a bad parameter.
	codectest.DecodesTo(t, filter, []uint32{0, 2, 2, 5, 2}, []byte(nineLZ4), []byte(nine))
	// Set up twice by the C filter, which makes the codec 4 and so none.
	codectest.DecodesTo(t, filter, []uint32{0, 4, 2, 0, 4, 2, 0, 2}, []byte(nineRows+"\x34\x12"), []byte(nine))
}

func TestDefaultBlock(t *testing.T) {
	for size, want := range map[uint64]int{1: 8192, 3: 2728 * 3, 35: 232 * 35, 64: 8192, 300: 128 * 300} {
		if got, err := (settings{elemSize: size}).blockBytes(); got != want || err != nil {
			t.Errorf("elements of %d bytes: got %d, %v, want %d", size, got, err, want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		for _, size := range []int{1, 2, 8, 35, 300} {
			codectest.RoundTrips(t, filter, stored(Options{Codec: c}, size), size)
		}
		for _, block := range []int{8, 1000, 1 << 24} {
			codectest.RoundTrip(t, filter, stored(Options{Codec: c, BlockSize: block}, 4), codectest.Sample(codectest.Random, 4*5003))
		}
		codectest.NoAllocs(t, filter, stored(Options{Codec: c}, 4), codectest.Sample(codectest.Field, 100_000))
	})
}

// The chunk ends in a short block and a tail.
func TestLargeChunk(t *testing.T) {
	src := codectest.Sample(codectest.Counts, 1<<20+2*1003)
	eachCodec(t, func(t *testing.T, c Codec) {
		params := stored(Options{Codec: c}, 2)
		codectest.Spreads(t, filter, params, src)
		chunk := codectest.Encode(t, filter, params, src)
		if n := codectest.DecodesParts(t, filter, params, chunk, src); n > 8192+6 {
			t.Errorf("%d bytes were decoded for the sake of one", n)
		}
	})
}

func TestEncodeRefuses(t *testing.T) {
	for cause, params := range map[string][]uint32{
		"element size":    nil,
		"no element size": {0, 0, 0, 0, 0},
		"whole number":    {0, 4, 8, 0, 2},
		"multiple of 8":   {0, 4, 4, 12, 2},
	} {
		_, err := new(codec.Buffer).Encode(encode, make([]byte, 516), params, codectest.Limit)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v gave %v, want an error about %q", params, err, cause)
		}
	}
}

func TestDamage(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		params := stored(Options{Codec: c, BlockSize: 256}, 2)
		chunk := codectest.Encode(t, filter, params, codectest.Sample(codectest.Counts, 2006))
		codectest.Damaged(t, filter, params, chunk)
		if c != None {
			codectest.Truncated(t, filter, params, chunk)
		}
		if _, err := codectest.Decode(t, filter, params, append(chunk, 0), 2007); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("a surplus byte gave %v, want ErrCorrupt", err)
		}
		if _, err := codectest.Decode(t, filter, params, chunk, 2005); !errors.Is(err, codec.ErrTooLarge) {
			t.Errorf("a chunk past the limit gave %v, want ErrTooLarge", err)
		}
	})
}

func TestBadHeaderIsRefusedBeforeAllocating(t *testing.T) {
	for _, c := range []struct {
		total uint64
		block uint32
		want  error
	}{
		{1 << 40, 8192, codec.ErrTooLarge},
		{math.MaxUint64, 8192, codec.ErrTooLarge},
		{1 << 24, 8192, codec.ErrCorrupt},
		{19, 8192, codec.ErrCorrupt},
		{18, 17, codec.ErrCorrupt},
		{18, 24, codec.ErrCorrupt},
		{18, 1 << 31, codec.ErrCorrupt},
	} {
		chunk := []byte(nineLZ4)
		binary.BigEndian.PutUint64(chunk, c.total)
		binary.BigEndian.PutUint32(chunk[8:], c.block)
		if _, err := decode(codectest.NoOutput(t), chunk, stored(Options{}, 2)); !errors.Is(err, c.want) {
			t.Errorf("%d bytes in blocks of %d gave %v, want %v", c.total, c.block, err, c.want)
		}
	}
}

func TestSetup(t *testing.T) {
	ds := codec.Dataset{Type: codec.Type{Size: 35}}
	for _, c := range [][2][]uint32{
		{nil, {0, 4, 35, 0, 0}},
		{{64}, {0, 4, 35, 64, 0}},
		{Options{}.Stage().Params, {0, 4, 35, 0, 2}},
		{Options{Codec: Zstd, Level: 4}.Stage().Params, {0, 4, 35, 0, 3, 4}},
		{Options{Codec: Zstd, Level: -1, BlockSize: 8}.Stage().Params, {0, 4, 35, 8, 3, math.MaxUint32}},
		{{0, 4, 8}, {0, 4, 35, 0, 0}},
		{{0, 5, 4}, {0, 4, 35, 0, 0}},
		{{0, 5, 4, 0, 2}, {0, 4, 35, 0, 2}},
		{{0, 5, 4, 0, 5, 4, 0, 2}, {0, 4, 35, 0, 5, 4, 0, 2}},
		{{0, 2, 4, 0, 2}, {0, 4, 35, 0, 2}},
		{{0, 4, 2, 0, 4, 2, 0, 2}, {0, 4, 35, 0, 4, 2, 0, 2}},
	} {
		for _, params := range c {
			if got, err := setup(ds, params); err != nil || !slices.Equal(got, c[1]) {
				t.Errorf("%v gave %v, %v, want %v", params, got, err, c[1])
			}
		}
	}
	if got, err := setup(codec.Dataset{}, []uint32{0, 2}); err != nil || got[paramElemSize] != 1 {
		t.Errorf("a link heap gave %v, %v, want elements of one byte", got, err)
	}
	for _, o := range []Options{
		{Codec: -1}, {Codec: None + 1}, {BlockSize: 12}, {BlockSize: -8}, {BlockSize: 1 << 28}, {BlockSize: math.MinInt},
		{Codec: Zstd, Level: 23}, {Codec: Zstd, Level: math.MinInt},
	} {
		if _, err := setup(ds, o.Stage().Params); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestUserParams(t *testing.T) {
	for _, c := range []struct {
		params    []uint32
		ofDataset bool
		want      []uint32
	}{
		{[]uint32{0, 4, 2, 64, 2}, true, []uint32{64, 2}},
		{[]uint32{0, 4, 2, 0, 3, math.MaxUint32}, false, []uint32{0, 3, math.MaxUint32}},
		{[]uint32{0, 4, 2, 0, 4, 2, 0, 2}, true, []uint32{0, 0}},
		{[]uint32{0, 5, 4}, false, []uint32{0, 0}},
		{[]uint32{0, 3, 4}, true, []uint32{0, 0}},
		{[]uint32{0, 3, 4}, false, []uint32{0, 3, 4}},
		{[]uint32{8, 2}, true, []uint32{8, 2}},
	} {
		if got := userParams(c.params, c.ofDataset); !slices.Equal(got, c.want) {
			t.Errorf("%v of a dataset (%v) gave %v, want %v", c.params, c.ofDataset, got, c.want)
		}
	}
}

func TestSpec(t *testing.T) {
	for _, c := range []struct {
		given map[string]string
		want  Options
		text  string
	}{
		{nil, Options{}, "codec=lz4"},
		{map[string]string{"codec": "None", "block": "64"}, Options{Codec: None, BlockSize: 64}, "codec=none,block=64"},
		{map[string]string{"codec": "zstd", "level": "-2"}, Options{Codec: Zstd, Level: -2}, "codec=zstd,level=-2"},
	} {
		got, err := parse(c.given)
		if err != nil || !slices.Equal(got, c.want.Stage().Params) || format(got) != c.text {
			t.Errorf("%v gave %v (%s), %v", c.given, got, format(got), err)
		}
	}
	for key, value := range map[string]string{"codec": "lzf", "level": "3", "block": "12", "size": "8"} {
		if _, err := parse(map[string]string{key: value}); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s=%s gave %v, want an error that names it", key, value, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for c, number := range codecNumbers {
		params := stored(Options{Codec: Codec(c), BlockSize: 256}, 2)
		f.Add(codectest.Encode(f, filter, params, codectest.Sample(codectest.Counts, 1206)), uint32(2), uint32(256), number)
	}
	f.Fuzz(func(t *testing.T, chunk []byte, elemSize, block, number uint32) {
		codectest.FuzzDecode(t, filter, []uint32{0, 4, elemSize, block, number}, chunk)
	})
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
