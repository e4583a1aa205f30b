//go:build cgo

package lz77

import (
	"bytes"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
)

var lz4InPieces = &codec.Codec{Encode: func(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	dst, err := out.Get(RoomLZ4(len(src)))
	if err != nil {
		return nil, err
	}
	n, err := EncodeLZ4(out, dst, src)
	return dst[:n], err
}}

func TestLongLZ4Blocks(t *testing.T) {
	const size = 3*blockwise.PieceBytes + 12345
	noise, text := codectest.Sample(codectest.Random, size), codectest.Sample(codectest.Text, size)
	// Without the bytes before it, each piece would have to store this period again.
	period := noise[:5000]
	for name, src := range map[string][]byte{
		"text":                   text,
		"a period":               bytes.Repeat(period, size/len(period)),
		"noise at the first cut": slices.Concat(noise[:size/2], text[:size/2]),
		"noise at the last cut":  slices.Concat(text[:size/2], noise[:size/2]),
	} {
		t.Run(name, func(t *testing.T) {
			block := codectest.EncodesInParallel(t, lz4InPieces, nil, src)
			cpeer.LZ4(t).DecodesTo(t, block, src)
			checkLZ4End(t, block, len(src))
			withoutKernels(func() { codectest.Equal(t, codectest.Encode(t, lz4InPieces, nil, src), block) })
			whole := CompressLZ4(make([]byte, RoomLZ4(size)), src, 1)
			if len(block) > whole*101/100 {
				t.Errorf("it takes %d bytes in pieces, and %d in one", len(block), whole)
			}
		})
	}
}

func TestNoiseAndRunsAreNotCut(t *testing.T) {
	const size = 3 * blockwise.PieceBytes
	for _, src := range [][]byte{codectest.Sample(codectest.Random, size), make([]byte, size)} {
		whole := make([]byte, RoomLZ4(size))
		codectest.Equal(t, codectest.Encode(t, lz4InPieces, nil, src), whole[:CompressLZ4(whole, src, 1)])
	}
}

// FuzzLZ4Pieces cuts its input anywhere, and has liblz4 read the joined pieces.
func FuzzLZ4Pieces(f *testing.F) {
	for i, kind := range codectest.Kinds {
		f.Add(codectest.Sample(kind, 100<<i), uint16(i)*3001)
	}
	c := cpeer.LZ4(f)
	f.Fuzz(func(t *testing.T, src []byte, anyCut uint16) {
		if len(src) == 0 {
			return
		}
		job := lz4Encoding{src: codectest.GuardedFront(t, src), tuning: lz4Tuning(len(src), 1)}
		job.cutAfter(int(anyCut) % len(src))
		// A real cut leaves most of a piece after it.
		if len(job.pieces) > 0 && job.pieces[0].end > len(src)-endMargin {
			return
		}
		job.finish()
		var block []byte
		for i := range job.pieces {
			room := codectest.Guarded(t, make([]byte, job.Room(i+1)-job.Room(i)))
			block = append(block, room[:job.Encode(room, blockwise.Range{First: i, End: i + 1})]...)
		}
		c.DecodesTo(t, block, src)
	})
}
