package h5io_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func TestReportSaysWhichPathAndWhy(t *testing.T) {
	file, _ := newFile(t)
	shifted := New(t, "H5Tcopy", Global("H5T_NATIVE_UINT32_g")) // Go converts only whole bytes
	Must(t, "H5Tset_precision", shifted, 16)
	Must(t, "H5Tset_offset", shifted, 3)
	base := Spec{Shape: []int{10}, Chunk: []int{4}, Stages: stages(t, "shuffle|zstd")}
	with := func(change func(*Spec)) Spec {
		spec := base
		change(&spec)
		return spec
	}
	for reason, spec := range map[string]Spec{
		"every filter has a Go version": base,
		"ViaLibrary":                    base,
		"not chunked":                   {Shape: base.Shape},
		"no filters":                    with(func(s *Spec) { s.Stages = nil }),
		"50000":                         with(func(s *Spec) { s.Stages = []h5filter.Stage{CFilter(t, CIdentity)} }),
		"conversion":                    with(func(s *Spec) { s.Type = shifted }),
		"edge chunks":                   with(func(s *Spec) { s.Tune = func(list ID) { Must(t, "H5Pset_chunk_opts", list, 2) } }),
	} {
		if spec.Type == 0 {
			spec.Type = Global("H5T_NATIVE_UINT16_g")
		}
		var written, read h5io.Report
		path := h5io.Workers(0)
		if reason == "ViaLibrary" {
			path = h5io.ViaLibrary()
		}
		ds := spec.Create(t, file, reason)
		OK(t, h5io.Write(t.Context(), ds, ramp[uint16](10), path, h5io.WithReport(&written)))
		got := make([]uint16, 10)
		OK(t, h5io.Read(t.Context(), ds, got, path, h5io.WithReport(&read)))
		Equal(t, got, ramp[uint16](10))
		if read != written || !strings.Contains(read.Reason, reason) || read.Direct != strings.HasPrefix(reason, "every") || read.RawBytes != 20 {
			t.Errorf("%s: wrote %+v, read %+v", reason, written, read)
		}
		if stored := int64(Open("H5Dget_storage_size", ds)); spec.Stages != nil && (read.StoredBytes != stored || read.Chunks != 3) {
			t.Errorf("%s: %+v, and libhdf5 counts %d bytes", reason, read, stored)
		}
	}
}

// decliner inverts chunks, but declines those that start with an odd byte.
func decliner(t *testing.T) []h5filter.Stage {
	list := probe(t, func(c *h5filter.Chunk) ([]byte, error) {
		if _, _ = Invert(c); c.Data[0]%2 == 0 {
			return nil, h5filter.ErrDecline
		}
		return c.Data, nil
	}, Invert)
	list[0].Optional = true
	return list
}

func TestMasks(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		list := slices.Concat(stages(t, "shuffle"), decliner(t), stages(t, "fletcher32"))
		ds := create[uint16](t, h5io.Layout{Shape: []int{9}, Chunk: []int{3}, Stages: list})
		var report h5io.Report
		OK(t, h5io.Write(t.Context(), ds, ramp[uint16](9), path, h5io.WithReport(&report)))
		if _, mask := ReadChunk(t, ds, 6); mask != 2 || report.Unfiltered != 2 || report.Chunks != 3 {
			t.Errorf("the mask is %d, and the report %+v", mask, report)
		}
		holds(t, ds, ramp[uint16](9))
	})

	// Another writer skipped the shuffle, or everything.
	ds := create[uint16](t, h5io.Layout{Shape: []int{6}, Chunk: []int{2}, Stages: append(stages(t, "shuffle"), probe(t, Invert, Invert)...)})
	WriteChunk(t, ds, []int{0}, 1, []byte{^byte(1), 0xff, ^byte(2), 0xff})
	WriteChunk(t, ds, []int{2}, 0xffffffff, []byte{3, 0, 4, 0})
	WriteChunk(t, ds, []int{4}, 2, []byte{5, 6, 0, 0})
	holds(t, ds, ramp[uint16](6))
}

// libhdf5 keeps a chunk's old mask, on disk if the size is the same, and in memory always.
func TestOverwritingChangesTheMask(t *testing.T) {
	list := decliner(t)
	for _, latest := range []bool{false, true} {
		for _, c := range []struct{ shape, limit, chunk int }{{4, 4, 4}, {1, 1, 1}, {8, 8, 4}, {4, 8, 4}, {4, h5io.Unlimited, 4}} {
			t.Run(fmt.Sprint(latest, c), func(t *testing.T) {
				file, path := File(t, latest)
				ds := createIn[byte](t, file, h5io.Layout{Shape: []int{c.shape}, MaxShape: []int{c.limit}, Chunk: []int{c.chunk}, Stages: list})
				want := make([]byte, c.shape)
				for step, value := range []byte{1, 2, 3, 4, 5, 7, 6, 9} {
					first := step / 2 * c.chunk % c.shape
					part := bytes.Repeat([]byte{value}, c.chunk)
					copy(want[first:], part)
					OK(t, h5io.Write(t.Context(), ds, part, region(first, c.chunk)))
					holds(t, ds, part, region(first, c.chunk))
					holds(t, ds, want) // and now every chunk is in libhdf5's cache
				}
				OK(t, ds.Close())
				Must(t, "H5Fclose", file)
				holds(t, reopen(t, path), want)
			})
		}
	}
}

