package h5io_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func readSmall[T comparable](t *testing.T, ds h5filter.Handle, start int, want []T) {
	t.Helper()
	got := dirty[T](len(want))
	OK(t, h5io.Read(t.Context(), ds, got, region(start, len(want))))
	Equal(t, got, want)
}

func TestSmallReadsDecodeAChunkOnce(t *testing.T) {
	list, decodes := counted(t)
	file, path := newFile(t)
	data := Noise(4000, 1)
	ds := createIn[byte](t, file, h5io.Layout{Shape: []int{4000}, Chunk: []int{1000}, Stages: list})
	OK(t, h5io.Write(t.Context(), ds, data))
	check := func(ds *h5io.Dataset, want int64) {
		t.Helper()
		decodes.Store(0)
		for start := 990; start < 1010; start += 2 {
			readSmall(t, ds, start, data[start:][:2])
		}
		if decodes.Load() != want {
			t.Errorf("%d chunks were decoded, want %d", decodes.Load(), want)
		}
	}
	check(ds, 2)
	OK(t, file.Close())
	ds = reopen(t, path)
	check(ds, 2)
	check(ds, 0)

	defer h5io.SetCacheSize(h5io.SetCacheSize(0))
	check(ds, 10)
	h5io.SetCacheSize(1500) // one chunk
	check(ds, 2)
	check(ds, 2)
}

// The filter keeps the size, so nothing in the index shows a rewrite.
func TestKeptChunksAreNeverStale(t *testing.T) {
	list := probe(t, Invert, Invert)
	file, path := newFile(t)
	ds := createIn[byte](t, file, h5io.Layout{Shape: []int{64}, MaxShape: []int{64}, Chunk: []int{32}, Fill: 9, Stages: list})
	const readWrite = 1
	other := New(t, "H5Dopen2", New(t, "H5Fopen", path, readWrite, 0), "d", 0)
	readSmall(t, ds, 3, []byte{9})

	r := rand.New(rand.NewPCG(1, 1))
	for round := range byte(40) {
		data := Noise(64, round)
		switch round % 4 {
		case 0:
			OK(t, h5io.Write(t.Context(), other, data))
		case 1:
			OK(t, Write(other, data)) // it stays in libhdf5's cache
		case 2:
			OK(t, h5io.Write(t.Context(), ds, data[3:4], region(3, 1), h5io.ViaLibrary()))
		case 3:
			Must(t, "H5Dset_extent", other, []int{0})
			Must(t, "H5Dset_extent", other, []int{64})
			data[3] = 9
		}
		readSmall(t, ds, 3, data[3:4])
		if r.IntN(3) == 0 { // long enough for the file's time of change to be trusted
			time.Sleep(60 * time.Millisecond)
			readSmall(t, ds, 3, data[3:4])
			readSmall(t, ds, 3, data[3:4])
		}
	}
}

func TestSmallReadsOfALargeChunk(t *testing.T) {
	const size = 5 << 18
	data := ramp[int32](size)
	for _, spec := range []string{"bitshuffle", "blosc", "blosc2", "shuffle|zstd"} {
		ds := create[int32](t, h5io.Layout{Shape: []int{size}, Chunk: []int{size}, Stages: stages(t, spec)})
		OK(t, h5io.Write(t.Context(), ds, data))
		for _, start := range []int{700_001, 5, size - 70_000} { // in part, then whole, then from the cache
			readSmall(t, ds, start, data[start:][:70_000])
		}
	}
}

// BenchmarkSmallRegion reports the time of reading 100 elements of one chunk, over that
// of H5Dread with a warm cache.
func BenchmarkSmallRegion(b *testing.B) {
	const side, count = 400, 10
	const reads = 10_000 // in one turn: enough to include the work of Go's collector
	file, path := newFile(b)
	ds := createIn[float32](b, file, h5io.Layout{Shape: []int{side, side}, Stages: stages(b, "shuffle|deflate")})
	OK(b, h5io.Write(b.Context(), ds, ramp[float32](side*side)))
	dst, shape := make([]float32, count*count), []int{count, count}
	compare := func(name string, ds *h5io.Dataset) {
		b.Run("file="+name, func(b *testing.B) {
			bareRead, start := BareReader(b, ds, []uint64{count, count}, dst), []uint64{0, 7}
			ctx := b.Context()
			ours, peer := bestInTurns(b, func() (err error) {
				for i := 0; i < reads && err == nil; i++ {
					err = h5io.Read(ctx, ds, dst, h5io.Region([]int{i % 300, 7}, shape))
				}
				return err
			}, func() (err error) {
				for i := 0; i < reads && err == nil; i++ {
					start[0] = uint64(i % 300)
					err = bareRead(start)
				}
				return err
			})
			b.ReportMetric(float64(peer.Nanoseconds())/reads, "H5Dread-ns")
			b.ReportMetric(ours.Seconds()/peer.Seconds(), "slowdown")
		})
	}
	compare("writable", ds)
	OK(b, file.Close())
	compare("read-only", reopen(b, path))
}
