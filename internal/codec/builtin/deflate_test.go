package builtin

import (
	"errors"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func TestDeflateRoundTrips(t *testing.T) {
	for _, level := range []uint32{0, 1, 4, 9} {
		codectest.RoundTrips(t, Deflate, []uint32{level}, 4)
	}
}

func TestDeflateReadsZlib(t *testing.T) {
	chunk := []byte("\x78\x9c\x4b\x4c\x4a\x4e\x84\x21\x00\x1d\xe0\x04\x99")
	codectest.DecodesTo(t, Deflate, nil, chunk, []byte("abcabcabcabc"))
}

// libhdf5's filter gives the data too.
func TestDeflateIgnoresBytesAfterTheStream(t *testing.T) {
	src := codectest.Sample(codectest.Text, 1000)
	for _, tail := range [][]byte{{0}, make([]byte, 8), []byte("junk1234")} {
		codectest.DecodesTo(t, Deflate, nil, append(codectest.Encode(t, Deflate, []uint32{4}, src), tail...), src)
	}
}

func TestDeflateRefusesBadLevels(t *testing.T) {
	for _, params := range [][]uint32{nil, {10}, {4, 4}} {
		if _, err := new(codec.Buffer).Encode(Deflate.Encode, []byte("data"), params, 100); err == nil {
			t.Errorf("parameters %v were accepted", params)
		}
	}
}

func TestDeflateGrowsUpToTheLimit(t *testing.T) {
	const size = 300_000
	src := make([]byte, size)
	chunk := codectest.Encode(t, Deflate, []uint32{4}, src)
	for _, expected := range []int{0, 1, size - 1, size, size + 1} {
		got, err := new(codec.Buffer).Decode(Deflate.Decode, chunk, nil, size, expected, nil)
		if err != nil {
			t.Fatalf("expecting %d bytes: %v", expected, err)
		}
		codectest.Equal(t, got, src)
		if _, err := new(codec.Buffer).Decode(Deflate.Decode, chunk, nil, size-1, expected, nil); !errors.Is(err, codec.ErrTooLarge) {
			t.Errorf("expecting %d bytes, one past the limit gave %v", expected, err)
		}
	}
}

func TestDeflateDecodesIntoTheDestination(t *testing.T) {
	src := codectest.Sample(codectest.Text, 5000)
	chunk := codectest.Encode(t, Deflate, []uint32{4}, src)
	dest := make([]byte, len(src))
	if _, err := new(codec.Buffer).Decode(Deflate.Decode, chunk, nil, codectest.Limit, len(dest), dest); err != nil {
		t.Fatal(err)
	}
	codectest.Equal(t, dest, src)
}

func TestDeflateBadChunks(t *testing.T) {
	chunk := codectest.Encode(t, Deflate, []uint32{4}, codectest.Sample(codectest.Runs, 20_000))
	codectest.Truncated(t, Deflate, nil, chunk)
	codectest.Damaged(t, Deflate, nil, chunk)
	chunk[len(chunk)-1]++
	if _, err := codectest.Decode(t, Deflate, nil, chunk, codectest.Limit); !errors.Is(err, codec.ErrCorrupt) {
		t.Errorf("a wrong checksum gave %v", err)
	}
}