func TestFirstWriteOfASingleChunk(t *testing.T) {
	file, _ := File(t, true)
	ds := Spec{Shape: []int{3}, Chunk: []int{3}, Stages: stages(t, "deflate")}.Create(t, file, "d")
	OK(t, h5io.Write(t.Context(), ds, []byte{1, 2, 3}))
	holds(t, ds, []byte{1, 2, 3})

	cached := Spec{Shape: []int{3}, Chunk: []int{3}, Stages: stages(t, "deflate")}.Create(t, file, "cached")
	OK(t, h5io.Write(t.Context(), cached, []byte{1, 2, 3}, h5io.ViaLibrary()))
	holds(t, cached, []byte{1, 2, 3})
}

func TestChunksInLibraryCache(t *testing.T) {
	ctx, ds := t.Context(), create[int32](t, h5io.Layout{Shape: []int{8}, Chunk: []int{4}, Stages: stages(t, "zstd")})
	got := make([]int32, 8)
	OK(t, h5io.Write(ctx, ds, ramp[int32](8), h5io.ViaLibrary()))
	OK(t, h5io.Read(ctx, ds, got))
	Equal(t, got, ramp[int32](8))

	// A direct write replaces one dirty chunk, and keeps the rest of another.
	OK(t, h5io.Write(ctx, ds, []int32{9, 9, 9, 9, 9, 9, 9, 9}, h5io.ViaLibrary()))
	OK(t, h5io.Write(ctx, ds, []int32{1, 1, 1, 1, 1}, region(0, 5)))
	Must(t, "H5Dflush", ds)
	holds(t, ds, []int32{1, 1, 1, 1, 1, 9, 9, 9})
}

func TestUnwrittenChunks(t *testing.T) {
	ds := create[int16](t, h5io.Layout{Shape: []int{6}, Chunk: []int{2}, Fill: -7, Stages: stages(t, "zstd")})
	holds(t, ds, []int16{-7, -7, -7, -7, -7, -7}) // before there is an index
	OK(t, h5io.Write(t.Context(), ds, []int16{1}, region(2, 1)))
	holds(t, ds, []int16{-7, -7, 1, -7, -7, -7})
	holds(t, ds, []int16{-7, -7, 1, -7, -7, -7}) // now that libhdf5 has cached them
	OK(t, h5io.Write(t.Context(), ds, []int16{2}, region(5, 1)))
	holds(t, ds, []int16{-7, -7, 1, -7, -7, 2})

	file, _ := newFile(t)
	never := Spec{Shape: []int{4}, Chunk: []int{2}, Stages: stages(t, "zstd"), Tune: func(list ID) { Must(t, "H5Pset_fill_time", list, 1) }}.Create(t, file, "d")
	OK(t, h5io.Write(t.Context(), never, []byte{1}, region(0, 1)))
	holds(t, never, []byte{1, 0, 0, 0})
}

func TestChecksumBeforeShuffle(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[float64](t, h5io.Layout{Shape: []int{64}, Stages: stages(t, "fletcher32|shuffle")})
		OK(t, h5io.Write(t.Context(), ds, ramp[float64](64), path))
		if stored, _ := ReadChunk(t, ds, 0); len(stored) != 516 {
			t.Errorf("%d bytes are stored", len(stored))
		}
		holds(t, ds, ramp[float64](64))
	})
}

// Bitshuffle needs whole elements, and gets four more bytes.
func TestChecksumBeforeAShapeAwareFilter(t *testing.T) {
	file, _ := newFile(t)
	_, err := h5io.CreateDataset[float64](file, "d", h5io.Layout{Shape: []int{64}, Stages: stages(t, "fletcher32|bitshuffle")})
	Fails(t, err, h5filter.ErrUnsupported, "bitshuffle", "4 bytes more", "checksum after")
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[byte](t, h5io.Layout{Shape: []int{2, 3}, Stages: stages(t, "fletcher32|bitshuffle")})
		OK(t, h5io.Write(t.Context(), ds, ramp[byte](6), path))
		holds(t, ds, ramp[byte](6))
	})
}

func TestRefusedSizeKeepsTheOldChunk(t *testing.T) {
	padding := 0
	list := probe(t,
		func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, make([]byte, padding)...), nil },
		func(c *h5filter.Chunk) ([]byte, error) { return c.Data[:16], nil })
	file, _ := File(t, true)
	ds := Spec{Shape: []int{32}, Chunk: []int{16}, Stages: list}.Create(t, file, "d")
	OK(t, h5io.Write(t.Context(), ds, Noise(32, 1)))
	padding = 1e6
	if err := h5io.Write(t.Context(), ds, Noise(32, 2)); err == nil { // 2.x has room for the size
		holds(t, ds, Noise(32, 2))
	} else {
		Fails(t, err, nil, "chunk size can't be encoded", "[0]")
		holds(t, ds, Noise(32, 1))
	}
}

