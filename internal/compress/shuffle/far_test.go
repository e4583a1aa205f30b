package shuffle

import (
	"bytes"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// The kernel takes whole cache lines, so every alignment leaves it other ends.
func TestFarAtEveryAlignment(t *testing.T) {
	const line = 64
	eachImpl(t, func(t *testing.T) {
		for _, size := range []int{1, 2, 3, 4, 8, 16} {
			n := 5000/size + 3
			src := codectest.Sample(codectest.Random, n*size)
			planes := codectest.Guarded(t, bytesByDefinition(src, size))
			for offset := range line {
				want := bytes.Repeat([]byte{0xa5}, len(src)+2*line)
				got := bytes.Clone(want)
				copy(want[offset:], src)
				GatherFar(got[offset:][:len(src)], planes, n, size)
				codectest.Equal(t, got, want)
			}
		}
	})
}
