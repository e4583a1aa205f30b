package zlibstream

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// mixedRuns returns n bytes of runs, of many periods and lengths.
func mixedRuns(random *rand.Rand, n int) []byte {
	var data []byte
	for len(data) < n {
		period := make([]byte, 1+random.IntN(linkGroup+1))
		for i := range period {
			period[i] = byte(random.IntN(3))
		}
		length := random.IntN(8 << random.IntN(9))
		data = append(data, bytes.Repeat(period, length/len(period)+1)...)
	}
	return data[:n]
}

func TestRunsGetTheLinksOfThePlainWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for level := 1; level <= MaxLevel; level++ {
		src := mixedRuns(random, 3*maxDistance)
		got, want := new(chains), new(chains)
		got.reset(len(src), efforts[level])
		want.reset(len(src), efforts[level])
		for end := 0; end < len(src); {
			end += random.IntN(2 * linkBatch)
			start := got.linked
			got.linkUpTo(src, end)
			want.link(src, start, got.linked)
			if got.links != want.links || got.latest != want.latest {
				t.Fatalf("level %d: the chains differ after linking from %d to %d", level, start, got.linked)
			}
		}
	}
}
