package h5io_test

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// reads is holds for any type, strings included, and checks Blocks too. The
// dataset must have one dimension.
func reads[T comparable](t *testing.T, ds h5filter.Handle, want []T, opts ...h5io.Option) {
	t.Helper()
	for _, path := range []h5io.Option{h5io.Workers(2), h5io.ViaLibrary()} {
		options := append(slices.Clip(opts), path)
		got := make([]T, len(want))
		OK(t, h5io.Read(t.Context(), ds, got, options...))
		Equal(t, got, want)
		got = nil
		for block, err := range h5io.Blocks[T](t.Context(), ds, options...) {
			OK(t, err)
			got = append(got, block.Data...)
		}
		Equal(t, got, want)
	}
}

type logEntry struct {
	Time    float64
	Message string
	Tags    [2]string `h5size:"3"`
	Seen    bool
}

type fixedEntry struct {
	Level int8
	Name  string `h5size:"8"`
}

// storesStrings writes, overwrites and appends values, of which there are 20.
func storesStrings[T comparable](t *testing.T, ds *h5io.Dataset, path h5io.Option, value func(i int) T) {
	t.Helper()
	want := make([]T, 20)
	reads(t, ds, want[:6])
	for i := range want {
		want[i] = value(i)
	}
	OK(t, h5io.Write(t.Context(), ds, want[10:16], path))
	OK(t, h5io.Write(t.Context(), ds, want[:3], path, region(0, 3)))
	OK(t, h5io.Write(t.Context(), ds, want[3:6], path, region(3, 3)))
	Fails(t, h5io.Write(t.Context(), ds, want, path), nil, "wrong length", "20", "6")
	Fails(t, h5io.Read(t.Context(), ds, want, path), nil, "wrong length", "20", "6")

	appender, err := h5io.NewAppender[T](t.Context(), ds, path)
	OK(t, err)
	OK(t, appender.Append([]T{value(6)}))
	runtime.GC() // the Appender must not depend on the caller's strings
	OK(t, appender.Flush())
	reads(t, ds, want[:7])
	OK(t, appender.Append(want[7:18]))
	OK(t, appender.Append([]T{value(18), value(19)}))
	runtime.GC()
	OK(t, appender.Close())
	reads(t, ds, want)
	reads(t, ds, want[3:12], region(3, 9))
}

const checkStringsInPython = `
import sys, h5py, hdf5plugin
file = h5py.File(sys.argv[1])
assert file["variable"].asstr()[:].tolist() == file["fixed"].asstr()[:].tolist() == ["é" * i for i in range(20)]
assert file["variable"].dtype == object and file["fixed"].dtype == "S38"
time, message, tags, seen = file["log"][19]
assert (time, message, tags.tolist(), seen) == (19, "é".encode() * 19, [b"19", b"abc"], True)
assert file["names"][19].tolist() == (19, b"n19")
`

func TestStrings(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		file, name := newFile(t)
		made := func(ds *h5io.Dataset, err error) *h5io.Dataset {
			OK(t, err)
			return ds
		}
		text := func(i int) string { return strings.Repeat("é", i) }
		l := h5io.Layout{Shape: []int{6}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{4}}
		storesStrings(t, made(h5io.CreateDataset[string](file, "variable", l)), path, text)
		l.Stages = stages(t, "shuffle|zstd")
		storesStrings(t, made(h5io.CreateStringDataset(file, "fixed", 38, l)), path, text)
		storesStrings(t, made(h5io.CreateDataset[logEntry](file, "log", l)), path, func(i int) logEntry {
			return logEntry{float64(i), text(i), [2]string{fmt.Sprint(i), "abc"}, i%2 == 1}
		})
		storesStrings(t, made(h5io.CreateDataset[fixedEntry](file, "names", l)), path, func(i int) fixedEntry {
			return fixedEntry{int8(i), fmt.Sprint("n", i)}
		})
		OK(t, file.Close())
		testenv.Run(t, testenv.Peer(t, "-c", checkStringsInPython, name))
	})
}

