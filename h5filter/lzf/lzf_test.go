package lzf

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

func TestRoundTrips(t *testing.T) { codectest.RoundTrips(t, filter(), nil, 1) }

// h5py wrote this chunk.
const fromC = "\x03abca\xe0\xff\x02\xe1\x17\x07\x090123456789"

var fromCData = []byte(strings.Repeat("abc", 100) + "0123456789")

func TestStoredSizeIsOnlyAGuess(t *testing.T) {
	for _, params := range [][]uint32{
		nil, {4}, {0, 0, 0}, {4, 261, 310}, {4, 261, 306}, {4, 261, 1}, {32000, 4, 1000, 9}, {4, 261, math.MaxUint32},
	} {
		codectest.DecodesTo(t, filter(), params, []byte(fromC), fromCData)
		if _, err := codectest.Decode(t, filter(), params, []byte(fromC), len(fromCData)); err != nil {
			t.Errorf("%v, at the limit: %v", params, err)
		}
		if _, err := codectest.Decode(t, filter(), params, []byte(fromC), len(fromCData)-1); !errors.Is(err, codec.ErrTooLarge) {
			t.Errorf("%v, past the limit: %v", params, err)
		}
	}
}

func TestZerosAfterTheStream(t *testing.T) {
	// The second stream itself ends in a pair of zeros.
	for chunk, data := range map[string]string{fromC: string(fromCData), "\x01ab\x00\x00": "ab\x00"} {
		padded := append([]byte(chunk), make([]byte, 8)...)
		got, err := new(codec.Buffer).Decode(decode, padded, nil, codectest.Limit, len(data), nil)
		if err != nil || string(got) != data {
			t.Errorf("got %q, %v; want %q", got, err, data)
		}
	}
}

func TestZerosOfTheDataAreNoPadding(t *testing.T) {
	got, err := new(codec.Buffer).Decode(decode, []byte("\x03ab\x00\x00"), nil, codectest.Limit, 3, nil)
	if err != nil || string(got) != "ab\x00\x00" {
		t.Errorf("got %q, %v; want all four bytes, for the caller to refuse", got, err)
	}
}

func TestUserParams(t *testing.T) {
	if got := filter().UserParams([]uint32{4, 261, 800}, true); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestShortestMatchAtTheEnd(t *testing.T) {
	codectest.DecodesTo(t, filter(), nil, []byte("\x01ab\x20\x01"), []byte("ababa"))
}

func TestNoiseBecomesLiteralRuns(t *testing.T) {
	src := codectest.Sample(codectest.Random, 40)
	codectest.Equal(t, codectest.RoundTrip(t, filter(), nil, src), slices.Concat([]byte{31}, src[:32], []byte{7}, src[32:]))
}

func TestBadChunks(t *testing.T) {
	for _, params := range [][]uint32{nil, {4, 261, 100}, {4, 261, 10_000}} {
		codectest.Damaged(t, filter(), params, codectest.Encode(t, filter(), nil, codectest.Sample(codectest.Runs, 10_000)))
		for name, chunk := range map[string]string{
			"empty":            "",
			"cut literals":     "\x03abc",
			"cut short match":  "\x00a\x20",
			"cut long match":   "\x00a\xe0\x05",
			"before the start": "\x00a\x20\x01" + strings.Repeat("\x00a", 50),
			"match first":      "\x20\x00",
		} {
			if _, err := codectest.Decode(t, filter(), params, []byte(chunk), codectest.Limit); !errors.Is(err, codec.ErrCorrupt) {
				t.Errorf("%s with %v: got %v, want ErrCorrupt", name, params, err)
			}
		}
	}
}

func TestSetup(t *testing.T) {
	for _, c := range []struct {
		chunkBytes  int
		given, want []uint32
	}{
		{800, Options{}.Stage().Params, []uint32{4, 261, 800}},
		{800, []uint32{0, 262}, []uint32{4, 262, 800}},
		{800, []uint32{4, 261, 800}, []uint32{4, 261, 800}},
		{16, []uint32{32000, 4, 800, 9}, []uint32{32000, 4, 16, 9}},
		{5 << 30, nil, []uint32{4, 261, 0}},
		{0, nil, []uint32{4, 261, 0}},
	} {
		if got, err := filter().Setup(codec.Dataset{ChunkBytes: c.chunkBytes}, c.given); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("Setup(%v) = %v, %v; want %v", c.given, got, err, c.want)
		}
	}
}

func TestSpec(t *testing.T) {
	if params, err := filter().Parse(nil); err != nil || len(params) != 0 {
		t.Errorf("no options gave %v, %v", params, err)
	}
	if _, err := filter().Parse(map[string]string{"level": "1"}); err == nil {
		t.Error("an option was accepted")
	}
}

func TestNoAllocs(t *testing.T) {
	codectest.NoAllocs(t, filter(), nil, codectest.Sample(codectest.Runs, 200_000))
}

func FuzzDecode(f *testing.F) {
	for i, kind := range codectest.Kinds {
		f.Add(codectest.Encode(f, filter(), nil, codectest.Sample(kind, 2000)), uint32(i*500))
	}
	f.Fuzz(func(t *testing.T, chunk []byte, guess uint32) {
		codectest.FuzzDecode(t, filter(), []uint32{revision, version, guess}, chunk)
	})
}

func BenchmarkLZF(b *testing.B) {
	for _, kind := range codectest.Kinds {
		b.Run("data="+string(kind), func(b *testing.B) { codectest.Benchmark(b, filter(), nil, codectest.Sample(kind, 1<<20)) })
	}
}
