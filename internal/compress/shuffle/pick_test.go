package shuffle

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

func TestPick(t *testing.T) {
	const planeCount = 11
	eachImpl(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, size := range sizes {
			for _, n := range []int{0, 1, 15, 16, 17, 21, 31, 32, 33, 37, 515, 1031, 4096 + 9} {
				sources := make([]int, size)
				for j := range sources {
					sources[j] = random.IntN(planeCount+2) - 2
				}
				stride := n + random.IntN(3)
				planes := codectest.Sample(codectest.Random, (planeCount-1)*stride+n)
				want := make([]byte, n*size)
				for at := range want {
					if source := sources[at%size]; source >= 0 {
						want[at] = planes[source*stride+at/size]
					}
				}
				for _, guarded := range []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront} {
					got := guarded(t, bytes.Repeat([]byte{0xa5}, len(want)))
					Pick(got, guarded(t, planes), stride, sources)
					if !bytes.Equal(got, want) {
						t.Fatalf("%d elements from the planes %v are wrong", n, sources)
					}
				}
			}
		}
	})
}
