//go:build cgo

package zlibstream

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
)

func TestLongStreams(t *testing.T) {
	const size = 3*blockwise.PieceBytes + 12345
	// Without the bytes before it, each piece would have to store this period again.
	period := codectest.Sample(codectest.Random, 20_000)
	inputs := map[string][]byte{
		"patchwork": patchwork(3, size),
		"noise":     codectest.Sample(codectest.Random, size),
		"zeros":     make([]byte, size),
		"periods":   bytes.Repeat(period, size/len(period)),
	}
	for _, level := range []int{0, 1, 4} {
		encode := func(out codec.Output, src []byte, _ []uint32) ([]byte, error) { return Encode(out, src, level) }
		decode := func(out codec.Output, src []byte, _ []uint32) ([]byte, error) { return Decode(out, src) }
		c, zlib := &codec.Codec{Encode: encode, Decode: decode}, cpeer.Zlib(t, level)
		for name, src := range inputs {
			stream := codectest.RoundTrip(t, c, nil, src)
			zlib.DecodesTo(t, stream, src)
			codectest.EncodesInParallel(t, c, nil, src)
			if whole := ours(level).Encode(t, src); len(stream) > len(whole)*102/100 {
				t.Errorf("%s at level %d: %d bytes in pieces, and %d in one", name, level, len(stream), len(whole))
			}
		}
	}
}

// FuzzPieces cuts its input anywhere, and has zlib read the joined pieces.
func FuzzPieces(f *testing.F) {
	for seed := range uint8(14) {
		f.Add(patchwork(uint64(seed), 9<<seed), uint16(seed)*3001, seed)
	}
	zlib := cpeer.Zlib(f, 0)
	f.Fuzz(func(t *testing.T, src []byte, anyCut uint16, anyLevel uint8) {
		level, cut := int(anyLevel)%(MaxLevel+1), int(anyCut)%(len(src)+1)
		history := min(cut, maxDistance)
		stream := binary.BigEndian.AppendUint16(nil, makeHeader(level))
		for _, p := range []piece{{data: src[:cut]}, {data: src[cut-history:], start: history, last: true}} {
			p.data = codectest.Guarded(t, p.data)
			got, want := make([]byte, Bound(len(p.data)-p.start)), make([]byte, Bound(len(p.data)))
			e := encoders.Get().(*encoder)
			n, _ := e.deflate(got, p, level)
			encoders.Put(e)
			withoutKernels(func() {
				wantN, _ := newEncoder().deflate(want, p, level)
				codectest.Equal(t, got[:n], want[:wantN])
			})
			stream = append(stream, got[:n]...)
		}
		stream = binary.BigEndian.AppendUint32(stream, joinAdler32(adler32(src[:cut]), adler32(src[cut:]), len(src)-cut))
		zlib.DecodesTo(t, stream, src)
	})
}