func TestStringsInTwoDimensions(t *testing.T) {
	file, _ := newFile(t)
	l := h5io.Layout{Shape: []int{3, 3}, MaxShape: []int{h5io.Unlimited, 3}, Chunk: []int{2, 2}}
	fixed, err := h5io.CreateStringDataset(file, "fixed", 1, l)
	OK(t, err)
	for _, ds := range []*h5io.Dataset{fixed, createIn[string](t, file, l)} {
		OK(t, h5io.Write(t.Context(), ds, strings.Split("abcdefghi", "")))
		appender, err := h5io.NewAppender[string](t.Context(), ds)
		OK(t, err)
		Fails(t, appender.Append([]string{"x"}), nil, "wrong length")
		Fails(t, appender.Append([]string{"x", "y", "\x00"}), nil, "NUL")
		OK(t, appender.Append([]string{"j", "k", "l"}))
		OK(t, appender.Close())
		got := make([]string, 6)
		OK(t, h5io.Read(t.Context(), ds, got, h5io.Region([]int{1, 1}, []int{3, 2})))
		Equal(t, got, strings.Split("efhikl", ""))
	}
}

func TestManyVariableStrings(t *testing.T) {
	const rows = 300
	ds := create[string](t, h5io.Layout{Shape: []int{0}, MaxShape: []int{h5io.Unlimited}})
	want := make([]string, rows)
	appender := appendTo[string](t, ds)
	for i := range want {
		want[i] = strings.Repeat(fmt.Sprintf("%4d", i), 8<<10)
		OK(t, appender.Append(want[i:i+1]))
	}
	if ds.Shape()[0] == 0 {
		t.Error("all of the text is still in memory")
	}
	OK(t, appender.Close())

	reads(t, ds, want) // which fills libhdf5's caches
	before := HeapInUse()
	reads(t, ds, want)
	if grown := HeapInUse() - before; grown > rows*len(want[0])/2 {
		t.Errorf("reading has left %d bytes behind", grown)
	}
}

func TestLiveFilesTakeNoMetadata(t *testing.T) {
	Library(t)
	file, err := h5io.Create(filepath.Join(t.TempDir(), "live.h5"), h5io.SWMR())
	OK(t, err)
	defer file.Close()
	l := h5io.Layout{Shape: []int{0}, MaxShape: []int{h5io.Unlimited}}
	fixed, err := h5io.CreateStringDataset(file, "fixed", 4, l)
	OK(t, err)
	variable := createIn[string](t, file, l)
	keepsAttr(t, file, "a", "before")
	OK(t, file.StartSWMR())

	_, err = h5io.CreateGroup(file, "g")
	Fails(t, err, nil, "live")
	Fails(t, h5io.CreateSoftLink(file, "link", "/d"), nil, "live")
	Fails(t, h5io.SetAttr(file, "a", "after"), nil, "live")
	hasAttr(t, file, "a", "before")
	Fails(t, appendTo[string](t, variable).Append([]string{"a"}), h5filter.ErrUnsupported, "live")
	appender := appendTo[string](t, fixed)
	OK(t, appender.Append([]string{"a"}))
	OK(t, file.Flush())
	reads(t, fixed, []string{"a"})
}

func TestStringsThatDoNotFit(t *testing.T) {
	file, _ := newFile(t)
	l := h5io.Layout{Shape: []int{2}, Chunk: []int{1}, Fill: "n/a"}
	ds, err := h5io.CreateStringDataset(file, "d", 4, l)
	OK(t, err)
	Fails(t, h5io.Write(t.Context(), ds, []string{"a", "abcé"}), nil, "5 bytes", "AllowLoss")
	Fails(t, h5io.Write(t.Context(), ds, []string{"a", "b\x00"}), nil, "NUL")
	reads(t, ds, []string{"n/a", "n/a"})
	OK(t, h5io.Write(t.Context(), ds, []string{"abcd", "abcé"}, h5io.AllowLoss()))
	reads(t, ds, []string{"abcd", "abc"})

	_, err = h5io.CreateStringDataset(file, "e", 0, l)
	Fails(t, err, nil, "size")
	_, err = h5io.CreateDataset[string](file, "e", l)
	Fails(t, err, h5filter.ErrUnsupported, "fill value")
	_, err = h5io.CreateDataset[string](file, "e", h5io.Layout{Shape: []int{1}, Stages: stages(t, "zstd")})
	Fails(t, err, h5filter.ErrUnsupported, "CreateStringDataset")
	_, err = h5io.CreateDataset[struct {
		A string `h5size:"x"`
	}](file, "e", h5io.Layout{})
	Fails(t, err, nil, "h5size")
}

