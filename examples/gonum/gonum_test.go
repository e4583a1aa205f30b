package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"gonum.org/v1/hdf5"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/blosc"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
)

const unlimited = ^uint(0)

var errNegative = errors.New("a negative value")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// alone reports whether the test is in a process of its own, without C plugins.
// If not, it runs the test in one.
func alone(t *testing.T) bool {
	if os.Getenv("HDF5_PLUGIN_PRELOAD") == "::" && os.Getenv("ALONE") == t.Name() {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "HDF5_PLUGIN_PRELOAD=::", "ALONE="+t.Name())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

// create makes a dataset of n elements like sample, which can grow, all through gonum.
func create(t *testing.T, sample any, n uint, stages ...h5filter.Stage) (*hdf5.File, *hdf5.Dataset) {
	file := must(hdf5.CreateFile(filepath.Join(t.TempDir(), "f.h5"), hdf5.F_ACC_TRUNC))
	dcpl := must(hdf5.NewPropList(hdf5.P_DATASET_CREATE))
	defer dcpl.Close()
	ok(t, dcpl.SetChunk([]uint{4}))
	ok(t, h5filter.Apply(dcpl, stages...))
	space := must(hdf5.CreateSimpleDataspace([]uint{n}, []uint{unlimited}))
	defer space.Close()
	ds := must(file.CreateDatasetWith("d", must(hdf5.NewDatatypeFromValue(sample)), space, dcpl))
	t.Cleanup(func() { _, _ = ds.Close(), file.Close() })
	return file, ds
}

func TestProgram(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.h5")
	ok(t, run(path))

	file := must(h5io.Open(path))
	defer file.Close()
	values := must(h5io.OpenDataset(file, "values"))
	equal(t, []string{must(h5io.Attr[string](values, "units"))}, []string{"m"})
	events := must(h5io.OpenDataset(file, "events"))
	got := make([]event, eventCount)
	var report h5io.Report
	ok(t, h5io.Read(t.Context(), events, got, h5io.WithReport(&report)))
	equal(t, got[eventCount-1:], []event{{Time: eventCount - 1, Energy: 0.5}})
	if report.Unfiltered != 0 || report.StoredBytes > report.RawBytes/4 {
		t.Errorf("the packet table is not compressed: %+v", report)
	}
}

// Nothing of h5filter is called here: the imports are enough.
func TestBlankImport(t *testing.T) {
	if !alone(t) {
		return
	}
	file := must(hdf5.OpenFile("../../h5filter/all/testdata/c-1.h5", hdf5.F_ACC_RDONLY))
	read := func(name string) []uint32 {
		values := make([]uint32, 611)
		ok(t, must(file.OpenDataset(name)).Read(&values))
		return values
	}
	const sample = "smooth 611x4 by 523 big=false"
	for _, spec := range []string{"zstd", "lz4", "shuffle|lzf", "bzip2", "bitshuffle", "blosc,level=1"} {
		equal(t, read(spec+" on "+sample), read("plain/"+sample))
	}
}

func TestApply(t *testing.T) {
	_, ds := create(t, int32(0), 0, h5filter.Shuffle(), zstd.Options{Level: 5}.Stage())
	if stages := must(h5filter.Stages(ds)); len(stages) != 2 || stages[1].String() != "zstd,level=5" {
		t.Errorf("got %v", stages)
	}
}

func TestCustomFilterAndItsErrors(t *testing.T) {
	negate := func(c *h5filter.Chunk) ([]byte, error) {
		for i := range c.Data {
			c.Data[i] = -c.Data[i]
		}
		return c.Data, nil
	}
	ok(t, h5filter.Register(h5filter.Filter{ID: 40010, Name: "negate", Decode: negate, Encode: func(c *h5filter.Chunk) ([]byte, error) {
		if int8(c.Data[0]) < 0 {
			return nil, errNegative
		}
		return negate(c)
	}}))
	t.Cleanup(func() { ok(t, h5filter.Unregister(40010)) })
	file, ds := create(t, int8(0), 4, h5filter.Stage{ID: 40010})
	good, bad, back := []int8{1, 2, 3, 4}, []int8{-1, 2, 3, 4}, make([]int8, 4)
	ok(t, h5filter.Do(func() error { return errors.Join(ds.Write(&good), file.Flush(hdf5.F_SCOPE_LOCAL)) }))

	ok(t, ds.Write(&bad)) // libhdf5 only caches it
	for _, late := range []func() error{func() error { return file.Flush(hdf5.F_SCOPE_LOCAL) }, ds.Close} {
		if err := h5filter.Do(late); !errors.Is(err, errNegative) || !strings.Contains(err.Error(), "code -1") {
			t.Errorf("got %v", err)
		}
	}
	ds = must(file.OpenDataset("d"))
	defer ds.Close()
	ok(t, ds.Read(&back))
	equal(t, back, good)
}

func TestParallelIOAndAppender(t *testing.T) {
	_, ds := create(t, float32(0), 6, blosc.Options{}.Stage())
	var report h5io.Report
	ok(t, h5io.Write(t.Context(), ds, []float32{1, 2, 3, 4, 5, 6}, h5io.WithReport(&report)))
	appender := must(h5io.NewAppender[float32](t.Context(), ds))
	ok(t, appender.Append([]float32{7, 8, 9}))
	ok(t, appender.Close())
	ok(t, h5io.Extend(ds, []int{10}))

	want, byGonum, direct := []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 0}, make([]float32, 10), make([]float32, 10)
	ok(t, ds.Read(&byGonum))
	ok(t, h5io.Read(t.Context(), ds, direct))
	equal(t, byGonum, want)
	if equal(t, direct, want); !report.Direct {
		t.Errorf("%+v", report)
	}
}

