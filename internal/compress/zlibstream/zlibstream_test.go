package zlibstream

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	stdadler "hash/adler32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

// withoutKernels runs f on the Go code alone.
func withoutKernels(f func()) {
	defer func(was bool) { useKernels = was }(useKernels)
	useKernels = false
	f()
}

// guards place data against an inaccessible page, at either end.
var guards = []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront}

func ours(level int) codectest.Coder {
	return codectest.Coder{
		Compress:   func(dst, src []byte) int { return Compress(dst, src, level) },
		Decompress: decompress,
	}
}

// patchwork returns n bytes in stretches of all kinds and sizes, a different mix for each seed.
func patchwork(seed uint64, n int) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	var data []byte
	for len(data) < n {
		kind := codectest.Kinds[rng.IntN(len(codectest.Kinds))]
		size := 1 + rng.IntN(1+n>>rng.IntN(8))
		patch := codectest.Array{ElemSize: kind.ElemSize(), Data: codectest.Sample(kind, size)}
		if rng.IntN(2) == 0 {
			patch = patch.Shuffled()
		}
		mask, offset := byte(0xff>>rng.IntN(8)), byte(rng.IntN(2)*rng.IntN(256))
		for _, b := range patch.Data {
			data = append(data, b&mask+offset)
		}
	}
	return data[:n:n]
}

// decodesTo checks that stream decodes to want, between guards and without kernels.
func decodesTo(t testing.TB, stream, want []byte) {
	t.Helper()
	for _, guard := range guards {
		got := guard(t, bytes.Repeat([]byte{0xa5}, len(want)))
		err := Decompress(got, guard(t, stream))
		if err != nil {
			t.Fatalf("decoding %d bytes: %v", len(want), err)
		}
		codectest.Equal(t, got, want)
	}
	withoutKernels(func() { ours(0).DecodesTo(t, stream, want) })
}

// roundTrip returns the stream for src. It checks that the stream fits its bound,
// decodes to src, and is what a new encoder writes without kernels.
func roundTrip(t testing.TB, src []byte, level int) []byte {
	t.Helper()
	var want []byte
	withoutKernels(func() {
		want = make([]byte, Bound(len(src)))
		n, _ := newEncoder().deflate(want, piece{data: src, last: true}, level)
		want = want[:n]
	})
	var stream []byte
	for _, guard := range guards {
		stream = make([]byte, Bound(len(src)))
		stream = stream[:Compress(stream, guard(t, src), level)]
		if len(stream) == 0 {
			t.Fatalf("%d bytes at level %d do not fit in their bound", len(src), level)
		}
		codectest.Equal(t, stream[headerSize:len(stream)-checksumSize], want)
	}
	decodesTo(t, stream, src)
	return stream
}

func TestRoundTrips(t *testing.T) {
	for _, level := range []int{0, 1, 2, 4, 6, 9} {
		t.Run(fmt.Sprint("level=", level), func(t *testing.T) {
			for n := 0; n < 400_000; n += 1 + n/3 {
				roundTrip(t, patchwork(uint64(level+n), n), level)
			}
			for _, n := range []int{1<<16 - 1, 1 << 16, shortInput + 1} {
				roundTrip(t, codectest.Sample(codectest.Random, n), level)
				roundTrip(t, make([]byte, n), level)
			}
		})
	}
}

// repeated returns noise of the given period, a repeat of it, and some more noise.
func repeated(period, length int) []byte {
	data := codectest.Sample(codectest.Random, period)
	for range length {
		data = append(data, data[len(data)-period])
	}
	return append(data, codectest.Sample(codectest.Random, 600)...)
}

func TestEveryShortPeriodAndLength(t *testing.T) {
	for n := 1; n < 300; n++ {
		roundTrip(t, slices.Concat(repeated(n, 700), repeated(9, n), repeated(40, n), repeated(70, n)), 2)
	}
}

func TestLongerThanTheKernelWindow(t *testing.T) {
	roundTrip(t, repeated(1000, 2*kernelWindow), 4)
}

// Noise makes the encoder stop searching, which must not cost it a repeat of that noise.
func TestRepeatedNoise(t *testing.T) {
	for _, period := range []int{5000, 20_000, maxDistance, maxDistance + 1} {
		stream := roundTrip(t, repeated(period, 200_000), 1)
		if period <= maxDistance && len(stream) > period+4000 {
			t.Errorf("noise with a period of %d takes %d bytes", period, len(stream))
		}
	}
}

