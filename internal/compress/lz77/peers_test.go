//go:build cgo

package lz77

import (
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
)

var ourLZF = codectest.Coder{Compress: CompressLZF, Decompress: DecompressLZF}

func TestSizesAreNearLiblzf(t *testing.T) {
	const size = 200 << 10
	c := cpeer.LZF(t)
	for _, a := range slices.Concat(codectest.Arrays(size), codectest.ShuffledArrays(size)) {
		theirs, stream := c.Encode(t, a.Data), ourLZF.Encode(t, a.Data)
		ourLZF.DecodesTo(t, theirs, a.Data)
		c.DecodesTo(t, stream, a.Data)
		if len(stream) > len(theirs)*105/100 {
			t.Errorf("%s takes %d bytes, and %d in C", a.Name, len(stream), len(theirs))
		}
	}
}

// FuzzLZFAgainstC takes any bytes both as data, for each of liblzf and our coder
// to read from the other, and as a stream, on which the two must agree.
func FuzzLZFAgainstC(f *testing.F) {
	for _, kind := range codectest.Kinds {
		f.Add(ourLZF.Encode(f, codectest.Sample(kind, 2000)))
		f.Add(codectest.Sample(kind, 700))
	}
	c := cpeer.LZF(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		if len(src) == 0 {
			return
		}
		c.DecodesTo(t, ourLZF.Encode(t, src), src)
		ourLZF.DecodesTo(t, c.Encode(t, src), src)

		got, want := codectest.Guarded(t, make([]byte, 4000)), make([]byte, 4000)
		n, err := DecompressLZF(got, codectest.Guarded(t, src))
		wantN, wantErr := c.Decompress(want, src)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("got %v, and liblzf got %v", err, wantErr)
		}
		codectest.Equal(t, got[:n], want[:wantN])
	})
}

// BenchmarkPeers decodes liblzf's streams. Package lz4block has the one for LZ4.
func BenchmarkPeers(b *testing.B) {
	c := cpeer.LZF(b)
	b.Run("peer=liblzf", func(b *testing.B) { codectest.Compare(b, ourLZF, c, c, 512<<10) })
}