func TestFileBytesDoNotDependOnWorkers(t *testing.T) {
	const height, width = 700, 900
	data := make([]uint16, height*width)
	for i, b := range Noise(len(data), 1) {
		data[i] = uint16(b) % uint16(1+i/5000)
	}
	var first []byte
	for _, workers := range []int{1, 2, 7} {
		file, path := newFile(t)
		ds := createIn[uint16](t, file, h5io.Layout{Shape: []int{height, width}, MaxShape: []int{h5io.Unlimited, width},
			Chunk: []int{140, 160}, Stages: stages(t, "shuffle|zstd")})
		OK(t, h5io.Write(t.Context(), ds, data, h5io.Workers(workers)))
		OK(t, h5io.Write(t.Context(), ds, data[:height], h5io.Region([]int{0, 3}, []int{height, 1}), h5io.ViaLibrary()))
		OK(t, h5io.Write(t.Context(), ds, data[:690*800], h5io.Region([]int{5, 50}, []int{690, 800}), h5io.Workers(workers)))
		appender, err := h5io.NewAppender[uint16](t.Context(), ds, h5io.Workers(workers))
		OK(t, err)
		OK(t, appender.Append(data))
		OK(t, file.Close())
		content, err := os.ReadFile(path)
		OK(t, err)
		if first == nil {
			first = content
			time.Sleep(1100 * time.Millisecond) // so that a timestamp would differ
		}
		Equal(t, content, first)
	}
}

func TestFiltersRunInParallel(t *testing.T) {
	const workers = 3
	var inside atomic.Int32
	together := make(chan struct{})
	meet := func(c *h5filter.Chunk) ([]byte, error) {
		if inside.Add(1) == workers {
			close(together)
		}
		select {
		case <-together:
			return c.Data, nil
		case <-time.After(time.Minute):
			return nil, errBoom
		}
	}
	ds := create[byte](t, h5io.Layout{Shape: []int{8 << 20}, Stages: probe(t, meet, meet)})
	OK(t, h5io.Write(t.Context(), ds, make([]byte, 8<<20), h5io.Workers(workers)))
	inside.Store(0)
	together = make(chan struct{})
	OK(t, h5io.Read(t.Context(), ds, make([]byte, 8<<20), h5io.Workers(workers)))
}

func TestUserFilterCannotChangeTheCallersData(t *testing.T) {
	ds := create[byte](t, h5io.Layout{Shape: []int{64}, Chunk: []int{16}, Stages: probe(t, Invert, Invert)})
	data := Noise(64, 1)
	OK(t, h5io.Write(t.Context(), ds, data))
	Equal(t, data, Noise(64, 1))
	holds(t, ds, data)
}

// Every goroutine writes its own column, so all of them share every chunk, and
// the chunks' stored sizes change under the readers.
func TestGoroutinesShareChunks(t *testing.T) {
	const rows, columns, rounds = 40, 8, 15
	ds := create[int32](t, h5io.Layout{Shape: []int{rows, columns}, Chunk: []int{16, columns}, Stages: stages(t, "zstd")})
	var all sync.WaitGroup
	for column := range columns {
		all.Go(func() {
			box, back := h5io.Region([]int{0, column}, []int{rows, 1}), make([]int32, rows)
			for round := range rounds {
				values := ramp[int32](rows + round*column)[round*column:]
				path := []h5io.Option{h5io.Workers(2), h5io.Workers(1), h5io.ViaLibrary()}[(column+round)%3]
				err := h5io.Write(t.Context(), ds, values, box, path)
				if err == nil {
					err = h5io.Read(t.Context(), ds, back, box)
				}
				if err != nil || !slices.Equal(back, values) {
					t.Errorf("column %d, round %d: %v, %v", column, round, err, back)
					return
				}
			}
		})
	}
	all.Wait()
}

func TestProgressAndCancellation(t *testing.T) {
	const size = 24 << 20
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[byte](t, h5io.Layout{Shape: []int{size}, Stages: stages(t, "lz4")})
		data := make([]byte, size)
		for _, move := range []func(context.Context, h5filter.Handle, []byte, ...h5io.Option) error{h5io.Write[byte], h5io.Read[byte]} {
			var seen []int64
			OK(t, move(t.Context(), ds, data, path, h5io.Progress(func(done, total int64) { seen = append(seen, total-done) })))
			if len(seen) < 3 || seen[len(seen)-1] != 0 || !slices.IsSortedFunc(seen, func(a, b int64) int { return int(b - a) }) {
				t.Errorf("bytes left: %v", seen)
			}

			ctx, cancel := context.WithCancel(t.Context())
			var report h5io.Report
			Fails(t, move(ctx, ds, data, path, h5io.WithReport(&report), h5io.Progress(func(_, _ int64) { cancel() })), context.Canceled)
			if report.RawBytes == 0 || report.RawBytes == size {
				t.Errorf("%+v", report)
			}
			Fails(t, move(ctx, ds, data, path), context.Canceled)
			noWorkersLeft(t)
		}
	})
}
