//go:build cgo

package lz77

import (
	"bytes"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
)

func TestLongLZFStreams(t *testing.T) {
	const size = 3*blockwise.PieceBytes + 12345
	// Without the bytes before it, each piece would have to store this period again.
	period := codectest.Sample(codectest.Random, 5000)
	inputs := [][]byte{bytes.Repeat(period, size/len(period))}
	for _, kind := range codectest.Kinds {
		inputs = append(inputs, codectest.Sample(kind, size))
	}
	c := &codec.Codec{Encode: func(out codec.Output, src []byte, _ []uint32) ([]byte, error) { return EncodeLZF(out, src) }}
	for i, src := range inputs {
		stream := codectest.Encode(t, c, nil, src)
		cpeer.LZF(t).DecodesTo(t, stream, src)
		codectest.EncodesInParallel(t, c, nil, src)
		if whole := ourLZF.Encode(t, src); len(stream) > len(whole)*101/100 {
			t.Errorf("input %d takes %d bytes in pieces, and %d in one", i, len(stream), len(whole))
		}
	}
}

// FuzzLZFPieces cuts its input anywhere, and has liblzf read the joined pieces.
func FuzzLZFPieces(f *testing.F) {
	for i, kind := range codectest.Kinds {
		f.Add(codectest.Sample(kind, 100<<i), uint16(i)*3001)
	}
	c := cpeer.LZF(f)
	f.Fuzz(func(t *testing.T, src []byte, anyCut uint16) {
		if len(src) < 2 {
			return
		}
		cut := 1 + int(anyCut)%(len(src)-1)
		history := min(cut, lzfWindow)
		second := codectest.Guarded(t, make([]byte, BoundLZF(len(src)-cut)))
		n := compressLZF(second, codectest.GuardedFront(t, src[cut-history:]), history)
		c.DecodesTo(t, append(ourLZF.Encode(t, src[:cut]), second[:n]...), src)
	})
}
