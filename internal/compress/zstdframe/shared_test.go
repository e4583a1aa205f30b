package zstdframe

import (
	"bytes"
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	libzstd "github.com/DataDog/zstd"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

// decompressInTurns is decompressShared on one goroutine, which takes a seeded number
// of blocks before it writes them. So the same blocks are prepared in every run.
func decompressInTurns(dst, src []byte) error {
	f, err := newSharedFrame(dst, src)
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(5, uint64(len(src))))
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.err == nil && !f.ended {
		for n := 1 + rng.IntN(maxAhead/2); n > 0 && f.err == nil && !f.ended; n-- {
			f.err = f.take()
		}
		for f.err == nil && f.written < f.taken {
			f.writeOldest()
		}
	}
	return cmp.Or(f.err, f.finish())
}

// checkSharedAgrees checks that sharing a frame gives what Decompress does, or
// refuses what that refuses.
func checkSharedAgrees(t testing.TB, dst, frames []byte) {
	t.Helper()
	errAlone := Decompress(dst, frames)
	want := slices.Clone(dst)
	clear(dst)
	err := decompressInTurns(dst, frames)
	switch {
	case errors.Is(err, errNotShared):
	case (err == nil) != (errAlone == nil):
		t.Fatalf("shared, the frame gives %v, and alone %v\n%.2000x", err, errAlone, frames)
	case err == nil:
		codectest.Equal(t, dst, want)
	}
}

// inShortBlocks returns a frame of many blocks, which often take over a code or a table.
func inShortBlocks(t testing.TB, src []byte, level int) []byte {
	var frame bytes.Buffer
	w := libzstd.NewWriterLevel(&frame, level)
	for part := range slices.Chunk(src, 700) {
		_, err := w.Write(part)
		if err := errors.Join(err, w.Flush()); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return frame.Bytes()
}

func TestSharedBlocksInheritCodesAndTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 7))
	for seed := range uint64(12) {
		src := slices.Concat(codectest.Sample(codectest.Text, 10_000), patchwork(seed, 20_000))
		good := inShortBlocks(t, src, 1+int(seed)*3/2)
		dst := codectest.Guarded(t, make([]byte, len(src)))
		eachPath(func() {
			clear(dst)
			if err := decompressInTurns(dst, good); err != nil {
				t.Fatal(err)
			}
			codectest.Equal(t, dst, src)
		})
		frame := codectest.Guarded(t, good)
		for range 100 {
			copy(frame, good)
			frame[rng.IntN(len(frame))] ^= 1 << rng.IntN(8)
			checkAgainstLibraries(t, dst, frame)
		}
	}
}

func TestGoroutinesShareALargeFrame(t *testing.T) {
	codecWith := func(decode codec.Func) *codec.Codec {
		compress := func(_ codec.Output, src []byte, level []uint32) ([]byte, error) {
			return encode(t, src, int(level[0])), nil
		}
		return &codec.Codec{Encode: compress, Decode: decode}
	}
	src := slices.Concat(patchwork(1, leastSharedBytes), codectest.Sample(codectest.Text, leastSharedBytes))
	// Decode would hide a failure of the sharing, so that is called by itself too.
	withoutRetry := func(out codec.Output, frame []byte, _ []uint32) ([]byte, error) {
		dst := make([]byte, len(src))
		return dst, decompressShared(out, dst, frame)
	}
	decode := func(out codec.Output, frame []byte, _ []uint32) ([]byte, error) { return Decode(out, frame) }
	for _, level := range []uint32{1, 3, 9} {
		codectest.DecodesInParallel(t, codecWith(withoutRetry), []uint32{level}, src)
		codectest.DecodesInParallel(t, codecWith(decode), []uint32{level}, src)
	}
}
