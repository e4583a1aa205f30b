package h5io_test

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestOpenErrors(t *testing.T) {
	file, path := newFile(t)
	OK(t, h5io.Write(t.Context(), createIn[byte](t, file, h5io.Layout{Shape: []int{9000}}), Noise(9000, 1)))
	_, err := h5io.Create(path)
	Fails(t, err, nil, "already open")
	OK(t, file.Close())

	OK(t, os.Truncate(path, 5000))
	_, err = h5io.Open(path)
	Fails(t, err, nil, "truncated", "données 1.h5")
	OK(t, os.WriteFile(path, []byte("just text"), 0o666))
	_, err = h5io.Open(path)
	Fails(t, err, nil, "not an HDF5 file")
	_, err = h5io.Open(path + "x")
	Fails(t, err, fs.ErrNotExist)
	_, err = h5io.Create(filepath.Join(path+"x", "f.h5"))
	Fails(t, err, fs.ErrNotExist)
	_, err = h5io.Open(filepath.Dir(path))
	if runtime.GOOS == "windows" {
		Fails(t, err, fs.ErrPermission) // C's open says no more there
	} else {
		Fails(t, err, nil, "directory")
	}
	_, err = h5io.Create(path + "\x00.h5")
	Fails(t, err, nil, "NUL")
}

func TestLibraryPrintsNothing(t *testing.T) {
	if testenv.Role() != "" {
		TestOpenErrors(t)
		TestDatasetNames(t)
		TestCorruptChunk(t)
		return
	}
	Library(t)
	if out := testenv.Run(t, testenv.Child(t, "errors")); strings.Contains(out, "HDF5") {
		t.Errorf("libhdf5 printed:\n%s", out)
	}
}

func TestCreateTruncatesAndOpenIsReadOnly(t *testing.T) {
	file, path := newFile(t)
	createIn[int32](t, file, h5io.Layout{Shape: []int{2}, Stages: stages(t, "zstd")})
	OK(t, file.Close())

	readOnly, err := h5io.Open(path)
	OK(t, err)
	ds, err := h5io.OpenDataset(readOnly, "d")
	OK(t, err)
	Fails(t, h5io.Write(t.Context(), ds, []int32{1, 2}), nil, "read-only")
	OK(t, readOnly.Close())

	writable, err := h5io.Open(path, h5io.ReadWrite())
	OK(t, err)
	ds, err = h5io.OpenDataset(writable, "d")
	OK(t, err)
	OK(t, h5io.Write(t.Context(), ds, []int32{1, 2}))
	OK(t, writable.Close())

	file, err = h5io.Create(path)
	OK(t, err)
	defer file.Close()
	names, err := h5io.Datasets(file)
	OK(t, err)
	Equal(t, names, nil)
}

func TestDatasetNames(t *testing.T) {
	file, _ := newFile(t)
	for _, name := range []string{"a/b/c", "/a/été 1", "z", "./a//b/%s\n"} {
		ds, err := h5io.CreateDataset[int16](file, name, h5io.Layout{Shape: []int{1}})
		OK(t, err)
		OK(t, h5io.Write(t.Context(), ds, []int16{7}))
	}
	for _, name := range []string{"z", "a/b", "/"} {
		_, err := h5io.CreateDataset[float64](file, name, h5io.Layout{Shape: []int{5}})
		Fails(t, err, fs.ErrExist, name)
	}
	for _, name := range []string{"", "z/below", "nul\x00"} {
		_, err := h5io.CreateDataset[float64](file, name, h5io.Layout{Shape: []int{5}})
		Fails(t, err, nil)
	}
	ds, err := h5io.OpenDataset(file, "z")
	OK(t, err)
	holds(t, ds, []int16{7})
	_, err = h5io.OpenDataset(file, "a/x/y")
	Fails(t, err, fs.ErrNotExist, "a/x/y")
	_, err = h5io.OpenDataset(file, "a")
	Fails(t, err, nil, "not a dataset")
	_, err = h5io.OpenDataset(ds, "z")
	Fails(t, err, nil, "not a file or group")

	Must(t, "H5Lcreate_hard", file, "/a", file, "a/b/cycle", 0, 0)
	Must(t, "H5Lcreate_soft", "/z", file, "soft", 0, 0)
	Must(t, "H5Lcreate_external", "other.h5", "/", file, "external", 0, 0)
	names, err := h5io.Datasets(file)
	OK(t, err)
	Equal(t, names, []string{"/a/b/%s\n", "/a/b/c", "/a/été 1", "/z"})
	Must(t, "H5Ldelete", file, "a/b/cycle", 0)
	names, err = h5io.Datasets(New(t, "H5Gopen2", file, "a/b", 0))
	OK(t, err)
	Equal(t, names, []string{"/a/b/%s\n", "/a/b/c"})
}