// Nearly a token for each byte, with enough gain to keep them, makes the fullest blocks.
func TestFullBlocks(t *testing.T) {
	src := codectest.Sample(codectest.Random, 400_000)
	for at := 100; at+30 < len(src); at += 500 {
		copy(src[at:at+30], src[at-70:])
	}
	for size := len(src); size > len(src)-8*longStep; size -= longStep - 1 {
		if stream := roundTrip(t, src[:size], 7); len(stream) > size*98/100 {
			t.Errorf("%d bytes take %d", size, len(stream))
		}
	}
}

func TestWrongSizes(t *testing.T) {
	for _, level := range []int{0, 4} {
		for _, kind := range codectest.Kinds {
			src := codectest.Sample(kind, 5000)
			stream := ours(level).Encode(t, src)
			exact := make([]byte, len(stream))
			codectest.Equal(t, exact[:Compress(exact, src, level)], stream)
			for _, n := range []int{0, 5, len(stream) / 2, len(stream) - 1} {
				if got := Compress(make([]byte, n), src, level); got != 0 {
					t.Errorf("%s: wrote %d bytes into %d", kind, got, n)
				}
			}
			for _, n := range []int{0, 1, len(src) / 2, len(src) - 1, len(src) + 1} {
				err := Decompress(codectest.Guarded(t, make([]byte, n)), stream)
				if !errors.Is(err, codec.ErrCorrupt) {
					t.Errorf("%s: decoding %d bytes into %d gave %v", kind, len(src), n, err)
				}
			}
		}
	}
}

// The kernel checks its place once in a round, so its margins must hold the longest round.
func TestEveryEndOfEitherBuffer(t *testing.T) {
	src := slices.Concat(repeated(3, 300), repeated(50, 300), repeated(100, 300), make([]byte, 1000))
	stream := ours(4).Encode(t, src)
	dst, cut := codectest.Guarded(t, src), codectest.Guarded(t, stream)
	for n := range len(src) {
		if _, err := decompress(dst[len(dst)-n:], stream); !errors.Is(err, io.ErrShortBuffer) {
			t.Fatalf("room for %d of %d bytes gave %v", n, len(src), err)
		}
	}
	for n := range len(stream) {
		start := cut[len(cut)-n:]
		copy(start, stream)
		if _, err := decompress(dst, start); !errors.Is(err, codec.ErrCorrupt) {
			t.Fatalf("%d of %d stored bytes gave %v", n, len(stream), err)
		}
	}
}

func TestLongCodes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	src := make([]byte, 60_000)
	for i := range src {
		src[i] = byte(rng.ExpFloat64() * 1.5) // each value half as common as the last
	}
	var stream bytes.Buffer
	w, err := zlib.NewWriterLevel(&stream, zlib.HuffmanOnly)
	if err == nil {
		_, err = w.Write(src)
	}
	if err != nil || w.Close() != nil {
		t.Fatal("the standard library failed: ", err)
	}
	decodesTo(t, stream.Bytes(), src)
}

func TestBytesAfterTheStreamAreIgnored(t *testing.T) {
	src := codectest.Sample(codectest.Text, 1000)
	decodesTo(t, append(ours(4).Encode(t, src), "padding"...), src)
}

func TestAdler32(t *testing.T) {
	check := func() {
		for _, data := range [][]byte{codectest.Sample(codectest.Random, 3<<20), bytes.Repeat([]byte{0xff}, 3<<20)} {
			for n := 0; n <= len(data); n += 1 + n/3 {
				if got, want := adler32(data[:n]), stdadler.Checksum(data[:n]); got != want {
					t.Fatalf("%d bytes: got %#x, want %#x", n, got, want)
				}
			}
		}
	}
	check()
	withoutKernels(check)
}

func TestNoAllocs(t *testing.T) {
	filter := &codec.Codec{
		Encode: func(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
			dst, err := out.Get(Bound(len(src)))
			return dst[:Compress(dst, src, 4)], err
		},
		Decode: func(out codec.Output, src []byte, _ []uint32) ([]byte, error) { return Decode(out, src) },
	}
	codectest.NoAllocs(t, filter, nil, patchwork(1, 300_000))
}
