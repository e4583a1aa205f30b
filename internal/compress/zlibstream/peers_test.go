//go:build cgo

package zlibstream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	klauspost "github.com/klauspost/compress/zlib"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestSizesAreNearZlib(t *testing.T) {
	size := 136 << 10
	if testing.Short() {
		size = 24 << 10
	}
	arrays := slices.Concat(codectest.Arrays(size), codectest.ShuffledArrays(size))
	for level := 1; level <= MaxLevel; level++ {
		zlib := cpeer.Zlib(t, level)
		for _, a := range arrays {
			theirs, stream := zlib.Encode(t, a.Data), ours(level).Encode(t, a.Data)
			ours(level).DecodesTo(t, theirs, a.Data)
			zlib.DecodesTo(t, stream, a.Data)
			if len(stream) > len(theirs)*105/100 {
				t.Errorf("%s at level %d: %d bytes, and zlib writes %d", a.Name, level, len(stream), len(theirs))
			}
		}
	}
}

// fewValues describes an array of small random integers, such as the labels of classes.
// A value comes meanRun times in a row, on average.
type fewValues struct{ elemSize, values, meanRun int }

func (f fewValues) sample(n int) []byte {
	random := rand.New(rand.NewPCG(3, 4))
	var data []byte
	var element [8]byte
	for len(data) < n {
		if random.IntN(max(f.meanRun, 1)) == 0 {
			element[0] = byte(random.Uint64N(uint64(f.values)))
		}
		data = append(data, element[:f.elemSize]...)
	}
	return data[:n]
}

// Each of these arrays misleads one of the search's shortcuts.
func TestSizesOfAwkwardArraysAreNearZlib(t *testing.T) {
	longRow := codectest.Sample(codectest.Field, 5600)
	rowOfRepeats := append(bytes.Repeat(longRow[:32], 79), make([]byte, 32)...)
	for name, data := range map[string][]byte{
		"ten values in int64": fewValues{elemSize: 8, values: 10}.sample(64 << 10),
		"runs in int64":       fewValues{elemSize: 8, values: 100, meanRun: 5}.sample(64 << 10),
		"ten values in int32": fewValues{elemSize: 4, values: 10}.sample(16 << 10),
		"three byte values":   fewValues{elemSize: 1, values: 3}.sample(384 << 10),
		"equal rows":          bytes.Repeat(longRow, 150),
		"rows of repeats":     bytes.Repeat(rowOfRepeats, 100),
	} {
		for level := 1; level <= MaxLevel; level++ {
			theirs, stream := cpeer.Zlib(t, level).Encode(t, data), roundTrip(t, data, level)
			if len(stream) > len(theirs)*105/100 {
				t.Errorf("%s at level %d: %d bytes, and zlib writes %d", name, level, len(stream), len(theirs))
			}
		}
	}
}

func TestWeReadZlibsStrategies(t *testing.T) {
	src := patchwork(5, 500_000)
	for _, options := range []string{"0", "9, memLevel=1", "wbits=9", "strategy=zlib.Z_FIXED", "strategy=zlib.Z_RLE", "strategy=zlib.Z_HUFFMAN_ONLY"} {
		python := testenv.Peer(t, "-c", "import sys, zlib; c = zlib.compressobj("+options+"); "+
			"sys.stdout.buffer.write(c.compress(sys.stdin.buffer.read()) + c.flush(zlib.Z_SYNC_FLUSH) + c.flush())")
		python.Stdin = bytes.NewReader(src)
		stream, err := python.Output()
		if err != nil {
			t.Fatalf("%s: %v", options, err)
		}
		decodesTo(t, stream, src)
	}
}

// agreesWithZlib decodes any bytes into dst, and checks that zlib, the kernels and
// their twins all come to the same.
func agreesWithZlib(t *testing.T, zlib codectest.Coder, dst, stream []byte) {
	n, err := decompress(dst, stream)
	want := make([]byte, len(dst))
	wantN, wantErr := zlib.Decompress(want, stream)
	refused := errors.Is(err, io.ErrShortBuffer) || errors.Is(err, codec.ErrCorrupt)
	if refused != (wantErr != nil) || !refused && err != nil {
		t.Fatalf("got %v, and zlib got %v", err, wantErr)
	}
	codectest.Equal(t, dst[:n], want[:wantN])
	withoutKernels(func() {
		twinN, twinErr := decompress(want, stream)
		if fmt.Sprint(twinErr) != fmt.Sprint(err) {
			t.Fatalf("got %v, and %v without kernels", err, twinErr)
		}
		codectest.Equal(t, dst[:n], want[:twinN])
	})
}

