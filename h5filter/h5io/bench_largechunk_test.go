package h5io_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"testing"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/pipeline"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// A large detector's frame is one chunk of 18 MB.
const detectorRows, detectorColumns = 2167, 2070

// eachBlockFilter runs a benchmark for the filters that cut a chunk into blocks,
// with the layout of one detector frame.
func eachBlockFilter(b *testing.B, run func(b *testing.B, l h5io.Layout)) {
	shape := []int{1, detectorRows, detectorColumns}
	for _, spec := range []string{
		"bitshuffle", "bitshuffle,codec=zstd", "blosc", "blosc,codec=zstd,level=3", "blosc2", "blosc2,codec=zstd,level=3",
	} {
		b.Run(spec, func(b *testing.B) {
			run(b, h5io.Layout{Shape: shape, Chunk: shape, Stages: stages(b, spec)})
		})
	}
}

// It reports how much faster two workers are than one, from open to close.
func BenchmarkOneLargeChunk(b *testing.B) {
	data := field(detectorRows * detectorColumns)
	back := make([]float32, len(data))
	eachBlockFilter(b, func(b *testing.B, l h5io.Layout) {
		compare(b, "speedup",
			func() [2]float64 { return timeFile(b, l, data, back, h5io.Workers(1)) },
			func() [2]float64 { return timeFile(b, l, data, back, h5io.Workers(2)) })
	})
}

// It reports the same for the filter alone. That leaves out storing and fetching the
// chunk, which one thread does.
func BenchmarkFilterOfLargeChunk(b *testing.B) {
	data, err := binary.Append(nil, binary.NativeEndian, field(detectorRows*detectorColumns))
	OK(b, err)
	eachBlockFilter(b, func(b *testing.B, l h5io.Layout) {
		file, _ := newFile(b)
		ds := createIn[float32](b, file, l)
		var filters []csrc.Filter
		OK(b, csrc.Do(func(s *csrc.Scope) error {
			filters = s.Filters(s.ListOf(ds.ID()))
			return nil
		}))
		pipe, err := pipeline.New(filters, len(data))
		OK(b, err)
		compare(b, "speedup",
			func() [2]float64 { return timeFilter(b, pipe, data, 1) },
			func() [2]float64 { return timeFilter(b, pipe, data, 2) })
	})
}

// timeFilter returns the seconds that so many workers take to encode a chunk, and to decode it.
func timeFilter(b *testing.B, pipe *pipeline.Pipeline, chunk []byte, workers int) (seconds [2]float64) {
	work := func(_ context.Context, w *engine.Worker, chunk []byte) error {
		start := time.Now()
		encoded, err := w.Runner.Encode(pipe, chunk, 0)
		if err != nil {
			return err
		}
		seconds[0] = time.Since(start).Seconds()

		stored := w.Scratch(0, len(encoded.Data))
		copy(stored, encoded.Data)
		start = time.Now()
		back, err := w.Runner.Decode(pipe, stored, encoded.Mask, 0, nil)
		seconds[1] = time.Since(start).Seconds()
		if err == nil && !bytes.Equal(back, chunk) {
			return errors.New("the chunk came back changed")
		}
		return err
	}
	pool := engine.New(b.Context(), engine.Config{Workers: workers}, work)
	defer pool.Stop()
	pool.Submit(chunk, len(chunk))
	_, err := pool.Next()
	OK(b, err)
	return seconds
}

// It reads one row of the chunk, and then all of it, with no cache.
func BenchmarkRegionOfLargeChunk(b *testing.B) {
	defer h5io.SetCacheSize(h5io.SetCacheSize(0))
	data := field(detectorRows * detectorColumns)
	eachBlockFilter(b, func(b *testing.B, l h5io.Layout) {
		file, _ := newFile(b)
		ds := createIn[float32](b, file, l)
		OK(b, h5io.Write(b.Context(), ds, data))
		for _, part := range []struct {
			name string
			rows int
		}{{"row", 1}, {"all", detectorRows}} {
			back := make([]float32, part.rows*detectorColumns)
			region := h5io.Region([]int{0, 0, 0}, []int{1, part.rows, detectorColumns})
			b.Run(part.name, func(b *testing.B) {
				for b.Loop() {
					OK(b, h5io.Read(b.Context(), ds, back, region, h5io.Workers(1)))
				}
				Equal(b, back, data[:len(back)])
			})
		}
	})
}