const writeTablesInPython = `
import sys, h5py, numpy, tables
with tables.open_file(sys.argv[1], "w") as file:
    rows = numpy.array([(b"full", True, 1j), (b"", False, 2)], [("name", "S4"), ("ok", "?"), ("z", "c8")])
    file.create_table("/", "pytables", rows, filters=tables.Filters(1))
    file.create_array("/", "bits", numpy.array([True, False]))
with h5py.File(sys.argv[1], "a") as file:
    def create(name, data, dtype): file.create_dataset(name, data=numpy.array(data, dtype), compression="gzip", shuffle=True)
    color = h5py.enum_dtype({"RED": -1, "BLUE": 300}, ">i2")
    create("bools", [True, False], "?")
    create("colors", [300, -1, 5], color)
    create("text", ["α", ""], h5py.string_dtype())
    create("reim", [(1, 2)], [("re", ">f4"), ("im", ">f4")])
    create("half", [1.5, -2], ">f2")
    create("long", [1.5, 3], numpy.longdouble)
    create("ragged", [(1, numpy.arange(3), "a", -1, file.ref, 0.5), (2, numpy.arange(0), "bc", 300, file.ref, 1.5)],
        [("id", ">u2"), ("hits", h5py.vlen_dtype(int)), ("note", h5py.string_dtype()), ("color", color), ("ref", h5py.ref_dtype), ("x", "f4")])
`

func TestTypesOfOtherWriters(t *testing.T) {
	file, _ := writtenInPython(t, writeTablesInPython, h5io.ReadWrite())
	ctx := t.Context()
	open := func(name string) *h5io.Dataset { return datasetIn(t, file, name) }

	type row struct {
		Name string
		OK   bool
		Z    complex128
	}
	reads(t, open("pytables"), []row{{"full", true, 1i}, {"", false, 2}})
	for _, name := range []string{"bits", "bools"} {
		reads(t, open(name), []bool{true, false})
		OK(t, h5io.Write(ctx, open(name), []bool{false, true}))
		reads(t, open(name), []uint8{0, 1})
	}
	reads(t, open("text"), []string{"α", ""})
	reads(t, open("reim"), []complex128{1 + 2i})
	reads(t, open("half"), []float32{1.5, -2})
	reads(t, open("half"), []complex64{1.5, -2})
	OK(t, h5io.Write(ctx, open("half"), []int8{3, -4}))
	reads(t, open("half"), []float64{3, -4})
	OK(t, h5io.Write(ctx, open("long"), []float64{0.1, 3}))
	reads(t, open("long"), []float64{0.1, 3}, h5io.AllowLoss())

	colors := open("colors")
	reads(t, colors, []string{"BLUE", "RED", "5"})
	Fails(t, h5io.Read(ctx, colors, make([]bool, 3)), nil, "wrong type")
	Fails(t, h5io.Write(ctx, colors, []string{"RED", "RED", "PINK"}), nil, `"PINK"`)
	OK(t, h5io.Write(ctx, colors, []string{"RED"}, region(2, 1)))
	reads(t, colors, []int{300, -1, -1})

	ragged := open("ragged")
	type plain struct {
		X  float64
		ID int
	}
	reads(t, ragged, []plain{{0.5, 1}, {1.5, 2}})
	reads(t, ragged, []struct{ Color, Note string }{{"RED", "a"}, {"BLUE", "bc"}})
	Fails(t, h5io.Read(ctx, ragged, make([]struct{ Hits int }, 2)), h5filter.ErrUnsupported, `"Hits"`)
	Fails(t, h5io.Write(ctx, ragged, make([]struct{ X float32 }, 2)), nil, "no field")

	for ds, member := range map[*h5io.Dataset][]string{colors: nil, ragged: {"color"}} {
		names, err := h5io.EnumNames(ds, member...)
		if err != nil || !maps.Equal(names, map[int64]string{-1: "RED", 300: "BLUE"}) {
			t.Errorf("got %v, %v", names, err)
		}
	}
	_, err := h5io.EnumNames(ragged, "absent")
	Fails(t, err, fs.ErrNotExist)
	_, err = h5io.EnumNames(ragged, "id")
	Fails(t, err, nil, "not an enum")
}
