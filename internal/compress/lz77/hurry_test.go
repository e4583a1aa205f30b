//go:build cgo

package lz77

import (
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
)

// weakNoise returns noise with a short repeat in every 400 bytes.
func weakNoise(n int) []byte {
	src := codectest.Sample(codectest.Random, n)
	for end := 400; end < n; end += 400 {
		copy(src[end-8:], "repeated")
	}
	return src
}

func TestHurriesOnlyOverWeakMatches(t *testing.T) {
	const size = 500_000
	weak, text := weakNoise(size), codectest.Sample(codectest.Text, size)
	length := func(src []byte, mayHurry bool) int {
		tuning := lz4Tuning(len(src), 1)
		tuning.mayHurry = mayHurry
		return compressLZ4(make([]byte, RoomLZ4(len(src))), src, tuning)
	}
	if hasty, patient := length(weak, true), length(weak, false); hasty <= patient {
		t.Errorf("the hasty search gave %d bytes and the patient one %d, so it did not hurry", hasty, patient)
	}
	for _, src := range [][]byte{weak, slices.Concat(weak, text), slices.Concat(text, weak, text)} {
		checkLZ4(t, onHeap, src, 1)
		if hasty, patient := length(src, true), length(src, false); hasty > patient*102/100 {
			t.Errorf("the hasty search gave %d bytes, and the patient one %d", hasty, patient)
		}
	}
}

// FuzzHurry puts copies of its input into weak noise, and has liblz4 read the block.
func FuzzHurry(f *testing.F) {
	for i, kind := range codectest.Kinds {
		f.Add(codectest.Sample(kind, 100<<i), uint16(i)*9001, uint8(i*i))
	}
	c, weak := cpeer.LZ4(f), weakNoise(lz4Window+3*stretchBytes)
	f.Fuzz(func(t *testing.T, part []byte, at uint16, copies uint8) {
		src := slices.Clone(weak)
		copy(src[at:], slices.Repeat(part, int(copies)))
		checkLZ4(t, onHeap, src, 1)
		block := make([]byte, RoomLZ4(len(src)))
		c.DecodesTo(t, block[:CompressLZ4(block, src, 1)], src)
	})
}
