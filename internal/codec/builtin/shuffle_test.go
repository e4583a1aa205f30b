package builtin

import (
	"errors"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func TestShuffleFormat(t *testing.T) {
	for size, want := range map[uint32]string{1: "abcdefgh", 2: "acegbdfh", 3: "adbecfgh", 5: "abcdefgh", 1<<32 - 1: "abcdefgh"} {
		if got := codectest.RoundTrip(t, Shuffle, []uint32{size}, []byte("abcdefgh")); string(got) != want {
			t.Errorf("element size %d gave %q, want %q", size, got, want)
		}
	}
}

func TestShuffleRoundTrip(t *testing.T) {
	for _, size := range []uint32{2, 8, 35} {
		codectest.RoundTrips(t, Shuffle, []uint32{size}, 1)
	}
	codectest.NoAllocs(t, Shuffle, []uint32{35}, codectest.Sample(codectest.Random, 70000))
}

func TestShuffleNeedsElementSize(t *testing.T) {
	for _, params := range [][]uint32{nil, {0}} {
		if _, err := codectest.Decode(t, Shuffle, params, []byte("abcd"), 4); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("parameters %v gave %v, want ErrCorrupt", params, err)
		}
	}
}

func FuzzShuffle(f *testing.F) {
	f.Add(codectest.Sample(codectest.Field, 516), uint32(8))
	f.Fuzz(func(t *testing.T, chunk []byte, size uint32) {
		codectest.FuzzDecode(t, Shuffle, []uint32{size}, chunk)
	})
}
