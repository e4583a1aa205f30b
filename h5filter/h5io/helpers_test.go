package h5io_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

const testID = 40200

var errBoom = errors.New("boom")

// eachPath runs a test with the options for each way of moving data.
func eachPath(t *testing.T, test func(t *testing.T, path h5io.Option)) {
	t.Run("direct", func(t *testing.T) { test(t, h5io.Workers(3)) })
	t.Run("library", func(t *testing.T) { test(t, h5io.ViaLibrary()) })
}

func stages(t testing.TB, spec string) []h5filter.Stage {
	t.Helper()
	list, err := h5filter.Parse(spec)
	OK(t, err)
	return list
}

func probe(t testing.TB, encode, decode h5filter.Func) []h5filter.Stage {
	return []h5filter.Stage{Register(t, h5filter.Filter{ID: testID, Name: "probe", Encode: encode, Decode: decode})}
}

func newFile(t testing.TB) (*h5io.File, string) {
	t.Helper()
	Library(t)
	path := filepath.Join(t.TempDir(), "données 1.h5")
	file, err := h5io.Create(path)
	OK(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file, path
}

func createIn[T any](t testing.TB, file h5filter.Handle, l h5io.Layout) *h5io.Dataset {
	t.Helper()
	ds, err := h5io.CreateDataset[T](file, "d", l)
	OK(t, err)
	return ds
}

func create[T any](t testing.TB, l h5io.Layout) *h5io.Dataset {
	t.Helper()
	file, _ := newFile(t)
	return createIn[T](t, file, l)
}

func reopen(t testing.TB, path string, opts ...h5io.FileOption) *h5io.Dataset {
	t.Helper()
	file, err := h5io.Open(path, opts...)
	OK(t, err)
	t.Cleanup(func() { _ = file.Close() })
	ds, err := h5io.OpenDataset(file, "d")
	OK(t, err)
	return ds
}

// holds checks a dataset's contents on both paths.
func holds[T comparable](t testing.TB, ds h5filter.Handle, want []T, opts ...h5io.Option) {
	t.Helper()
	for _, path := range []h5io.Option{h5io.Workers(2), h5io.ViaLibrary()} {
		got := dirty[T](len(want))
		OK(t, h5io.Read(t.Context(), ds, got, append(opts, path)...))
		Equal(t, got, want)
	}
}

// dirty returns elements whose every byte is 0xAA.
func dirty[T any](n int) []T { return filledWith[T](n, 0xAA) }

func filledWith[T any](n int, b byte) []T {
	s := make([]T, n)
	raw := gotype.Bytes(s)
	for i := range raw {
		raw[i] = b
	}
	return s
}

func ramp[T int16 | uint16 | int32 | uint32 | int64 | float32 | float64 | byte](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(i + 1)
	}
	return s
}

func region(start, count int) h5io.Option { return h5io.Region([]int{start}, []int{count}) }

// noWorkersLeft fails if a goroutine of the engine is still there. One that has
// signalled its end may take a moment to leave.
func noWorkersLeft(t *testing.T) {
	t.Helper()
	stacks := make([]byte, 1<<20)
	for range 1000 {
		if !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "engine.(*Pool[") {
			return
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatalf("a worker is left:\n%s", stacks[:runtime.Stack(stacks, true)])
}