func TestDamagedStreams(t *testing.T) {
	rng, zlib := rand.New(rand.NewPCG(1, 2)), cpeer.Zlib(t, 6)
	for seed := range uint64(24) {
		src := patchwork(seed, 100<<(seed%8))
		good := ours(4).Encode(t, src)
		if seed%3 == 0 {
			good = zlib.Encode(t, src)
		}
		for _, guard := range guards {
			dst, stream := guard(t, src), guard(t, good)
			for range 100 {
				copy(stream, good)
				stream[rng.IntN(len(stream))] ^= 1 << rng.IntN(8)
				agreesWithZlib(t, zlib, dst, stream)
			}
		}
	}
}

// FuzzRoundTrip has each of zlib and our coder read what the other writes. The
// input is repeated with changes, so that short ones reach across slices and blocks.
func FuzzRoundTrip(f *testing.F) {
	for seed := range uint8(12) {
		f.Add(patchwork(uint64(seed), 5<<seed), seed, 3*seed)
	}
	f.Add(shortMatches(3000), uint8(1), uint8(0))
	f.Fuzz(func(t *testing.T, piece []byte, anyLevel, repeats uint8) {
		src := bytes.Clone(piece)
		for i := 1; i <= int(repeats) && len(src) < 200_000; i++ {
			for _, b := range piece {
				src = append(src, b+byte(i/2)*(b&repeats))
			}
		}
		level := int(anyLevel) % (MaxLevel + 1)
		zlib := cpeer.Zlib(t, level)
		zlib.DecodesTo(t, roundTrip(t, src, level), src)
		decodesTo(t, zlib.Encode(t, src), src)
	})
}

func FuzzDecompress(f *testing.F) {
	for seed := range uint64(16) {
		src := patchwork(seed, 20<<(seed%8))
		f.Add(ours(4).Encode(f, src), uint16(len(src)))
		f.Add(cpeer.Zlib(f, int(seed%4)).Encode(f, src), uint16(60_000))
	}
	f.Add(cpeer.Zlib(f, 1).Encode(f, shortMatches(3000)), uint16(3000))
	zlib := cpeer.Zlib(f, 0)
	f.Fuzz(func(t *testing.T, stream []byte, room uint16) {
		for _, guard := range guards {
			// With no room at all, zlib decodes into a byte of its own.
			agreesWithZlib(t, zlib, guard(t, make([]byte, 1+int(room))), guard(t, stream))
		}
	})
}

// klauspostCoder returns github.com/klauspost/compress, reusing its state.
func klauspostCoder(t testing.TB, level int) codectest.Coder {
	w, err := klauspost.NewWriterLevel(nil, level)
	if err != nil {
		t.Fatal(err)
	}
	r, err := klauspost.NewReader(bytes.NewReader(ours(0).Encode(t, nil)))
	if err != nil {
		t.Fatal(err)
	}
	return codectest.Coder{
		Compress: func(dst, src []byte) int {
			stream := bytes.NewBuffer(dst[:0])
			w.Reset(stream)
			_, err := w.Write(src)
			if err != nil || w.Close() != nil {
				return 0
			}
			return stream.Len()
		},
		Decompress: func(dst, src []byte) (int, error) {
			err := r.(klauspost.Resetter).Reset(bytes.NewReader(src), nil)
			if err != nil {
				return 0, err
			}
			return io.ReadFull(r, dst)
		},
	}
}

// BenchmarkPeers decodes zlib's streams, since those are what files hold.
func BenchmarkPeers(b *testing.B) {
	for _, peer := range []struct {
		name  string
		coder func(testing.TB, int) codectest.Coder
	}{{"libdeflate", cpeer.Libdeflate}, {"klauspost", klauspostCoder}, {"zlib", cpeer.Zlib}} {
		for level := 1; level <= MaxLevel; level++ {
			b.Run(fmt.Sprintf("peer=%s/level=%d", peer.name, level), func(b *testing.B) {
				codectest.Compare(b, ours(level), peer.coder(b, level), cpeer.Zlib(b, level), 512<<10)
			})
		}
	}
}
