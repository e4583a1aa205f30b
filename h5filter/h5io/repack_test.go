package h5io_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/grid"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func openCopied(t *testing.T, path, name string) *h5io.Dataset {
	t.Helper()
	file, err := h5io.Open(path)
	OK(t, err)
	t.Cleanup(func() { OK(t, file.Close()) })
	ds, err := h5io.OpenDataset(file, name)
	OK(t, err)
	return ds
}

// Each dataset has random chunks, written boxes and filters, and gets others.
func TestRepackToAnyChunks(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	specs := []string{"none", "lz4", "shuffle|zstd", "shuffle|deflate|fletcher32", "nbit"}
	draw := func(limits []int) (sizes []int) {
		for _, limit := range limits {
			sizes = append(sizes, 1+random.IntN(limit))
		}
		return sizes
	}
	file, src := newFile(t)
	plans, want := map[string]h5io.Layout{}, map[string][]int32{}
	for i := range 60 {
		name, shape := fmt.Sprint("/", i), draw([]int{40, 20, 9}[:1+i%3])
		ds, err := h5io.CreateDataset[int32](file, name, h5io.Layout{Shape: shape, Chunk: draw(shape), Fill: -1, Stages: stages(t, specs[random.IntN(5)])})
		OK(t, err)
		for range 1 + random.IntN(2) {
			start, count, n := make([]int, len(shape)), slices.Clone(shape), 1
			for d := range shape {
				if i%2 == 0 {
					start[d] = random.IntN(shape[d])
					count[d] = 1 + random.IntN(shape[d]-start[d])
				}
				n *= count[d]
			}
			data := make([]int32, n)
			for j := range data {
				data[j] = random.Int32N(1000)
			}
			OK(t, h5io.Write(t.Context(), ds, data, h5io.Region(start, count)))
		}
		want[name] = make([]int32, grid.Whole(shape).Len())
		OK(t, h5io.Read(t.Context(), ds, want[name]))
		plans[name] = h5io.Layout{Chunk: draw(shape), Stages: stages(t, specs[random.IntN(5)])}
	}
	OK(t, file.Close())

	for _, memory := range []int{1, 2000, 0} {
		dst := filepath.Join(t.TempDir(), "out.h5")
		var done, total int64
		progress := h5io.Progress(func(d, of int64) {
			if d < done || d > of {
				t.Errorf("progress goes from %d to %d of %d", done, d, of)
			}
			done, total = d, of
		})
		OK(t, h5io.Repack(t.Context(), dst, src, func(name string, l *h5io.Layout) error {
			l.Chunk, l.Stages = plans[name].Chunk, plans[name].Stages
			return nil
		}, h5io.MaxInFlight(memory), h5io.Workers(3), progress))
		if done != total || total == 0 {
			t.Errorf("progress ends at %d of %d", done, total)
		}
		for name, values := range want {
			ds := openCopied(t, dst, name)
			got := make([]int32, len(values))
			OK(t, Read(ds, got))
			Equal(t, got, values)
			layout, err := h5io.LayoutOf(ds)
			OK(t, err)
			Equal(t, layout.Chunk, plans[name].Chunk)
			if fmt.Sprint(layout.Stages) != fmt.Sprint(plans[name].Stages) {
				t.Errorf("%s has the stages %v, want %v", name, layout.Stages, plans[name].Stages)
			}
		}
	}
}

func floatsToRepack(t *testing.T) string {
	file, src := newFile(t)
	for name, shape := range map[string][]int{"line": {1}, "scalar": nil} {
		ds, err := h5io.CreateDataset[float64](file, name, h5io.Layout{Shape: shape})
		OK(t, err)
		OK(t, h5io.Write(t.Context(), ds, []float64{1.3}))
	}
	OK(t, file.Close())
	return src
}

func TestRepackOptions(t *testing.T) {
	src, dst := floatsToRepack(t), filepath.Join(t.TempDir(), "out.h5")
	OK(t, h5io.Repack(t.Context(), dst, src, nil))
	Fails(t, h5io.Repack(t.Context(), dst, src, nil), fs.ErrExist)

	var warned []string
	compress := func(_ string, l *h5io.Layout) error {
		l.Stages = stages(t, "lz4")
		return nil
	}
	warnings := h5io.Warnings(func(name string, reason error) { warned = append(warned, name+": "+reason.Error()) })
	OK(t, h5io.Repack(t.Context(), dst, src, compress, h5io.Overwrite(), h5io.KeepBits(3), warnings))
	Equal(t, warned, []string{"/scalar: a scalar cannot have chunks"})
	for _, name := range []string{"line", "scalar"} {
		got := make([]float64, 1)
		OK(t, h5io.Read(t.Context(), openCopied(t, dst, name), got))
		Equal(t, got, []float64{1.25})
	}
}

func TestAFailedRepackLeavesNothing(t *testing.T) {
	src, dir := floatsToRepack(t), t.TempDir()
	mine := errors.New("mine")
	failing := Register(t, h5filter.Filter{ID: 40100, Name: "failing", Decode: Identity,
		Encode: func(*h5filter.Chunk) ([]byte, error) { return nil, mine }})
	const allObjects = 0x1f // H5F_OBJ_ALL
	openBefore := Call("H5Fget_obj_count", allObjects, allObjects)
	for _, c := range []struct {
		plan func(l *h5io.Layout, cancel func()) error
		is   error
		text string
	}{
		{func(*h5io.Layout, func()) error { return mine }, mine, `"/line"`},
		{func(_ *h5io.Layout, cancel func()) error { cancel(); return nil }, context.Canceled, ""},
		{func(l *h5io.Layout, _ func()) error { l.Shape[0]++; return nil }, nil, "only Stages and Chunk"},
		{func(l *h5io.Layout, _ func()) error { l.Chunk = []int{1, 1}; return nil }, nil, "chunk shape"},
		{func(l *h5io.Layout, _ func()) error { l.Stages = []h5filter.Stage{failing}; return nil }, mine, `"/line" chunk [0]`},
		{func(l *h5io.Layout, _ func()) error { l.Stages = []h5filter.Stage{{ID: 40101}}; return nil }, h5filter.ErrUnknownFilter, ""},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		err := h5io.Repack(ctx, filepath.Join(dir, "out.h5"), src, func(_ string, l *h5io.Layout) error { return c.plan(l, cancel) })
		cancel()
		Fails(t, err, c.is, c.text)
		if left, _ := os.ReadDir(dir); len(left) > 0 || Call("H5Fget_obj_count", allObjects, allObjects) != openBefore {
			t.Errorf("after %v, %v or an open object is left", err, left)
		}
	}
}
