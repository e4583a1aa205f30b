package h5io_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// snapshot returns the dataset as it is on the disk now, which is what a kill leaves.
func snapshot(t *testing.T, path string) *h5io.Dataset {
	t.Helper()
	content, err := os.ReadFile(path)
	OK(t, err)
	copied := filepath.Join(t.TempDir(), "killed.h5")
	OK(t, os.WriteFile(copied, content, 0o666))
	return reopen(t, copied)
}

func TestAnotherAppendersFlushPublishesWholeFrames(t *testing.T) {
	const width = 1 << 18
	eachPath(t, func(t *testing.T, path h5io.Option) {
		file, name := newFile(t)
		ds := createIn[int32](t, file, growing(stages(t, "shuffle|zstd"), width, 1, width/4))
		times, err := h5io.CreateDataset[int64](file, "times", growing(nil, 1))
		OK(t, err)
		frames, stamps := appendTo[int32](t, ds, path), appendTo[int64](t, times)
		data := ramp[int32](10 * width)
		for frame := range slices.Chunk(data, width) {
			OK(t, frames.Append(frame))
			OK(t, stamps.Append([]int64{1}))
			OK(t, stamps.Flush())
			killed := snapshot(t, name)
			holds(t, killed, data[:killed.Shape()[0]*width])
		}
		OK(t, file.Flush())
		holds(t, snapshot(t, name), data)
	})
}

func TestAFollowerSeesOnlyWholeFrames(t *testing.T) {
	const width, frames = 1 << 18, 30
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[int32](t, growing(stages(t, "lz4"), width, 1, width/4))
		frame := ramp[int32](width)
		var ended atomic.Bool
		var follower sync.WaitGroup
		follower.Go(func() {
			got := make([]int32, width)
			for last := false; !last; {
				last = ended.Load()
				rows := ds.Shape()[0]
				if rows == 0 {
					continue
				}
				err := h5io.Read(t.Context(), ds, got, h5io.Region([]int{rows - 1, 0}, []int{1, width}))
				if err != nil || !slices.Equal(got, frame) {
					t.Errorf("frame %d is not whole: %v", rows-1, err)
					return
				}
			}
		})
		appender := appendTo[int32](t, ds, path)
		for range frames {
			OK(t, appender.Append(frame))
		}
		OK(t, appender.Close())
		ended.Store(true)
		follower.Wait()
	})
}

func TestFlushedRowsSurviveLaterAppends(t *testing.T) {
	for name, c := range map[string]struct{ chunk, rows int }{
		"an open chunk is stored again":      {4096, 1e6},
		"the index outgrows libhdf5's cache": {2, 200e3},
	} {
		t.Run(name, func(t *testing.T) {
			file, path := newFile(t)
			appender := appendTo[int32](t, createIn[int32](t, file, growing(stages(t, "shuffle|lz4"), 1, c.chunk, 1)))
			data := ramp[int32](1000 + c.rows)
			OK(t, appender.Append(data[:1000]))
			OK(t, appender.Flush())
			for rows := range slices.Chunk(data[1000:], c.rows/4) {
				OK(t, appender.Append(rows))
				killed := snapshot(t, path)
				got := make([]int32, max(killed.Shape()[0], 1000))
				OK(t, h5io.Read(t.Context(), killed, got))
				Equal(t, got, data[:len(got)])
			}
		})
	}
}

func TestReportCountsAnOpenChunkOnce(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		var report h5io.Report
		ds := create[int32](t, growing(stages(t, "zstd"), 1, 150, 1))
		appender := appendTo[int32](t, ds, path, h5io.WithReport(&report))
		for i := range 200 {
			OK(t, appender.Append([]int32{int32(i)}))
			OK(t, appender.Flush())
			if report.Chunks != int64(1+i/150) {
				t.Fatalf("after %d rows: %+v", i+1, report)
			}
		}
		if stored := int64(Open("H5Dget_storage_size", ds)); report.StoredBytes != stored || report.RawBytes != 800 {
			t.Errorf("%+v, and libhdf5 counts %d bytes", report, stored)
		}
	})
}

func TestLateAllocationKeepsNoOldMask(t *testing.T) {
	const late, fillAtAllocation = 2, 0
	list := decliner(t)
	file, _ := newFile(t)
	ds := Spec{Shape: []int{8}, Chunk: []int{4}, Stages: list, Tune: func(list ID) {
		Must(t, "H5Pset_alloc_time", list, late)
		Must(t, "H5Pset_fill_time", list, fillAtAllocation)
	}}.Create(t, file, "d")
	declined := []byte{201, 2, 3, 4, 55, 6, 7, 8}
	OK(t, h5io.Write(t.Context(), ds, declined))
	holds(t, ds, declined)
}

