package h5io_test

import (
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func hasAttr[T any](t *testing.T, object h5filter.Handle, name string, want T) {
	t.Helper()
	got, err := h5io.Attr[T](object, name)
	OK(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %#v, want %#v", name, got, want)
	}
}

func keepsAttr[T any](t *testing.T, object h5filter.Handle, name string, value T) {
	t.Helper()
	OK(t, h5io.SetAttr(object, name, value))
	hasAttr(t, object, name, value)
}

func refusesAttr[T any](t *testing.T, object h5filter.Handle, name string, target error, words ...string) {
	t.Helper()
	_, err := h5io.Attr[T](object, name)
	Fails(t, err, target, words...)
}

func hasAttrNames(t *testing.T, object h5filter.Handle, want ...string) {
	t.Helper()
	names, err := h5io.AttrNames(object)
	OK(t, err)
	Equal(t, names, want)
}

// writtenInPython runs a script that writes the file sys.argv[1], and opens that.
func writtenInPython(t *testing.T, script string, opts ...h5io.FileOption) (*h5io.File, string) {
	t.Helper()
	Library(t)
	path := filepath.Join(t.TempDir(), "from python.h5")
	testenv.Run(t, testenv.OlderPeer(t, "-c", script, path))
	file, err := h5io.Open(path, opts...)
	OK(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file, path
}

func groupIn(t *testing.T, loc h5filter.Handle, name string) *h5io.Group {
	t.Helper()
	group, err := h5io.OpenGroup(loc, name)
	OK(t, err)
	return group
}

func datasetIn(t *testing.T, loc h5filter.Handle, name string) *h5io.Dataset {
	t.Helper()
	ds, err := h5io.OpenDataset(loc, name)
	OK(t, err)
	return ds
}

const checkAttrsInPython = `
import sys, h5py, numpy
file = h5py.File(sys.argv[1])
for a in (file.attrs, file["g"].attrs, file["d"].attrs):
    assert type(a["unité"]) is str and a["unité"] == "µs" and a["empty"] == ""
    assert a["flag"] is numpy.True_ and a["flags"].tolist() == [True, False]
    assert a["count"] == -3 and a["count"].shape == () and a["z"] == 1 + 2j
    assert a["axes"].tolist() == ["x", ""] and a["none"].shape == (0,)
    assert a["matrix"].tolist() == [[1, 2, 3], [4, 5, 6]] and a["vector"].tolist() == [0.5, 1]
    assert a["source"].tolist() == (7, b"lamp", b"ab", True), a["source"]
`

func TestAttrsRoundTrip(t *testing.T) {
	type source struct {
		ID   int8
		Name string
		Code string `h5size:"4"`
		On   bool
	}
	file, path := newFile(t)
	group, err := h5io.CreateGroup(file, "g")
	OK(t, err)
	for _, object := range []h5filter.Handle{file, ID(group.ID()), createIn[int8](t, file, h5io.Layout{})} {
		hasAttrNames(t, object)
		keepsAttr(t, object, "unité", "µs")
		keepsAttr(t, object, "empty", "")
		keepsAttr(t, object, "flag", true)
		keepsAttr(t, object, "flags", []bool{true, false})
		keepsAttr(t, object, "z", 1+2i)
		keepsAttr(t, object, "axes", []string{"x", ""})
		keepsAttr[[]float32](t, object, "none", nil)
		keepsAttr(t, object, "matrix", [][3]uint16{{1, 2, 3}, {4, 5, 6}})
		keepsAttr(t, object, "vector", [2]float64{0.5, 1})
		keepsAttr(t, object, "source", source{7, "lamp", "ab", true})
		OK(t, h5io.SetAttr[any](object, "count", -3))
		hasAttrNames(t, object, "axes", "count", "empty", "flag", "flags", "matrix", "none", "source", "unité", "vector", "z")
	}
	OK(t, file.Close())
	testenv.Run(t, testenv.Peer(t, "-c", checkAttrsInPython, path))
}

const writeAttrsInPython = `
import sys, h5py, netCDF4, numpy, tables
path = sys.argv[1]
with netCDF4.Dataset(path, "w") as file:
    g = file.createGroup("netcdf")
    g.setncatts({"text": "°C", "ascii": "K", "empty": "", "scale": numpy.float32(0.5), "range": [1, 9], "list": ["a", "bc"]})
    g.setncattr_string("string", "one")
    g.setncatts({f"n{i}": i for i in range(9)})
with tables.open_file(path, "a") as file:
    a = file.create_group("/", "pytables")._v_attrs
    a.text, a.empty, a.flag, a.count = "é", "", True, 5
with h5py.File(path, "a") as file:
    g = file.create_group("h5py")
    a = g.attrs
    a["bytes"], a["one"], a["flag"], a["nothing"] = numpy.bytes_("ab"), ["x"], False, h5py.Empty("f4")
    a["fixed"] = numpy.array([b"a", b"bcd"])
    a.create("ascii", b"old", dtype=h5py.string_dtype("ascii"))
    a["big"], a["half"], a["long"] = numpy.array([[1, 2], [3, 300]], ">i8"), numpy.float16(1.5), numpy.longdouble(1)
    a.create("array", numpy.arange(6).reshape(2, 3), dtype=numpy.dtype(("i2", (3,))))
    a.create("enum", 2, dtype=h5py.enum_dtype({"RED": 1, "BLUE": 2}))
    a["ref"] = g.ref
    for name, pad, data in ((b"spaces", h5py.h5t.STR_SPACEPAD, b" ab   "), (b"junk", h5py.h5t.STR_NULLTERM, b"ab\0xyz")):
        t = h5py.h5t.C_S1.copy()
        t.set_size(6), t.set_strpad(pad)
        h5py.h5a.create(g.id, name, t, h5py.h5s.create(h5py.h5s.SCALAR)).write(numpy.array(data), t)
    fields = numpy.empty(2, h5py.vlen_dtype(numpy.dtype("S1")))
    fields[:] = [numpy.frombuffer(name, "S1") for name in (b"x", b"speed")]
    a["MATLAB_fields"] = fields
`

func TestAttrsOfOtherWriters(t *testing.T) {
	file, path := writtenInPython(t, writeAttrsInPython, h5io.ReadWrite())

	netcdf := groupIn(t, file, "netcdf")
	hasAttr(t, netcdf, "text", "°C")
	hasAttr(t, netcdf, "ascii", "K")
	hasAttr(t, netcdf, "empty", "")
	hasAttr(t, netcdf, "string", "one")
	hasAttr(t, netcdf, "scale", 0.5)
	hasAttr(t, netcdf, "range", [2]float32{1, 9})
	hasAttr(t, netcdf, "list", []string{"a", "bc"})
	refusesAttr[string](t, netcdf, "list", nil, "wrong length", "[2]")

	pytables := groupIn(t, file, "pytables")
	hasAttr(t, pytables, "text", "é")
	hasAttr(t, pytables, "empty", "")
	hasAttr(t, pytables, "flag", true)
	hasAttr(t, pytables, "count", []uint8{5})

	h5py := groupIn(t, file, "h5py")
	hasAttr(t, h5py, "bytes", "ab")
	hasAttr(t, h5py, "bytes", [2]byte{'a', 'b'})
	hasAttr(t, h5py, "one", "x")
	hasAttr(t, h5py, "flag", false)
	hasAttr(t, h5py, "fixed", []string{"a", "bcd"})
	hasAttr(t, h5py, "ascii", "old")
	hasAttr(t, h5py, "spaces", " ab")
	hasAttr(t, h5py, "junk", "ab")
	hasAttr(t, h5py, "big", []int16{1, 2, 3, 300})
	hasAttr(t, h5py, "big", [][2]int{{1, 2}, {3, 300}})
	hasAttr(t, h5py, "half", 1.5)
	hasAttr(t, h5py, "array", [2][3]int{{0, 1, 2}, {3, 4, 5}})
	hasAttr(t, h5py, "array", []int{0, 1, 2, 3, 4, 5})
	hasAttr(t, h5py, "enum", "BLUE")
	hasAttr(t, h5py, "enum", 2)
	hasAttr(t, h5py, "MATLAB_fields", []string{"x", "speed"})
	hasAttr[[]float32](t, h5py, "nothing", nil)
	refusesAttr[float32](t, h5py, "nothing", nil, "empty")
	refusesAttr[[]int8](t, h5py, "big", nil, "300")
	refusesAttr[[4]int](t, h5py, "big", nil, "wrong length")
	refusesAttr[int](t, h5py, "bytes", nil, "wrong type")
	refusesAttr[uint64](t, h5py, "ref", h5filter.ErrUnsupported, "reference")
	refusesAttr[*int](t, h5py, "big", h5filter.ErrUnsupported)
	refusesAttr[string](t, h5py, "absent", fs.ErrNotExist, `"absent"`, "/h5py")

	// netCDF tracks the order of attributes, in an index that replacing must keep whole.
	for range 3 {
		keepsAttr(t, netcdf, "n3", "three")
		keepsAttr(t, netcdf, "n3", 3.5)
	}
	keepsAttr(t, h5py, "ascii", "né")
	OK(t, file.Close())
	testenv.Run(t, testenv.OlderPeer(t, "-c", `
import sys, h5py
file = h5py.File(sys.argv[1], "a")
a = file["netcdf"].attrs
assert len(list(a)) == 16 and a["n3"] == 3.5 and file["h5py"].attrs["ascii"] == "né", list(a)
for name in list(a):
    del a[name]
`, path))
}

func TestAttrsOfMATLAB(t *testing.T) {
	Library(t)
	file, err := h5io.Open(filepath.Join(testenv.Corpus(t), "JuliaIO-MAT.jl/partial.mat"))
	OK(t, err)
	defer file.Close()
	hasAttr(t, datasetIn(t, file, "var1"), "MATLAB_class", "double")
}

func TestReplacingAttrs(t *testing.T) {
	for _, latest := range []bool{false, true} {
		file, _ := File(t, latest)
		keepsAttr(t, file, "a~", "the spare name is taken")
		keepsAttr(t, file, "a", 1)
		keepsAttr(t, file, "a", 2)
		keepsAttr(t, file, "a", "text")
		keepsAttr(t, file, "a", strings.Repeat("long ", 1<<16))
		keepsAttr(t, file, "a", []float64{math.Inf(1), 2})
		keepsAttr(t, file, "a", "kept")

		Fails(t, h5io.SetAttr(file, "a", "a\x00b"), nil, "NUL")
		Fails(t, h5io.SetAttr(file, "a", map[int]int{}), h5filter.ErrUnsupported)
		Fails(t, h5io.SetAttr[any](file, "a", nil), nil, "nil")
		Fails(t, h5io.SetAttr(file, "", 1), nil, "empty")
		Fails(t, h5io.SetAttr(file, "a\x00b", 1), nil, "NUL")
		Fails(t, h5io.SetAttr(file, strings.Repeat("a", 1<<16), 1), h5filter.ErrTooLarge)
		held := New(t, "H5Aopen", file, "a", 0)
		Fails(t, h5io.SetAttr(file, "a", make([]int, 100)), nil, "is open")
		Must(t, "H5Aclose", held)
		hasAttr(t, file, "a", "kept")
		hasAttr(t, file, "a~", "the spare name is taken")
		hasAttrNames(t, file, "a", "a~")
	}
}

// Each size near the limit is either stored or refused, and the file stays whole.
func TestAttrsNearTheSizeLimit(t *testing.T) {
	const oldest, latest = 0, 2
	Library(t)
	access := New(t, "H5Pcreate", Global("H5P_CLS_FILE_ACCESS_ID_g"))
	Must(t, "H5Pset_libver_bounds", access, oldest, latest)
	path := filepath.Join(t.TempDir(), "old.h5")
	created := New(t, "H5Fcreate", path, 2, 0, access)
	want := map[string]int{}
	refused := 0
	for size := 1<<16 - 120; size < 1<<16+8; size += 3 {
		name := fmt.Sprint(size)
		group, err := h5io.CreateGroup(created, name)
		OK(t, err)
		keepsAttr(t, group, "a", []byte{1})
		want[name] = size
		if err := h5io.SetAttr(group, "a", make([]byte, size)); err != nil {
			Fails(t, err, h5filter.ErrTooLarge, "64 KiB", "dataset")
			want[name] = 1
			refused++
		}
		OK(t, group.Close())
	}
	if refused == 0 || refused == len(want) {
		t.Errorf("%d of %d sizes were refused", refused, len(want))
	}
	Must(t, "H5Fclose", created)

	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	for name, size := range want {
		group := groupIn(t, file, name)
		value, err := h5io.Attr[[]byte](group, "a")
		if err != nil || len(value) != size {
			t.Errorf("%s: %d bytes, want %d: %v", name, len(value), size, err)
		}
		hasAttrNames(t, group, "a")
	}
	Fails(t, h5io.SetAttr(file, "a", 1), nil, "read-only")
}

// An object that tracks the order of its attributes has only 65535 numbers for
// them. The spare takes the last one here, and after that nothing can be created.
func TestReplacingTheLastAttr(t *testing.T) {
	const tracked = 1
	file, _ := File(t, true)
	list := New(t, "H5Pcreate", Global("H5P_CLS_GROUP_CREATE_ID_g"))
	Must(t, "H5Pset_attr_creation_order", list, tracked)
	group := New(t, "H5Gcreate2", file, "g", 0, list, 0)
	keepsAttr(t, group, "a", 1)
	scalar := New(t, "H5Screate", 0)
	for range 1<<16 - 3 {
		Must(t, "H5Aclose", Open("H5Acreate2", group, "b", Global("H5T_STD_I8LE_g"), scalar, 0, 0))
		Must(t, "H5Adelete", group, "b")
	}
	keepsAttr(t, group, "a", "last")
	Fails(t, h5io.SetAttr(group, "a", 2), nil)
	hasAttr(t, group, "a", "last")
	hasAttrNames(t, group, "a")
}

func TestReplacingIsOneStep(t *testing.T) {
	file, _ := newFile(t)
	keepsAttr(t, file, "a", []int{0})
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for i := range 100 {
				setErr := h5io.SetAttr(file, "a", make([]int, 1+i%5))
				if _, err := h5io.Attr[[]int](file, "a"); err != nil || setErr != nil {
					t.Error(setErr, err)
				}
			}
		})
	}
	wg.Wait()
	hasAttrNames(t, file, "a")
}