func TestCloseTwiceAndUseAfterClose(t *testing.T) {
	file, path := newFile(t)
	ds := createIn[byte](t, file, h5io.Layout{Shape: []int{4}, Stages: stages(t, "lzf")})
	OK(t, h5io.Write(t.Context(), ds, []byte{1, 2, 3, 4}, h5io.ViaLibrary()))
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if err := file.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	OK(t, ds.Close())
	OK(t, (*h5io.File)(nil).Close())
	OK(t, (*h5io.Dataset)(nil).Close())
	Fails(t, h5io.Read(t.Context(), ds, make([]byte, 4)), nil, "closed")
	Fails(t, h5io.Read(t.Context(), (*h5io.Dataset)(nil), make([]byte, 4)), nil, "nil")
	_, err := h5io.OpenDataset(file, "d")
	Fails(t, err, nil, "closed")
	if ds.Shape() != nil || ds.ID() != -1 || file.ID() != -1 {
		t.Error("a closed handle still answers")
	}
	holds(t, reopen(t, path), []byte{1, 2, 3, 4})
}

// libhdf5 hands out the same ids again after H5close.
func TestHandlesFromBeforeH5close(t *testing.T) {
	if !testenv.Isolated(t) {
		return
	}
	layout := h5io.Layout{Shape: []int{1}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{1}, Stages: stages(t, "zstd")}
	oldFile, path := newFile(t)
	old := createIn[byte](t, oldFile, layout)
	OK(t, h5io.Write(t.Context(), old, []byte{1}, h5io.ViaLibrary()))
	appender, err := h5io.NewAppender[byte](t.Context(), old)
	OK(t, err)
	oldID := old.ID()
	Must(t, "H5close")

	fresh := create[byte](t, layout)
	if fresh.ID() != oldID {
		t.Fatal("the id was not used again, so this test shows nothing")
	}
	OK(t, h5io.Write(t.Context(), fresh, []byte{2}, h5io.ViaLibrary()))
	Fails(t, h5io.Write(t.Context(), old, []byte{3}), nil, "closed")
	OK(t, appender.Append([]byte{3}))
	Fails(t, appender.Close(), nil, "closed")
	OK(t, oldFile.Close())
	holds(t, fresh, []byte{2})
	holds(t, reopen(t, path), []byte{1})
}

