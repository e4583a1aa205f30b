package lz77

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pierrec/lz4/v4"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

// withoutKernels runs f on the Go code alone.
func withoutKernels(f func()) {
	defer func(was bool) { useKernels = was }(useKernels)
	useKernels = false
	f()
}

// A placer copies data to the memory that a check should use.
type placer func(testing.TB, []byte) []byte

func onHeap(_ testing.TB, data []byte) []byte { return slices.Clip(bytes.Clone(data)) }

func dirty(n int) []byte { return bytes.Repeat([]byte{0xa5}, n) }

// checkLZ4 checks the block for src against the Go search and pierrec/lz4.
func checkLZ4(t testing.TB, place placer, src []byte, acceleration int) {
	t.Helper()
	src = place(t, src)
	dst := place(t, dirty(lz4.CompressBlockBound(len(src))))
	block := dst[:CompressLZ4(dst, src, acceleration)]
	withoutKernels(func() {
		want := make([]byte, len(dst))
		codectest.Equal(t, block, want[:CompressLZ4(want, src, acceleration)])
	})
	exact := place(t, dirty(len(block)))
	codectest.Equal(t, exact[:CompressLZ4(exact, src, acceleration)], block)
	for _, room := range []int{len(block) - 1, len(block) / 2} {
		if n := CompressLZ4(place(t, dirty(room)), src, acceleration); n != 0 {
			t.Fatalf("a block of %d bytes took %d of %d", len(block), n, room)
		}
	}
	checkLZ4End(t, block, len(src))

	got := make([]byte, len(src))
	if n, err := lz4.UncompressBlock(block, got); len(src) > 0 && (err != nil || n != len(src)) {
		t.Fatalf("pierrec/lz4 read %d of %d bytes: %v", n, len(src), err)
	}
	codectest.Equal(t, got, src)
}

// checkLZ4End checks the rules on a block's end, which C decoders rely on.
func checkLZ4End(t testing.TB, block []byte, size int) {
	t.Helper()
	count := func(n int) int {
		for more := n == 15; more; block = block[1:] {
			n, more = n+int(block[0]), block[0] == 255
		}
		return n
	}
	for pos := 0; ; {
		token := int(block[0])
		block = block[1:]
		literals := count(token >> 4)
		if literals == len(block) {
			return
		}
		block = block[literals+2:]
		start := pos + literals
		pos = start + count(token&15) + 4
		if start > size-12 || pos > size-5 {
			t.Fatalf("a match covers bytes %d to %d of %d", start, pos, size)
		}
	}
}

// checkLZF checks that the stream for src is the Go search's, and holds src.
func checkLZF(t testing.TB, place placer, src []byte) {
	t.Helper()
	src = place(t, src)
	dst := place(t, dirty(BoundLZF(len(src))))
	stream := dst[:CompressLZF(dst, src)]
	withoutKernels(func() {
		want := make([]byte, len(dst))
		codectest.Equal(t, stream, want[:CompressLZF(want, src)])
	})
	got, err := decodeLZFBothWays(t, place, stream, len(src))
	if err != nil {
		t.Fatal(err)
	}
	codectest.Equal(t, got, src)
}

// decodeLZFBothWays decodes any bytes into size bytes, and checks that the
// kernel, the Go code and DecodedLenLZF agree.
func decodeLZFBothWays(t testing.TB, place placer, stream []byte, size int) ([]byte, error) {
	t.Helper()
	got := place(t, dirty(size))
	n, err := DecompressLZF(got, place(t, stream))
	withoutKernels(func() {
		want := make([]byte, size)
		wantN, wantErr := DecompressLZF(want, stream)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("the error is %v, and %v without the kernel", err, wantErr)
		}
		codectest.Equal(t, got[:n], want[:wantN])
	})
	measured, measureErr := DecodedLenLZF(stream)
	switch {
	case err == nil && measureErr == nil && measured == uint64(n):
	case errors.Is(err, io.ErrShortBuffer) && (measureErr != nil || measured > uint64(size)):
	case errors.Is(err, codec.ErrCorrupt) && errors.Is(measureErr, codec.ErrCorrupt):
	default:
		t.Fatalf("decoded %d bytes (%v) but measured %d (%v)", n, err, measured, measureErr)
	}
	return got[:n], err
}

func checkBoth(t *testing.T, src []byte, acceleration int) {
	t.Helper()
	for _, place := range []placer{codectest.Guarded, codectest.GuardedFront} {
		checkLZ4(t, place, src, acceleration)
		checkLZF(t, place, src)
	}
}

