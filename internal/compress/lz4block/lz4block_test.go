package lz4block_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pierrec/lz4/v4"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/lz4block"
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/testenv"
)

type compressor func(dst, src []byte, level int) int

var library lz4.CompressorCCompat

// compressLikeC gives the bytes of the C library's LZ4_compress_fast.
func compressLikeC(dst, src []byte, acceleration int) int {
	library.Acceleration = acceleration
	n, _ := library.CompressBlock(src, dst)
	return n
}

func (c compressor) block(src []byte, level int) []byte {
	dst := make([]byte, lz4block.Bound(len(src)))
	return dst[:c(dst, src, level)]
}

// planes returns n bytes of a kind of numbers after the byte shuffle.
func planes(kind codectest.Kind, n int) []byte {
	dst := make([]byte, n)
	shuffle.Bytes(dst, codectest.Sample(kind, n), kind.ElemSize())
	return dst
}

var numbers = []codectest.Kind{codectest.Counts, codectest.Field, codectest.Ticks}

func TestRoundTrip(t *testing.T) {
	for name, c := range map[string]compressor{"fast": lz4block.Compress, "hc": lz4block.CompressHC, "c": compressLikeC} {
		t.Run(name, func(t *testing.T) {
			for _, kind := range codectest.Kinds {
				for i, n := range []int{70001, 0, 1, 12, 13, 100, 8192, 3000} {
					src, level := codectest.Sample(kind, n), 3*i-1
					block := c.block(src, level)
					got := codectest.Guarded(t, make([]byte, n))
					if err := lz4block.Decompress(got, codectest.Guarded(t, block)); err != nil {
						t.Fatalf("%d bytes of %s: %v", n, kind, err)
					}
					codectest.Equal(t, got, src)
					if size := c(codectest.Guarded(t, block[1:]), src, level); size != 0 {
						t.Fatalf("%d bytes of %s took %d, with room for %d", n, kind, size, len(block)-1)
					}
				}
			}
		})
	}
}

func TestSizeIsNearC(t *testing.T) {
	for _, kind := range numbers {
		for _, n := range []int{8 << 10, 1 << 20} {
			for _, acceleration := range []int{1, 5} {
				src := planes(kind, n)
				ours := len(compressor(lz4block.Compress).block(src, acceleration))
				theirs := len(compressor(compressLikeC).block(src, acceleration))
				if ours > theirs*105/100 {
					t.Errorf("%d bytes of %s at acceleration %d take %d, and %d in C", n, kind, acceleration, ours, theirs)
				}
			}
		}
	}
}

func TestCorrupt(t *testing.T) {
	// The padding puts the fault where the library's fast loop meets it.
	padding := append([]byte{0xf0, 185}, make([]byte, 200)...)
	for name, c := range map[string]struct {
		block []byte
		size  int
	}{
		"empty":            {nil, 0},
		"too short":        {[]byte{0x10, 'a'}, 2},
		"too long":         {[]byte{0x20, 'a', 'b'}, 1},
		"cut literals":     {[]byte{0x30, 'a', 'b'}, 3},
		"distance 0":       {slices.Concat([]byte{0x10, 'a', 0, 0}, padding), 205},
		"before the start": {slices.Concat([]byte{0x10, 'a', 2, 0}, padding), 205},
		"endless literals": {bytes.Repeat([]byte{0xff}, 5000), 1000},
		"endless match":    {append([]byte{0x1f, 'a', 1, 0}, bytes.Repeat([]byte{0xff}, 5000)...), 1000},
	} {
		dst := codectest.GuardedFront(t, make([]byte, c.size))
		if err := lz4block.Decompress(dst, codectest.Guarded(t, c.block)); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("%s: got %v, want ErrCorrupt", name, err)
		}
	}
}

// agreeWithLibrary checks that Decompress makes of any bytes what pierrec/lz4 does.
func agreeWithLibrary(t *testing.T, block []byte, size int) {
	t.Helper()
	want := make([]byte, size)
	n, wantErr := lz4.UncompressBlock(block, want)
	valid := wantErr == nil && n == size && len(block) > 0
	for _, guard := range []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront} {
		got := guard(t, bytes.Repeat([]byte{0xa5}, size))
		if err := lz4block.Decompress(got, guard(t, block)); (err == nil) != valid {
			t.Fatalf("got %v, and pierrec/lz4 got %d of %d bytes and %v", err, n, size, wantErr)
		}
		if valid {
			codectest.Equal(t, got, want)
		}
	}
}

func TestDamaged(t *testing.T) {
	const size = 5000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, kind := range []codectest.Kind{codectest.Runs, codectest.Counts} {
		block := compressor(compressLikeC).block(codectest.Sample(kind, size), 1)
		for i := range 500 {
			damaged := bytes.Clone(block[:len(block)-i%2*rng.IntN(len(block))])
			damaged[rng.IntN(len(damaged))] = byte(rng.Uint32())
			agreeWithLibrary(t, damaged, size-rng.IntN(2)*rng.IntN(size))
		}
	}
}

func FuzzDecompress(f *testing.F) {
	for _, kind := range codectest.Kinds {
		f.Add(compressor(compressLikeC).block(codectest.Sample(kind, 2000), 1), uint16(2000))
	}
	f.Fuzz(func(t *testing.T, block []byte, size uint16) { agreeWithLibrary(t, block, int(size)) })
}

func TestNoAllocs(t *testing.T) {
	if testenv.Sanitized {
		t.Skip("pools drop items under the race detector")
	}
	src := planes(codectest.Counts, 1<<16)
	block := make([]byte, lz4block.Bound(len(src)))
	for _, c := range []compressor{lz4block.Compress, lz4block.CompressHC} {
		allocs := testing.AllocsPerRun(5, func() {
			if err := lz4block.Decompress(src, block[:c(block, src, 4)]); err != nil {
				t.Fatal(err)
			}
		})
		if allocs != 0 {
			t.Errorf("a round trip allocates %v times", allocs)
		}
	}
}