func TestLayoutRefused(t *testing.T) {
	file, _ := newFile(t)
	for want, l := range map[string]h5io.Layout{
		"negative":         {Shape: []int{-1}},
		"overflows":        {Shape: []int{math.MaxInt / 2, 3}},
		"HDF5 allows 32":   {Shape: make([]int, 33)},
		"2 positive sizes": {Shape: []int{4, 4}, Chunk: []int{4}},
		"1 positive sizes": {Shape: []int{4}, Chunk: []int{0}},
		"maximum shape":    {Shape: []int{4}, MaxShape: []int{3}},
		"1 dimensions":     {Shape: []int{4}, MaxShape: []int{4, 4}},
		"scalar":           {Stages: stages(t, "zstd")},
		"SetMaxChunkSize":  {Shape: []int{1 << 30}, Chunk: []int{1 << 30}},
		"chunk size":       {Shape: []int{4}, Chunk: []int{5}},
		"unknown filter":   {Shape: []int{4}, Stages: []h5filter.Stage{{ID: 45678}}},
		"filter 32015":     {Shape: []int{4}, Stages: []h5filter.Stage{{ID: 32015, Params: []uint32{99}}}},
		"1.5":              {Shape: []int{4}, Fill: 1.5},
		"70000":            {Shape: []int{4}, Fill: 70000},
		"(string)":         {Shape: []int{4}, Fill: "x"},
		"the 2 bytes":      {Shape: []int{4}, Fill: []byte{1}},
	} {
		_, err := h5io.CreateDataset[int16](file, "d", l)
		Fails(t, err, nil, want, `"d"`)
	}
	createIn[int16](t, file, h5io.Layout{Shape: []int{4}}) // nothing was left behind
}

func TestChosenChunks(t *testing.T) {
	const u = h5io.Unlimited
	for _, c := range []struct{ shape, limit, want []int }{
		{[]int{10, 20}, nil, []int{10, 20}},
		{[]int{1 << 30}, nil, []int{1 << 18}},
		{[]int{100, 1024, 1024}, nil, []int{1, 256, 1024}},
		{[]int{0, 128, 128}, []int{u, 128, 128}, []int{16, 128, 128}},
		{[]int{4, 0}, []int{4, u}, []int{4, 1 << 16}},
		{[]int{0}, []int{100}, []int{100}},
		{[]int{0, 3}, nil, []int{1, 3}},
	} {
		l, err := h5io.LayoutOf(create[float32](t, h5io.Layout{Shape: c.shape, MaxShape: c.limit}))
		OK(t, err)
		Equal(t, l.Chunk, c.want)
	}
}

func TestCreateLike(t *testing.T) {
	want := h5io.Layout{Shape: []int{3, 2}, Chunk: []int{2, 2}, MaxShape: []int{h5io.Unlimited, 2},
		Stages: stages(t, "shuffle|bitshuffle|blosc,codec=zstd|lzf"), Fill: []byte{0, 9}}
	file, _ := newFile(t)
	model := Spec{Type: Global("H5T_STD_I16BE_g"), Shape: []int{1}}.Create(t, file, "model")
	ds, err := h5io.CreateDatasetLike(file, "copy", model, want)
	OK(t, err)
	got, err := h5io.LayoutOf(ds)
	if OK(t, err); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	OK(t, h5io.Write(t.Context(), ds, []byte{1, 0}, h5io.Raw(), h5io.Region([]int{0, 0}, []int{1, 1})))
	holds(t, ds, []int16{256, 9, 9, 9, 9, 9})
}

func TestExtend(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[float32](t, h5io.Layout{Shape: []int{1, 2}, MaxShape: []int{h5io.Unlimited, 3}, Chunk: []int{2, 3}, Fill: -1, Stages: stages(t, "lz4")})
		OK(t, h5io.Write(t.Context(), ds, []float32{1, 2}, path))
		OK(t, h5io.Extend(ds, []int{3, 3}))
		holds(t, ds, []float32{1, 2, -1, -1, -1, -1, -1, -1, -1})
		Fails(t, h5io.Extend(ds, []int{2, 3}), nil, "shrink")
		Fails(t, h5io.Extend(ds, []int{3, 4}), nil, "maximum")
		Fails(t, h5io.Extend(ds, []int{4}), nil, "2 dimensions")
		Fails(t, h5io.Extend(ds, nil), nil, "2 dimensions")
		Fails(t, h5io.Extend(ds, []int{math.MaxInt, 3}), h5filter.ErrTooLarge)
		Equal(t, ds.Shape(), []int{3, 3})
	})
}
