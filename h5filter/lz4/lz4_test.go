package lz4

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

// chunk frames blocks as they are stored.
func chunk(total uint64, blockSize uint32, blocks ...string) []byte {
	b := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, total), blockSize)
	for _, block := range blocks {
		b = append(binary.BigEndian.AppendUint32(b, uint32(len(block))), block...)
	}
	return b
}

func TestRoundTrips(t *testing.T) {
	for _, params := range [][]uint32{nil, {0}, {3}, {4096}, {maxBlock, 7}} {
		t.Run(fmt.Sprint(params), func(t *testing.T) { codectest.RoundTrips(t, filter(), params, 1) })
	}
}

// hdf5plugin 6 wrote these chunks, and we write the same.
func TestChunksFromC(t *testing.T) {
	abc := strings.Repeat("abc", 100)
	for _, c := range []struct {
		block       uint32
		data, chunk string
	}{
		{0, abc + "0123456789", "\x00\x00\x00\x00\x00\x00\x01\x36\x00\x00\x01\x36\x00\x00\x00\x13?abc\x03\x00\xff\x17\xa00123456789"},
		{32, abc[:32] + "0123456789", "\x00\x00\x00\x00\x00\x00\x00\x2a\x00\x00\x00\x20\x00\x00\x00\x0d?abc\x03\x00\x05Pabcab\x00\x00\x00\x0a0123456789"},
	} {
		codectest.DecodesTo(t, filter(), nil, []byte(c.chunk), []byte(c.data))
		codectest.Equal(t, codectest.Encode(t, filter(), []uint32{c.block}, []byte(c.data)), []byte(c.chunk))
	}
}

func TestHeaderDecides(t *testing.T) {
	codectest.DecodesTo(t, filter(), []uint32{2}, chunk(5, math.MaxUint32, "hello"), []byte("hello"))
	// A block may be compressed although it grew.
	codectest.DecodesTo(t, filter(), nil, chunk(5, 3, "\x30hel", "lo"), []byte("hello"))
}

// A block whose compressed form is exactly as long would be read as raw.
func TestBlockThatBreaksEven(t *testing.T) {
	for run := range 20 {
		src := []byte("ABCDEFGH" + strings.Repeat("z", run) + "abcdefghijklmnopqrstuvwxyz")
		if stored := codectest.RoundTrip(t, filter(), nil, src)[headerSize+prefixSize:]; len(stored) >= len(src) {
			codectest.Equal(t, stored, src)
		}
	}
}

