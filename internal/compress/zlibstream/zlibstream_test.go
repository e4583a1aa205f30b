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
	"github.com/h5filter/h5go/internal/compress/lzparse/lzparsetest"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var subject = lzparsetest.Subject{Bound: Bound, Compress: Compress, Decompress: Decompress, Library: libraryDecode}

func libraryDecode(src []byte) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(src))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, lzparsetest.FuzzLimit))
}

func libraryEncode(t testing.TB, src []byte, level int) []byte {
	var stream bytes.Buffer
	w, err := zlib.NewWriterLevel(&stream, level)
	if err == nil {
		_, err = w.Write(src)
	}
	if err != nil || w.Close() != nil {
		t.Fatal("the library failed: ", err)
	}
	return stream.Bytes()
}

// python returns the value of an expression in data, computed with C's zlib.
func python(t *testing.T, expression string, data []byte) []byte {
	t.Helper()
	script := "import sys, zlib; data = sys.stdin.buffer.read(); sys.stdout.buffer.write(" + expression + ")"
	return lzparsetest.Pipe(t, testenv.Peer(t, "-c", script), data)
}

func TestRoundTrips(t *testing.T) { subject.RoundTrips(t, 0, 1, 2, 4, 6, 9) }

func TestWrongSizes(t *testing.T) {
	subject.WrongSizes(t, 0)
	subject.WrongSizes(t, 4)
}

func TestSizesAreNearC(t *testing.T) {
	for _, level := range []int{1, 2, 3, 4, 5, 6, 9} {
		subject.NearC(t, level, 5, func(src []byte) []byte { return python(t, fmt.Sprintf("zlib.compress(data, %d)", level), src) })
	}
}

func TestCReadsOurStreams(t *testing.T) {
	for level := range MaxLevel + 1 {
		src := lzparsetest.Patchwork(uint64(level), 4<<(2*level))
		codectest.Equal(t, python(t, "zlib.decompress(data)", subject.Encode(t, src, level)), src)
	}
}

func TestWeReadCStreams(t *testing.T) {
	src := lzparsetest.Patchwork(5, 500_000)
	for _, options := range []string{"0", "9, memLevel=1", "wbits=9", "strategy=zlib.Z_FIXED", "strategy=zlib.Z_RLE", "strategy=zlib.Z_HUFFMAN_ONLY"} {
		stream := python(t, "(c := zlib.compressobj("+options+")).compress(data) + c.flush(zlib.Z_SYNC_FLUSH) + c.flush()", src)
		subject.DecodesTo(t, stream, src)
	}
}

func TestLongCodes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	src := make([]byte, 60_000)
	for i := range src {
		src[i] = byte(rng.ExpFloat64() * 1.5) // each value half as common as the last
	}
	subject.DecodesTo(t, libraryEncode(t, src, zlib.HuffmanOnly), src)
}

func TestBytesAfterTheStreamAreIgnored(t *testing.T) {
	src := codectest.Sample(codectest.Text, 1000)
	subject.DecodesTo(t, append(subject.Encode(t, src, 4), "padding"...), src)
}

func TestAdler32(t *testing.T) {
	for _, data := range [][]byte{codectest.Sample(codectest.Random, 3<<20), bytes.Repeat([]byte{0xff}, 3<<20)} {
		for n := 0; n <= len(data); n += 1 + n/3 {
			if got, want := adler32(data[:n]), stdadler.Checksum(data[:n]); got != want {
				t.Fatalf("%d bytes: got %#x, want %#x", n, got, want)
			}
		}
	}
}

func TestNoAllocs(t *testing.T) {
	codectest.NoAllocs(t, subject.Codec(4, 300_000), nil, lzparsetest.Patchwork(1, 300_000))
}

// checkAgainstLibrary decodes any bytes, and checks that the library has the same verdict.
func checkAgainstLibrary(t *testing.T, dst, stream []byte) {
	n, err := decompress(dst, stream)
	want, wantErr := libraryDecode(stream)
	switch {
	case err == nil && wantErr == nil:
		codectest.Equal(t, dst[:n], want)
	case errors.Is(err, io.ErrShortBuffer) && (wantErr != nil || len(want) > len(dst)):
	case errors.Is(err, codec.ErrCorrupt) && wantErr != nil:
	case errors.Is(err, codec.ErrCorrupt) && stream[1]&(1<<5) != 0: // the library takes an empty dictionary
	default:
		t.Fatalf("got %v, and the library got %v", err, wantErr)
	}
}

func TestDamagedStreams(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(24) {
		src := lzparsetest.Patchwork(seed, 100<<(seed%8))
		good := subject.Encode(t, src, 4)
		if seed%3 == 0 {
			good = libraryEncode(t, src, 6)
		}
		dst, stream := codectest.Guarded(t, src), codectest.Guarded(t, good)
		for range 200 {
			copy(stream, good)
			stream[rng.IntN(len(stream))] ^= 1 << rng.IntN(8)
			checkAgainstLibrary(t, dst, stream)
		}
	}
}

func FuzzRoundTrip(f *testing.F) { subject.FuzzRoundTrip(f) }

func FuzzDecompress(f *testing.F) {
	for seed := range uint64(16) {
		src := lzparsetest.Patchwork(seed, 20<<(seed%8))
		f.Add(subject.Encode(f, src, 4))
		f.Add(libraryEncode(f, src, int(seed%4)))
	}
	dst := make([]byte, 100_000)
	f.Fuzz(func(t *testing.T, stream []byte) { checkAgainstLibrary(t, dst, slices.Clip(stream)) })
}

func Benchmark(b *testing.B) {
	library := lzparsetest.Subject{
		Bound:    Bound,
		Compress: func(dst, src []byte, level int) int { return copy(dst, libraryEncode(b, src, level)) },
		Decompress: func(dst, src []byte) error {
			r, err := zlib.NewReader(bytes.NewReader(src))
			if err == nil {
				_, err = io.ReadFull(r, dst)
			}
			return err
		},
	}
	subject.Benchmark(b, "h5filter", 4, 1<<20)
	library.Benchmark(b, "stdlib", 4, 1<<20)
}
