package lz77

import (
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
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
