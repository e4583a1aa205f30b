package h5filter_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func copyToAlloc(c *h5filter.Chunk) ([]byte, error) { return allocAt(c, c.Data, 0, 0) }

// shimDataset has that many chunks, each filtered at every H5Dwrite and H5Dread.
func shimDataset(t testing.TB, stage h5filter.Stage, size, chunks int) (ID, []byte) {
	file, _ := File(t, false)
	ds := Spec{Shape: []int{size * chunks}, Chunk: []int{size}, NoCache: true, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
	data := Noise(size*chunks, 1)
	roundTrip(t, ds, data)
	return ds, data
}

func TestOneAllocationPerCallback(t *testing.T) {
	if testenv.Sanitized {
		t.Skip("a sanitizer allocates too")
	}
	stage := Register(t, filterOf(Identity, copyToAlloc))
	for _, stage.Params = range [][]uint32{nil, make([]uint32, 256)} {
		allocations := func(chunks int) float64 {
			ds, data := shimDataset(t, stage, 4096, chunks)
			return testing.AllocsPerRun(20, func() { _, _ = Write(ds, data), Read(ds, data) })
		}
		if perCall := (allocations(101) - allocations(1)) / 200; perCall > 1 {
			t.Errorf("%v allocations per call with %d parameters", perCall, len(stage.Params))
		}
	}
}

// BenchmarkShim times H5Dwrite and H5Dread with an identity filter in C and in
// Go, in turns, and reports the best time per chunk of each.
func BenchmarkShim(b *testing.B) {
	stages := []h5filter.Stage{CFilter(b, CIdentity), Register(b, filterOf(Identity, Identity))}
	for _, size := range []int{4 << 10, 64 << 10, 1 << 20} {
		for _, op := range []struct {
			name string
			run  func(h5filter.Handle, any) error
		}{{"H5Dwrite", Write}, {"H5Dread", Read}} {
			b.Run(fmt.Sprintf("%s/chunk=%dKiB", op.name, size>>10), func(b *testing.B) {
				chunks := min(4<<20/size, 256)
				inC, data := shimDataset(b, stages[0], size, chunks)
				inGo, _ := shimDataset(b, stages[1], size, chunks)
				best := [2]float64{math.Inf(1), math.Inf(1)}
				for b.Loop() {
					for i, ds := range []ID{inC, inGo} {
						start := time.Now()
						OK(b, op.run(ds, data))
						best[i] = min(best[i], float64(time.Since(start))/float64(chunks))
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(best[0], "C-ns/chunk")
				b.ReportMetric(best[1]-best[0], "extra-ns/chunk")
				b.ReportMetric(best[1]/best[0], "Go/C")
			})
		}
	}
}