func TestStructs(t *testing.T) {
	type reading struct {
		Sensor uint8 `json:"sensor"` // gonum takes the whole tag as the name
		Value  float64
	}
	readings := make([]reading, 4)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&readings[0])), 4*unsafe.Sizeof(readings[0]))
	copy(memory, bytes.Repeat([]byte{0xAA}, len(memory)))
	for i := range readings {
		readings[i].Sensor, readings[i].Value = uint8(i), float64(i)
	}
	_, ds := create(t, reading{}, 4, zstd.Options{}.Stage())
	leaks := func() bool {
		ok(t, ds.Write(&readings))
		return slices.Contains(must(h5io.ReadBytes(t.Context(), ds)), 0xAA)
	}
	if !leaks() {
		t.Fatal("gonum wrote no padding, so this test shows nothing")
	}
	if h5filter.ZeroPadding(readings); leaks() {
		t.Error("padding reached the file")
	}
	back := make([]reading, 4)
	ok(t, h5io.Read(t.Context(), ds, back))
	equal(t, back, readings)
}

func TestPacketTable(t *testing.T) {
	file, ds := create(t, int32(0), 0, zstd.Options{}.Stage())
	table := must(file.OpenTable("d"))
	ok(t, table.Append(int32(1), int32(2), int32(3), int32(4), int32(5)))
	packets := make([]int32, 2)
	ok(t, table.ReadPackets(3, 2, &packets))
	equal(t, packets, []int32{4, 5})
	ok(t, table.Close())

	var report h5io.Report
	all := make([]int32, 5)
	ok(t, h5io.Read(t.Context(), ds, all, h5io.WithReport(&report)))
	if equal(t, all, []int32{1, 2, 3, 4, 5}); report.Chunks != 2 || report.Unfiltered != 0 {
		t.Errorf("%+v", report)
	}
}

func TestWorkAfterClose(t *testing.T) {
	if !alone(t) {
		return
	}
	path := filepath.Join(t.TempDir(), "f.h5")
	ok(t, run(path))
	want := must(read(path))
	ok(t, hdf5.Close())
	ok(t, h5filter.Do(func() error { return nil })) // installs the filters again
	equal(t, must(read(path)), want)
	ok(t, run(path))
}