func TestRewritesBehindAFilterThatSometimesDeclines(t *testing.T) {
	list := slices.Concat(stages(t, "shuffle"), decliner(t), stages(t, "lz4"))
	file, path := newFile(t)
	ds := createIn[byte](t, file, h5io.Layout{Shape: []int{64}, Chunk: []int{16}, Stages: list})
	var data []byte
	for seed := range byte(10) {
		data = Noise(64, seed)
		OK(t, h5io.Write(t.Context(), ds, data, h5io.ViaLibrary()))
		holds(t, ds, data)
	}
	OK(t, file.Close())
	holds(t, reopen(t, path), data)

	// Where only libhdf5 can write, the rewrite is refused.
	mixed := create[byte](t, h5io.Layout{Shape: []int{64}, Chunk: []int{16}, Stages: append(list, CFilter(t, CIdentity))})
	OK(t, h5io.Write(t.Context(), mixed, data))
	Fails(t, h5io.Write(t.Context(), mixed, Noise(64, 99)), h5filter.ErrUnsupported, "mandatory")
	holds(t, mixed, data)
}

// drifter is a lossy filter whose every pass moves each byte further.
func drifter(t *testing.T) []h5filter.Stage {
	return []h5filter.Stage{Register(t, h5filter.Filter{
		ID: testID, Name: "drifter", Decode: Identity, Input: h5filter.Values,
		Lossy: func([]uint32) bool { return true },
		Encode: func(c *h5filter.Chunk) ([]byte, error) {
			for i := range c.Data {
				c.Data[i]++
			}
			return c.Data, nil
		},
	})}
}

func TestLossyAppenderEncodesTheCallersOwnValues(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		var report h5io.Report
		ds := create[byte](t, growing(drifter(t), 2, 30, 1))
		appender := appendTo[byte](t, ds, path, h5io.WithReport(&report))
		for range 70 {
			OK(t, appender.Append([]byte{10, 10}))
			OK(t, appender.Flush())
		}
		holds(t, ds, bytes.Repeat([]byte{11}, 140))
		if report.Reencoded != 0 || report.RawBytes != 140 {
			t.Errorf("%+v", report)
		}

		// A Write into the open layer is counted, and the Appender does not undo it.
		var written h5io.Report
		OK(t, h5io.Write(t.Context(), ds, []byte{100}, h5io.Region([]int{65, 0}, []int{1, 1}), path, h5io.WithReport(&written)))
		OK(t, appender.Append([]byte{10, 10}))
		OK(t, appender.Close())
		got := make([]byte, 1)
		OK(t, h5io.Read(t.Context(), ds, got, h5io.Region([]int{65, 0}, []int{1, 1})))
		if got[0] < 100 || written.Reencoded != 1 || report.Reencoded != 2 {
			t.Errorf("the value is %d; the Write has %+v, and the Appender %+v", got[0], written, report)
		}
	})
}

func TestKeepBits(t *testing.T) {
	const fill = -9999.25
	infinity := float32(math.Inf(1))
	data := []float32{1.25, 1.2, -1.75, 0, infinity, fill, 1000, 3}
	want := []float32{1.5, 1, -2, 0, infinity, fill, 1024, 3}
	for _, spec := range []string{"none", "zstd", "shuffle|zstd"} {
		eachPath(t, func(t *testing.T, path h5io.Option) {
			layout := h5io.Layout{Shape: []int{8}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{3}, Fill: fill, Stages: stages(t, spec)}
			ds := create[float32](t, layout)
			given := slices.Clone(data)
			OK(t, h5io.Write(t.Context(), ds, given, path, h5io.KeepBits(1)))
			OK(t, h5io.Write(t.Context(), ds, given[6:7], region(7, 1), path)) // beside it, and not rounded
			appender := appendTo[float32](t, ds, path, h5io.KeepBits(1))
			OK(t, errors.Join(appender.Append(given), appender.Close()))
			holds(t, ds, slices.Concat(want[:7], data[6:7], want))
			Equal(t, given, data)
		})
	}

	file, _ := newFile(t)
	swapped := Spec{Type: Global("H5T_IEEE_F64BE_g"), Shape: []int{3}, Chunk: []int{2}, Stages: stages(t, "shuffle|lz4")}.Create(t, file, "d")
	OK(t, h5io.Write(t.Context(), swapped, data[:3], h5io.KeepBits(1)))
	holds(t, swapped, []float64{1.5, 1, -2})
	Fails(t, h5io.Write(t.Context(), swapped, data[:3], h5io.KeepBits(-1)), nil, "-1")
	Fails(t, h5io.Read(t.Context(), swapped, make([]float64, 3), h5io.KeepBits(1)), nil, "writing")
	integers := create[int32](t, h5io.Layout{Shape: []int{1}})
	Fails(t, h5io.Write(t.Context(), integers, []int32{1}, h5io.KeepBits(1)), h5filter.ErrUnsupported, "int32")
}

func TestMaxInFlightBoundsTheChunksAtWork(t *testing.T) {
	const chunk = 1 << 20
	var inside, most atomic.Int32
	count := func(c *h5filter.Chunk) ([]byte, error) {
		most.Store(max(most.Load(), inside.Add(1)))
		defer inside.Add(-1)
		return Invert(c)
	}
	ds := create[byte](t, h5io.Layout{Shape: []int{24 * chunk}, Chunk: []int{chunk}, Stages: probe(t, count, count)})
	data := Noise(24*chunk, 1)
	OK(t, h5io.Write(t.Context(), ds, data, h5io.Workers(64), h5io.MaxInFlight(1)))
	holds(t, ds, data, h5io.MaxInFlight(chunk))
	if most.Load() != 1 {
		t.Errorf("%d chunks were worked on at once", most.Load())
	}
}
