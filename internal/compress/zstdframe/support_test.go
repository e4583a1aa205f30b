package zstdframe

import (
	"bytes"
	"math/rand/v2"
	"os/exec"
	"testing"

	libzstd "github.com/DataDog/zstd"
	klauspost "github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var (
	klauspostReader, _ = klauspost.NewReader(nil, klauspost.WithDecoderMaxMemory(64<<20))
	klauspostWriter, _ = klauspost.NewWriter(nil, klauspost.WithEncoderCRC(false),
		klauspost.WithAllLitEntropyCompression(true))
)

// eachPath runs f with the assembly, where there is any, and without.
func eachPath(f func()) {
	f()
	if useAssembly {
		useAssembly = false
		defer func() { useAssembly = true }()
		f()
	}
}

// shuffled returns sample data in byte planes.
func shuffled(kind codectest.Kind, n int) []byte {
	planes := make([]byte, n)
	shuffle.Bytes(planes, codectest.Sample(kind, n), kind.ElemSize())
	return planes
}

// patchwork returns n bytes in stretches of all kinds and sizes, a different mix for each seed.
func patchwork(seed uint64, n int) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	var data []byte
	for len(data) < n {
		kind := codectest.Kinds[rng.IntN(len(codectest.Kinds))]
		size := 1 + rng.IntN(1+n>>rng.IntN(8))
		mask := byte(0xff >> rng.IntN(8))
		offset := byte(rng.IntN(2) * rng.IntN(256))
		for _, b := range shuffled(kind, size) {
			data = append(data, b&mask+offset)
		}
	}
	return data[:n:n]
}

// encode compresses src within its bound.
func encode(t testing.TB, src []byte, level int) []byte {
	t.Helper()
	dst := make([]byte, Bound(len(src)))
	n := Compress(dst, src, level)
	if n == 0 {
		t.Fatalf("%d bytes at level %d do not fit in their bound", len(src), level)
	}
	return dst[:n:n]
}

// decodesTo checks on each path that frames decode to want, with a guard page at either end of both.
func decodesTo(t testing.TB, frames, want []byte) {
	t.Helper()
	eachPath(func() {
		for _, guarded := range []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront} {
			got := guarded(t, bytes.Repeat([]byte{0xa5}, len(want)))
			if err := Decompress(got, guarded(t, frames)); err != nil {
				t.Fatalf("decoding %d bytes: %v", len(want), err)
			}
			codectest.Equal(t, got, want)
			checkSharedAgrees(t, got, guarded(t, frames))
		}
	})
}

// decodeInC returns what libzstd makes of frames that hold at most limit bytes.
func decodeInC(frames []byte, limit int) ([]byte, error) {
	if len(frames) == 0 {
		return nil, libzstd.ErrEmptySlice
	}
	dst := make([]byte, max(limit, 1))
	n, err := libzstd.DecompressInto(dst, frames)
	if err != nil {
		return nil, err
	}
	return dst[:n], nil
}

// zstdCommand returns what the zstd program, which is another build of libzstd, makes of input.
func zstdCommand(t *testing.T, input []byte, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(testenv.Conda(t, "peer", "bin/zstd"), append(args, "-c", "--no-check")...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}
