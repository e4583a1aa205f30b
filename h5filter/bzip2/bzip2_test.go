package bzip2

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

func TestRoundTrips(t *testing.T) { codectest.RoundTrips(t, filter(), nil, 1) }

func TestSeveralBlocks(t *testing.T) {
	for _, n := range []int{100_000, 100_001, 230_000} {
		codectest.RoundTrip(t, filter(), []uint32{1}, codectest.Sample(codectest.Counts, n))
	}
}

func TestChunkFromC(t *testing.T) {
	chunk, err := hex.DecodeString("425a6833314159265359a73f084500003689007fe0380020003100d0008a83" +
		"4346956be331adf265407be041a041f8bb9229c2848539f84228") // by hdf5plugin 6
	if err != nil {
		t.Fatal(err)
	}
	// PyTables stores two values of its own, and reading needs none of them.
	for _, params := range [][]uint32{nil, {0}, {3, 10, 2}} {
		codectest.DecodesTo(t, filter(), params, chunk, []byte(strings.Repeat("abc", 100)+"0123456789"))
	}
}

// hdf5plugin's filter gives the data after each of these tails.
func TestBytesAfterTheStream(t *testing.T) {
	for n := 1000; n < 1030; n++ { // so that streams end at every place in a byte
		src := codectest.Sample(codectest.Text, n)
		chunk := codectest.Encode(t, filter(), []uint32{1}, src)
		for _, tail := range []string{"\x00", strings.Repeat("\x00", 8), "junk1234", "BZ", "BZh91AY&SYjunk"} {
			codectest.DecodesTo(t, filter(), nil, slices.Concat(chunk, []byte(tail)), src)
		}
	}
}

func TestASecondStreamCountsUnlessTheFirstIsTheChunk(t *testing.T) {
	chunk := slices.Concat(codectest.Encode(t, filter(), nil, []byte("one")), codectest.Encode(t, filter(), nil, []byte("two")))
	codectest.DecodesTo(t, filter(), nil, chunk, []byte("onetwo"))
	got, err := new(codec.Buffer).Decode(decode, chunk, nil, codectest.Limit, len("one"), nil)
	if err != nil || string(got) != "one" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOutputGrowsUpToTheLimit(t *testing.T) {
	src := slices.Repeat(codectest.Sample(codectest.Random, 7), 10_000)
	chunk := codectest.RoundTrip(t, filter(), nil, src)
	for _, expected := range []int{0, 1, len(src) - 1, len(src) + 1} {
		got, err := new(codec.Buffer).Decode(decode, chunk, nil, len(src), expected, nil)
		if err != nil {
			t.Fatalf("expecting %d bytes, at the limit: %v", expected, err)
		}
		codectest.Equal(t, got, src)
		if _, err := new(codec.Buffer).Decode(decode, chunk, nil, len(src)-1, expected, nil); !errors.Is(err, codec.ErrTooLarge) {
			t.Errorf("expecting %d bytes, past the limit: %v", expected, err)
		}
	}
}

func TestShortStreamWithALargeBlock(t *testing.T) {
	src := slices.Repeat([]byte("abc"), levelBytes)
	if chunk := codectest.RoundTrip(t, filter(), nil, src); usualRatio*len(chunk) >= levelBytes {
		t.Errorf("a stream of %d bytes is not taken for a small chunk", len(chunk))
	}
}

func TestBadChunks(t *testing.T) {
	good := codectest.Encode(t, filter(), []uint32{1}, codectest.Sample(codectest.Runs, 5000))
	codectest.Truncated(t, filter(), nil, good)
	codectest.Damaged(t, filter(), nil, good)
	const blockChecksum = 10
	wrongSum := slices.Clone(good)
	wrongSum[blockChecksum]++
	for name, chunk := range map[string][]byte{"empty": nil, "magic": good[1:], "checksum": wrongSum} {
		if _, err := codectest.Decode(t, filter(), nil, chunk, codectest.Limit); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("%s: got %v, want ErrCorrupt", name, err)
		}
	}
}

func TestLevels(t *testing.T) {
	for level := minLevel; level <= maxLevel; level++ {
		params, err := filter().Parse(map[string]string{"level": fmt.Sprint(level)})
		if err != nil || !slices.Equal(params, Options{Level: level}.Stage().Params) || filter().Format(params) != fmt.Sprint("level=", level) {
			t.Fatalf("Parse of level %d gave %v, %v", level, params, err)
		}
		if stored, err := filter().Setup(codec.Dataset{}, params); err != nil || !slices.Equal(stored, params) {
			t.Errorf("Setup of level %d gave %v, %v", level, stored, err)
		}
		codectest.Equal(t, codectest.Encode(t, filter(), params, []byte("x"))[:4], fmt.Append(nil, "BZh", level))
	}
	if params, err := filter().Parse(nil); err != nil || !slices.Equal(params, Options{}.Stage().Params) || params[0] != 9 {
		t.Errorf("no options gave %v, %v", params, err)
	}
}

func TestBadLevels(t *testing.T) {
	bad := [][]uint32{{0}}
	for _, level := range []int{-1, 10, 1<<32 + 5} {
		bad = append(bad, Options{Level: level}.Stage().Params)
	}
	for _, params := range bad {
		_, setupErr := filter().Setup(codec.Dataset{}, params)
		_, encodeErr := new(codec.Buffer).Encode(encode, []byte("x"), params, 100)
		_, parseErr := filter().Parse(map[string]string{"level": fmt.Sprint(params[0])})
		if setupErr == nil || encodeErr == nil || parseErr == nil {
			t.Errorf("%v: Setup gave %v, Encode %v and Parse %v", params, setupErr, encodeErr, parseErr)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, kind := range codectest.Kinds {
		f.Add(codectest.Encode(f, filter(), []uint32{1}, codectest.Sample(kind, 500)))
	}
	f.Fuzz(func(t *testing.T, chunk []byte) { codectest.FuzzDecode(t, filter(), nil, chunk) })
}

func BenchmarkBzip2(b *testing.B) {
	for _, size := range []int{4 << 10, 1 << 20} {
		b.Run(fmt.Sprint("size=", size), func(b *testing.B) {
			codectest.Benchmark(b, filter(), nil, codectest.Sample(codectest.Counts, size))
		})
	}
}
