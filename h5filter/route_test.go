package h5filter_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// newDataset creates a dataset through h5io, in a file of its own.
func newDataset[T any](t testing.TB, layout h5io.Layout) (*h5io.Dataset, error) {
	t.Helper()
	Library(t)
	file, err := h5io.Create(filepath.Join(t.TempDir(), "f.h5"))
	OK(t, err)
	t.Cleanup(func() { OK(t, file.Close()) })
	return h5io.CreateDataset[T](file, "d", layout)
}

// places are the kinds of memory in which a Func may return its result.
var places = map[string]func(c *h5filter.Chunk) ([]byte, error){
	"in place": Identity,
	"Go":       func(c *h5filter.Chunk) ([]byte, error) { return bytes.Clone(c.Data), nil },
	"Alloc":    copyToAlloc,
	"the inside of a large Alloc": func(c *h5filter.Chunk) ([]byte, error) {
		return allocAt(c, c.Data, 100_000, 7)
	},
	"the third Alloc": func(c *h5filter.Chunk) ([]byte, error) {
		for range 2 {
			scratch, err := c.Alloc(len(c.Data))
			if err != nil || slices.Max(scratch) != 0 {
				return nil, fmt.Errorf("Alloc gave dirty memory, or the error %w", err)
			}
			defer copy(scratch, Noise(len(scratch), 9))
		}
		return copyToAlloc(c)
	},
}

// The engine copies a result only if it must, so each place has a route of its own.
func TestResultsSurviveEveryRoute(t *testing.T) {
	data := Noise(8*1000, 1)
	for name, place := range places {
		t.Run(name, func(t *testing.T) {
			run := func(c *h5filter.Chunk) ([]byte, error) {
				_, _ = Invert(c)
				return place(c)
			}
			Register(t, filterOf(run, run))
			for _, spec := range []string{"probe", "probe|probe|probe", "probe|shuffle", "shuffle|probe", "fletcher32|probe", "probe|deflate"} {
				stages, err := h5filter.Parse(spec)
				OK(t, err)
				ds, err := newDataset[byte](t, h5io.Layout{Shape: []int{len(data)}, Chunk: []int{1500}, Stages: stages})
				OK(t, err)
				OK(t, h5io.Write(t.Context(), ds, data, h5io.Workers(3)))
				for _, path := range []h5io.Option{h5io.Workers(3), h5io.ViaLibrary()} {
					got, err := h5io.ReadBytes(t.Context(), ds, path)
					OK(t, err)
					Equal(t, got, data)
				}
				OK(t, ds.Close())
			}
		})
	}
}

func TestReadDecodesIntoTheDestination(t *testing.T) {
	var allocated uintptr
	stage := Register(t, filterOf(Identity, func(c *h5filter.Chunk) ([]byte, error) {
		out, err := copyToAlloc(c)
		allocated = address(out)
		return out, err
	}))
	ds, err := newDataset[byte](t, h5io.Layout{Shape: []int{5000}, Chunk: []int{5000}, Stages: []h5filter.Stage{stage}})
	OK(t, err)
	data := Noise(5000, 1)
	OK(t, h5io.Write(t.Context(), ds, data))
	got := make([]byte, len(data))
	OK(t, h5io.Read(t.Context(), ds, got))
	Equal(t, got, data)
	if allocated != address(got) {
		t.Error("the decoder's output was copied on its way to the reader")
	}
}