func TestSamples(t *testing.T) {
	for _, kind := range codectest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			for n := range 140 {
				checkBoth(t, codectest.Sample(kind, n), 1)
			}
			for _, n := range []int{400, 8192, 8193, 1<<16 - 1, 1<<16 + 13, 150001} {
				for _, acceleration := range []int{-1, 1, 5, 1 << 30} {
					checkBoth(t, codectest.Sample(kind, n), acceleration)
				}
			}
		})
	}
}

func TestPastKernelWindow(t *testing.T) {
	for _, kind := range []codectest.Kind{codectest.Zeros, codectest.Random, codectest.Runs} {
		checkBoth(t, codectest.Sample(kind, 2*kernelWindow+77), 1)
	}
}

// repeated returns noise of the given period, a repeat of it, and fresh noise.
func repeated(period, length, after int) []byte {
	data := codectest.Sample(codectest.Random, period)
	for range length {
		data = append(data, data[len(data)-period])
	}
	return append(data, codectest.Sample(codectest.Random, after)...)
}

func TestEveryShortPeriodAndLength(t *testing.T) {
	for n := 1; n < 560; n++ {
		for _, src := range [][]byte{repeated(n, 300, 130), repeated(9, n, 130), repeated(40, n, 130)} {
			checkLZ4(t, onHeap, src, 1)
			checkLZF(t, onHeap, src)
		}
	}
}

func TestEdgeOfWindow(t *testing.T) {
	for _, window := range []int{lzfWindow, lz4Window} {
		for period := window - 1; period <= window+1; period++ {
			// A run in between keeps the table from forgetting the start.
			noise := codectest.Sample(codectest.Random, 100)
			checkBoth(t, slices.Concat(noise, make([]byte, period-len(noise)), noise, make([]byte, 100)), 1)
		}
	}
}

// Noise makes the search skip, which must not cost it the run that follows.
func TestRunAfterNoise(t *testing.T) {
	const n = 1 << 19
	src := append(codectest.Sample(codectest.Random, n), make([]byte, n)...)
	dst := make([]byte, BoundLZF(len(src)))
	for name, size := range map[string]int{"LZ4": CompressLZ4(dst, src, 9), "LZF": CompressLZF(dst, src)} {
		if size > n+n/20 {
			t.Errorf("%s took %d bytes for %d of noise", name, size, n)
		}
	}
}

func TestDamagedLZF(t *testing.T) {
	src := codectest.Sample(codectest.Runs, 5000)
	stream := make([]byte, BoundLZF(len(src)))
	stream = stream[:CompressLZF(stream, src)]
	rng := rand.New(rand.NewPCG(1, 2))
	failures := 0
	for i := range 1000 {
		damaged := bytes.Clone(stream[:len(stream)-i%2*rng.IntN(len(stream))])
		damaged[rng.IntN(len(damaged))] = byte(rng.Uint32())
		place := []placer{codectest.Guarded, codectest.GuardedFront}[rng.IntN(2)]
		if _, err := decodeLZFBothWays(t, place, damaged, len(src)-rng.IntN(2)*rng.IntN(len(src))); err != nil {
			failures++
		}
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}

func FuzzCompress(f *testing.F) {
	for _, kind := range codectest.Kinds {
		f.Add(codectest.Sample(kind, 700), 1)
	}
	f.Fuzz(func(t *testing.T, src []byte, acceleration int) {
		checkLZ4(t, codectest.Guarded, src, acceleration)
		checkLZF(t, codectest.Guarded, src)
	})
}

func FuzzDecompressLZF(f *testing.F) {
	for _, kind := range codectest.Kinds {
		stream := make([]byte, BoundLZF(2000))
		f.Add(stream[:CompressLZF(stream, codectest.Sample(kind, 2000))], uint16(2000))
	}
	f.Fuzz(func(t *testing.T, stream []byte, size uint16) {
		_, _ = decodeLZFBothWays(t, codectest.Guarded, stream, int(size))
	})
}

// A plane of a counter is a row of short runs that comes round again.
func TestLZFFindsARepeatedRowOfRuns(t *testing.T) {
	src := make([]byte, 64<<10)
	for i := range src {
		src[i] = byte(i / 16)
	}
	dst := make([]byte, BoundLZF(len(src)))
	if first, all := CompressLZF(dst, src[:4096]), CompressLZF(dst, src); all > 2*first {
		t.Errorf("one row takes %d bytes, and sixteen take %d", first, all)
	}
}
