package repack

import (
	"slices"
	"testing"
)

func TestPassShape(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		shape, old, fresh []int
		budget            int
		want              []int
	}{
		"no old chunk is cut":       {[]int{1000, 1024, 1024}, []int{64, 1024, 1024}, []int{1, 256, 256}, 128 * mib, []int{64, 1024, 1024}},
		"a transposition fills it":  {[]int{4096, 1024, 1024}, []int{1, 1024, 1024}, []int{4096, 16, 16}, 128 * mib, []int{4096, 32, 1024}},
		"one chunk, however little": {[]int{100, 100}, []int{1, 100}, []int{100, 1}, 1, []int{100, 1}},
		"a small dataset is whole":  {[]int{100, 100}, []int{7, 9}, []int{10, 10}, 128 * mib, []int{100, 100}},
	} {
		if got := passShape(c.shape, c.old, c.fresh, 1, c.budget); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