func TestBadChunks(t *testing.T) {
	good := codectest.Encode(t, filter(), []uint32{3000}, codectest.Sample(codectest.Runs, 10_000))
	codectest.Truncated(t, filter(), nil, good)
	codectest.Damaged(t, filter(), nil, good)
	for name, c := range map[string]struct {
		chunk []byte
		want  error
	}{
		"empty":            {nil, codec.ErrCorrupt},
		"block size 0":     {chunk(5, 0, "hello"), codec.ErrCorrupt},
		"missing block":    {chunk(10, 5, "hello"), codec.ErrCorrupt},
		"empty block":      {chunk(5, 5, ""), codec.ErrCorrupt},
		"short block":      {chunk(5, 5, "\x20he"), codec.ErrCorrupt},
		"impossible claim": {chunk(codectest.Limit, 5, "hello"), codec.ErrCorrupt},
		"past the limit":   {chunk(codectest.Limit+1, 5, "hello"), codec.ErrTooLarge},
		"1 TiB":            {chunk(1<<40, 5, "hello"), codec.ErrTooLarge},
		"negative":         {chunk(math.MaxUint64, 5, "hello"), codec.ErrTooLarge},
	} {
		if _, err := codectest.Decode(t, filter(), nil, c.chunk, codectest.Limit); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// hdf5plugin's filter gives the data too.
func TestBytesAfterTheLastBlock(t *testing.T) {
	src := codectest.Sample(codectest.Text, 1000)
	for _, tail := range []string{"\x00", strings.Repeat("\x00", 8), "junk1234"} {
		codectest.DecodesTo(t, filter(), nil, append(codectest.Encode(t, filter(), nil, src), tail...), src)
	}
}

func TestChunksOf2GiBAreRefusedAtCreation(t *testing.T) {
	for size, want := range map[int]error{2<<30 - 1: nil, 2 << 30: codec.ErrTooLarge, 3 << 30: codec.ErrTooLarge} {
		if _, err := filter().Setup(codec.Dataset{ChunkBytes: size}, nil); !errors.Is(err, want) {
			t.Errorf("%d bytes gave %v, want %v", size, err, want)
		}
	}
}

// The lz4 command wrote this frame. It stands for 100 times "abc", and the ten digits.
const frameFromC = "\x04\x22\x4d\x18\x64\x40\xa7\x13\x00\x00\x00\x3f\x61\x62\x63\x03\x00\xff\x17\xa0\x30\x31\x32\x33\x34\x35\x36\x37\x38\x39\x00\x00\x00\x00\xc6\x54\x16\xfd"

func TestFrames(t *testing.T) {
	codectest.DecodesTo(t, filter(), nil, []byte(frameFromC), []byte(strings.Repeat("abc", 100)+"0123456789"))
	src := codectest.Sample(codectest.Runs, 200_000)
	for _, checksum := range []bool{false, true} {
		var frame bytes.Buffer
		w := lz4.NewWriter(&frame)
		err := w.Apply(lz4.BlockSizeOption(lz4.Block64Kb), lz4.ChecksumOption(checksum))
		if err == nil {
			_, err = w.Write(src)
		}
		if err != nil || w.Close() != nil {
			t.Fatal("the library failed: ", err)
		}
		codectest.DecodesTo(t, filter(), nil, frame.Bytes(), src)
		codectest.Truncated(t, filter(), nil, frame.Bytes())
		if _, err := codectest.Decode(t, filter(), nil, frame.Bytes(), len(src)-1); !errors.Is(err, codec.ErrTooLarge) {
			t.Errorf("past the limit: %v", err)
		}
	}
	codectest.Truncated(t, filter(), nil, []byte(frameFromC))
	codectest.Damaged(t, filter(), nil, []byte(frameFromC))
}

func TestBlockSizes(t *testing.T) {
	for size, valid := range map[int]bool{0: true, 1: true, maxBlock: true, maxBlock + 1: false, -1: false, 1 << 32: false} {
		params := Options{BlockSize: size}.Stage().Params
		stored, err := filter().Setup(codec.Dataset{}, params)
		if (err == nil) != valid || valid && !slices.Equal(stored, []uint32{uint32(size)}) {
			t.Errorf("Setup of %d gave %v, %v", size, stored, err)
		}
		if _, err := new(codec.Buffer).Encode(encode, []byte("x"), params, 100); (err == nil) != valid {
			t.Errorf("Encode with %d gave %v", size, err)
		}
		parsed, err := filter().Parse(map[string]string{"block": fmt.Sprint(size)})
		if (err == nil) != valid || valid && !slices.Equal(parsed, params) {
			t.Errorf("Parse of %d gave %v, %v", size, parsed, err)
		}
	}
}

func TestSpec(t *testing.T) {
	params, err := filter().Parse(nil)
	if err != nil || !slices.Equal(params, Options{}.Stage().Params) || filter().Format(params) != "" {
		t.Errorf("no options gave %v, %v", params, err)
	}
	if got := filter().Format([]uint32{4096}); got != "block=4096" {
		t.Errorf("Format gave %q", got)
	}
}

func TestNoAllocs(t *testing.T) {
	codectest.NoAllocs(t, filter(), []uint32{50_000}, codectest.Sample(codectest.Runs, 200_000))
}

func FuzzDecode(f *testing.F) {
	for _, kind := range codectest.Kinds {
		f.Add(codectest.Encode(f, filter(), []uint32{900}, codectest.Sample(kind, 2000)))
	}
	f.Add([]byte(frameFromC))
	f.Fuzz(func(t *testing.T, chunk []byte) { codectest.FuzzDecode(t, filter(), nil, chunk) })
}

func BenchmarkLZ4(b *testing.B) {
	for _, kind := range codectest.Kinds {
		b.Run("data="+string(kind), func(b *testing.B) { codectest.Benchmark(b, filter(), nil, codectest.Sample(kind, 1<<20)) })
	}
}
