package filtertest_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/lz4"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// throughAlloc is the memory that an author's own code gets.
type throughAlloc struct{ *h5filter.Chunk }

func (c throughAlloc) Get(n int) ([]byte, error) { return c.Alloc(n) }

func asAuthors(f codec.Func) h5filter.Func {
	return func(c *h5filter.Chunk) ([]byte, error) { return f(throughAlloc{c}, c.Data, c.Params) }
}

// BenchmarkPublicRoute runs the same LZ4 by three routes, in turns and on one
// worker, and reports their best times as ratios to the built-in route's:
//
//   - copy: registered as an author's filter, so it gets a fresh copy of each chunk.
//   - copy+zero: it also takes its output from Alloc, which zeroes it.
//
// For a write, copy-alone is what the first ratio would be if the route added
// nothing but a plain copy of each chunk.
func BenchmarkPublicRoute(b *testing.B) {
	Library(b)
	public, _ := h5filter.Lookup(lz4.ID)
	public.ID, public.Name = 40210, "public"
	coder := registry.Lookup(uint16(lz4.ID))
	zeroing := h5filter.Filter{ID: 40211, Name: "zeroing", Encode: asAuthors(coder.Encode), Decode: asAuthors(coder.Decode)}
	routes := [3]h5filter.Stage{{ID: lz4.ID}, Register(b, public), Register(b, zeroing)}

	const chunk = 1 << 19 // elements, so 1 MiB
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]uint16, 16*chunk)
	for i := range data {
		data[i] = uint16(1000 + 500*math.Sin(float64(i)/3000) + 2*random.NormFloat64())
	}
	back := make([]uint16, len(data))
	file, err := h5io.Create(filepath.Join(b.TempDir(), "f.h5"))
	OK(b, err)
	defer file.Close()

	for name, before := range map[string][]h5filter.Stage{"lz4": nil, "shuffle+lz4": {h5filter.Shuffle()}} {
		var datasets [3]*h5io.Dataset
		for i, route := range routes {
			layout := h5io.Layout{Shape: []int{len(data)}, Chunk: []int{chunk}, Stages: append(before, route)}
			datasets[i], err = h5io.CreateDataset[uint16](file, name+route.String(), layout)
			OK(b, err)
			defer datasets[i].Close()
			OK(b, h5io.Write(b.Context(), datasets[i], data))
		}
		b.Run(name+"/write", func(b *testing.B) {
			builtin := compare(b, func(i int) error { return h5io.Write(b.Context(), datasets[i], data, h5io.Workers(1)) })
			b.ReportMetric(1+float64(timeCopies(data, chunk))/float64(builtin), "copy-alone")
		})
		b.Run(name+"/read", func(b *testing.B) {
			compare(b, func(i int) error { return h5io.Read(b.Context(), datasets[i], back, h5io.Workers(1)) })
		})
	}
}

// timeCopies returns the best time for copying each chunk of data to one buffer.
func timeCopies(data []uint16, chunk int) time.Duration {
	const rounds = 20
	buffer := make([]uint16, chunk)
	best := time.Duration(math.MaxInt64)
	for range rounds {
		start := time.Now()
		for piece := range slices.Chunk(data, chunk) {
			copy(buffer, piece)
		}
		best = min(best, time.Since(start))
	}
	return best
}

// compare reports the ratios, and returns the built-in route's time.
func compare(b *testing.B, run func(route int) error) time.Duration {
	best := [3]time.Duration{math.MaxInt64, math.MaxInt64, math.MaxInt64}
	for b.Loop() {
		for route := range best {
			start := time.Now()
			OK(b, run(route))
			best[route] = min(best[route], time.Since(start))
		}
	}
	b.ReportMetric(float64(best[0]), "ns/op")
	b.ReportMetric(float64(best[1])/float64(best[0]), "copy")
	b.ReportMetric(float64(best[2])/float64(best[0]), "copy+zero")
	return best[0]
}
