// Package lzparsetest holds the checks that zstd frames and zlib streams share.
package lzparsetest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/test/codectest"
)

// A Subject is a format under test.
type Subject struct {
	Bound      func(n int) int
	Compress   func(dst, src []byte, level int) int
	Decompress func(dst, src []byte) error
	// Library is an independent decoder. It need return no more than FuzzLimit bytes.
	Library func(src []byte) ([]byte, error)
}

// FuzzLimit is the most that a fuzz target decodes.
const FuzzLimit = 1 << 20

// Shuffled returns sample data in byte planes.
func Shuffled(kind codectest.Kind, n int) []byte {
	planes := make([]byte, n)
	shuffle.Bytes(planes, codectest.Sample(kind, n), kind.ElemSize())
	return planes
}

// Patchwork returns n bytes in stretches of all kinds and sizes, a different mix for each seed.
func Patchwork(seed uint64, n int) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	var data []byte
	for len(data) < n {
		patch := Shuffled(codectest.Kinds[rng.IntN(len(codectest.Kinds))], 1+rng.IntN(1+n>>rng.IntN(8)))
		mask, offset := byte(0xff>>rng.IntN(8)), byte(rng.IntN(2)*rng.IntN(256))
		for _, b := range patch {
			data = append(data, b&mask+offset)
		}
	}
	return data[:n:n]
}

// Pipe returns what a command prints for an input.
func Pipe(t *testing.T, cmd *exec.Cmd, input []byte) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}

// Encode compresses src within its bound.
func (s Subject) Encode(t testing.TB, src []byte, level int) []byte {
	t.Helper()
	dst := make([]byte, s.Bound(len(src)))
	n := s.Compress(dst, src, level)
	if n == 0 {
		t.Fatalf("%d bytes at level %d do not fit in their bound", len(src), level)
	}
	return dst[:n:n]
}

// DecodesTo checks that stored decodes to want, with a guard page at either end of both.
func (s Subject) DecodesTo(t testing.TB, stored, want []byte) {
	t.Helper()
	for _, guarded := range []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront} {
		got := guarded(t, bytes.Repeat([]byte{0xa5}, len(want)))
		if err := s.Decompress(got, guarded(t, stored)); err != nil {
			t.Fatalf("decoding %d bytes: %v", len(want), err)
		}
		codectest.Equal(t, got, want)
	}
}

// RoundTrip checks that both decoders read what we write.
func (s Subject) RoundTrip(t testing.TB, src []byte, level int) {
	t.Helper()
	stored := s.Encode(t, src, level)
	s.DecodesTo(t, stored, src)
	got, err := s.Library(stored)
	if err != nil {
		t.Fatalf("the library cannot read %d bytes at level %d: %v", len(src), level, err)
	}
	codectest.Equal(t, got, src)
}

// RoundTrips runs RoundTrip on mixed data of many sizes.
func (s Subject) RoundTrips(t *testing.T, levels ...int) {
	for _, level := range levels {
		t.Run(fmt.Sprint("level=", level), func(t *testing.T) {
			for i, n := 0, 0; n < 400_000; i, n = i+1, n+1+n/4 {
				s.RoundTrip(t, Patchwork(uint64(level<<8+i), n), level)
			}
			for _, n := range []int{1<<16 - 1, 1 << 16, 1 << 17, 1<<17 + 1} {
				s.RoundTrip(t, codectest.Sample(codectest.Random, n), level)
				s.RoundTrip(t, make([]byte, n), level)
			}
		})
	}
}

// WrongSizes checks both directions with destinations of the wrong length.
func (s Subject) WrongSizes(t *testing.T, level int) {
	for _, kind := range codectest.Kinds {
		src := Shuffled(kind, 5000)
		stored := s.Encode(t, src, level)
		exact := make([]byte, len(stored))
		codectest.Equal(t, exact[:s.Compress(exact, src, level)], stored)
		for _, n := range []int{0, 5, len(stored) / 2, len(stored) - 1} {
			if got := s.Compress(make([]byte, n), src, level); got != 0 {
				t.Errorf("%s: wrote %d bytes into %d", kind, got, n)
			}
		}
		for _, n := range []int{0, 1, len(src) / 2, len(src) - 1, len(src) + 1} {
			if err := s.Decompress(codectest.Guarded(t, make([]byte, n)), stored); !errors.Is(err, codec.ErrCorrupt) {
				t.Errorf("%s: decoding %d bytes into %d gave %v", kind, len(src), n, err)
			}
		}
	}
}

// NearC checks that we read what compress, the C library, writes, and that what
// we write is at most so many percent larger.
func (s Subject) NearC(t *testing.T, level, percent int, compress func(src []byte) []byte) {
	t.Helper()
	for _, kind := range []codectest.Kind{codectest.Counts, codectest.Field, codectest.Ticks, codectest.Runs} {
		src := Shuffled(kind, 256<<10)
		theirs, ours := compress(src), s.Encode(t, src, level)
		s.DecodesTo(t, theirs, src)
		if len(ours) > len(theirs)*(100+percent)/100 {
			t.Errorf("%s at level %d: %d bytes, and C writes %d", kind, level, len(ours), len(theirs))
		}
	}
}

// FuzzRoundTrip is a fuzz target for the encoder.
func (s Subject) FuzzRoundTrip(f *testing.F) {
	for seed := range 12 {
		f.Add(Patchwork(uint64(seed), 5<<seed), int8(seed))
	}
	f.Fuzz(func(t *testing.T, src []byte, level int8) { s.RoundTrip(t, src, int(level)) })
}

// Codec returns s as a filter for chunks of one size.
func (s Subject) Codec(level, size int) *codec.Codec {
	return &codec.Codec{
		Encode: func(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
			dst, err := out.Get(s.Bound(size))
			return dst[:s.Compress(dst, src, level)], err
		},
		Decode: func(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
			dst, err := out.Get(size)
			return dst, errors.Join(err, s.Decompress(dst, src))
		},
	}
}

// Benchmark times both directions on each kind of data, in chunks of the given size.
func (s Subject) Benchmark(b *testing.B, impl string, level, size int) {
	for _, kind := range codectest.Kinds {
		b.Run(fmt.Sprintf("data=%s/size=%d/level=%d/impl=%s", kind, size, level, impl), func(b *testing.B) {
			codectest.Benchmark(b, s.Codec(level, size), nil, Shuffled(kind, size))
		})
	}
}
