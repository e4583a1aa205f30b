package h5io_test

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// field returns a smooth, slightly noisy signal, measured to 1/64.
func field(n int) []float32 {
	values := make([]float32, n)
	for i, b := range Noise(n, 1) {
		values[i] = float32(math.Round(64*(280+15*math.Sin(float64(i)/70)))+float64(b%8)) / 64
	}
	return values
}

// timeFile returns the seconds to write a file and to read it, each from open to close.
func timeFile(b *testing.B, l h5io.Layout, data, back []float32, opts ...h5io.Option) (seconds [2]float64) {
	path, start := filepath.Join(b.TempDir(), "f.h5"), time.Now()
	file, err := h5io.Create(path)
	OK(b, err)
	OK(b, h5io.Write(b.Context(), createIn[float32](b, file, l), data, opts...))
	OK(b, file.Close())
	seconds[0], start = time.Since(start).Seconds(), time.Now()

	file, err = h5io.Open(path)
	OK(b, err)
	ds, err := h5io.OpenDataset(file, "d")
	OK(b, err)
	OK(b, h5io.Read(b.Context(), ds, back, opts...))
	OK(b, file.Close())
	seconds[1] = time.Since(start).Seconds()
	Equal(b, back, data)
	OK(b, os.Remove(path))
	return seconds
}

// compare runs two jobs in turns, and reports the first one's best times over the second's.
func compare(b *testing.B, unit string, first, second func() [2]float64) {
	Library(b)
	best := [2][2]float64{first(), second()}
	for b.Loop() {
		for i, job := range []func() [2]float64{first, second} {
			for op, seconds := range job() {
				best[i][op] = min(best[i][op], seconds)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best[0][0]/best[1][0], "write-"+unit)
	b.ReportMetric(best[0][1]/best[1][1], "read-"+unit)
}

// It appends 10 GiB and iterates over them, and reports the peak resident memory.
// It comes first, since the others leave libhdf5 holding memory.
func BenchmarkStreamMemory(b *testing.B) {
	b.Run("workers=2/chunk=1MiB", func(b *testing.B) { streamMemory(b, 2, 1) })
	b.Run("workers=64/chunk=8MiB", func(b *testing.B) { streamMemory(b, 64, 8) })
}

func streamMemory(b *testing.B, workers, framesPerChunk int) {
	const frames, side = 10 << 10, 512
	frame := field(side * side)
	if runtime.GOOS != "linux" {
		b.Skip("it reads /proc")
	}
	debug.FreeOSMemory()
	OK(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // forget the peak so far
	for b.Loop() {
		file, _ := newFile(b)
		ds := createIn[float32](b, file, h5io.Layout{Shape: []int{0, side, side}, MaxShape: []int{h5io.Unlimited, side, side},
			Chunk: []int{framesPerChunk, side, side}, Stages: stages(b, "shuffle|zstd")})
		appender := appendTo[float32](b, ds, h5io.Workers(workers))
		for range frames {
			OK(b, appender.Append(frame))
		}
		OK(b, appender.Close())
		count := 0
		for block, err := range h5io.Blocks[float32](b.Context(), ds, h5io.Workers(workers)) {
			OK(b, err)
			Equal(b, block.Data[:len(frame)], frame)
			count += block.Count[0]
		}
		Equal(b, []int{count}, []int{frames})
		OK(b, file.Close())
	}
	status, err := os.ReadFile("/proc/self/status")
	OK(b, err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	kibibytes, err := strconv.Atoi(strings.Fields(peak)[0])
	OK(b, err)
	b.ReportMetric(float64(kibibytes)/1024, "peak-MiB")
}

func BenchmarkDirectAgainstLibrary(b *testing.B) {
	data, back := field(8<<20), make([]float32, 8<<20)
	l := h5io.Layout{Shape: []int{len(data)}, Stages: stages(b, "shuffle|deflate,level=4")}
	compare(b, "speedup",
		func() [2]float64 { return timeFile(b, l, data, back, h5io.ViaLibrary()) },
		func() [2]float64 { return timeFile(b, l, data, back) })
}

func BenchmarkTwoWorkersAgainstOne(b *testing.B) {
	const frames, height, width = 1000, 140, 160
	data, back := field(frames*height*width), make([]float32, frames*height*width)
	l := h5io.Layout{Shape: []int{frames, height, width}, Chunk: []int{1, height, width}, Stages: stages(b, "shuffle|zstd")}
	compare(b, "speedup",
		func() [2]float64 { return timeFile(b, l, data, back, h5io.Workers(1)) },
		func() [2]float64 { return timeFile(b, l, data, back, h5io.Workers(2)) })
}

// The time per chunk with a million chunks, over that with a hundred thousand.
func BenchmarkManyChunks(b *testing.B) {
	const chunk = 64
	data, back := field(1e6*chunk), make([]float32, 1e6*chunk)
	perChunk := func(chunks int) func() [2]float64 {
		return func() [2]float64 {
			l := h5io.Layout{Shape: []int{chunks * chunk}, Chunk: []int{chunk}, Stages: stages(b, "shuffle|lz4")}
			seconds := timeFile(b, l, data[:chunks*chunk], back[:chunks*chunk])
			return [2]float64{seconds[0] / float64(chunks), seconds[1] / float64(chunks)}
		}
	}
	compare(b, "slowdown", perChunk(1e6), perChunk(1e5))
}
