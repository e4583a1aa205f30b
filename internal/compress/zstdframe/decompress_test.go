package zstdframe

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func TestWrongSizes(t *testing.T) {
	for _, kind := range codectest.Kinds {
		src := shuffled(kind, 5000)
		frame := encode(t, src, 3)
		for _, size := range []int{0, 1, len(src) / 2, len(src) - 1, len(src) + 1} {
			dst := codectest.Guarded(t, make([]byte, size))
			eachPath(func() {
				if err := Decompress(dst, frame); !errors.Is(err, codec.ErrCorrupt) {
					t.Errorf("%s: %d bytes read as %d: %v", kind, len(src), size, err)
				}
			})
		}
	}
}

// The zstd program streams its input, so these frames have no content size.
func TestFramesOfTheCommand(t *testing.T) {
	settings := [][]string{{"--fast=5"}, {"-1"}, {"-7"}, {"-16"}, {"-13", "--target-compressed-block-size=1500"}}
	for i, options := range settings {
		for _, n := range []int{200, 3000, 400_000} {
			src := patchwork(uint64(i), n)
			decodesTo(t, zstdCommand(t, src, options...), src)
		}
	}
}

func TestFramesOfKlauspost(t *testing.T) {
	for seed := range uint64(24) {
		src := patchwork(seed, 100<<(seed%12))
		decodesTo(t, klauspostWriter.EncodeAll(src, nil), src)
	}
}

// checkAgainstLibraries decodes any bytes on each path, and the paths must agree.
// What libzstd and we both accept must give the same content.
//
// We may refuse only what libzstd or klauspost's decoder refuses too. One alone
// is no judge, since each lets pass some frames that the RFC forbids.
func checkAgainstLibraries(t *testing.T, dst, frames []byte) {
	want, errC := decodeInC(frames, len(dst))
	var results []string
	eachPath(func() {
		n, err := decompress(dst, frames)
		if err == nil {
			results = append(results, string(dst[:n]))
			if errC == nil {
				codectest.Equal(t, dst[:n], want)
			}
			checkSharedAgrees(t, dst[:n], frames)
			return
		}
		checkSharedAgrees(t, dst, frames)
		results = append(results, "refused")
		if !errors.Is(err, codec.ErrCorrupt) && !errors.Is(err, io.ErrShortBuffer) {
			t.Fatalf("the error wraps no sentinel: %v", err)
		}
		if errC != nil {
			return
		}
		second, errGo := klauspostReader.DecodeAll(frames, nil)
		if errGo == nil && bytes.Equal(second, want) {
			t.Fatalf("we refuse what both libraries read as %d bytes: %v\n%x", len(want), err, frames)
		}
	})
	if results[0] != results[len(results)-1] {
		t.Fatalf("the assembly gives %.80q, and Go gives %.80q", results[0], results[1])
	}
}

func TestDamagedFrames(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(24) {
		src := patchwork(seed, 100<<(seed%8))
		if seed%8 == 7 {
			src = skewed(12_000, float64(seed)/2) // enough literals for a packed table
		}
		guarded, good := codectest.Guarded, encode(t, src, 5)
		if seed%3 == 0 {
			guarded, good = codectest.GuardedFront, klauspostWriter.EncodeAll(src, nil)
		}
		dst, frame := guarded(t, src), guarded(t, good)
		checkAgainstLibraries(t, dst, frame)
		for range 500 {
			copy(frame, good)
			frame[rng.IntN(len(frame))] ^= 1 << rng.IntN(8)
			checkAgainstLibraries(t, dst, frame)
		}
	}
}

func TestMatchesStayWithinTheirFrame(t *testing.T) {
	// One sequence with no literals, whose distance is the recent 4.
	reaching := []byte("\x28\xb5\x2f\xfd\x20\x03\x3d\x00\x00\x00\x01\x54\x00\x00\x00\x01")
	src := append(encode(t, bytes.Repeat([]byte("ab"), 50), 3), reaching...)
	eachPath(func() {
		if _, err := decompress(make([]byte, 1000), src); !errors.Is(err, errDistance) {
			t.Errorf("got %v", err)
		}
	})
}

func FuzzDecompress(f *testing.F) {
	for seed := range uint64(16) {
		src := patchwork(seed, 50<<(seed%8))
		f.Add(encode(f, src, 1+int(seed)))
		f.Add(klauspostWriter.EncodeAll(src, nil))
	}
	f.Add(encode(f, skewed(9000, 6), 1))
	f.Add(inShortBlocks(f, codectest.Sample(codectest.Text, 6000), 9))
	dst := codectest.Guarded(f, make([]byte, 2*maxBlock))
	f.Fuzz(func(t *testing.T, frames []byte) { checkAgainstLibraries(t, dst, slices.Clip(frames)) })
}
