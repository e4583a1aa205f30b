package h5io_test

import (
	"bytes"
	"os"
	"testing"
	"unsafe"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// record has padding after Tag and after Flags.
type record struct {
	Tag   [3]byte
	Count int32
	Value float64
	Flags int16
}

type nested struct {
	Kind    int8
	Records [2]record
}

// samples returns equal values whose padding is all b. No value has a byte of 0xAA or 0xBB.
func samples(n int, b byte) []nested {
	list := filledWith[nested](n, b)
	for i := range list {
		list[i].Kind = int8(i)
		for j := range list[i].Records {
			r := &list[i].Records[j]
			r.Tag, r.Count, r.Value, r.Flags = [3]byte{'a', 'b', 'c'}, int32(i), float64(j), 7
		}
	}
	return list
}

// nestedType returns nested's datatype in one byte order, with spare bytes at its end.
func nestedType(t *testing.T, order string, spare int) ID {
	const compound = 6
	var r record
	inner := New(t, "H5Tcreate", compound, unsafe.Sizeof(r))
	Must(t, "H5Tinsert", inner, "Tag", 0, New(t, "H5Tarray_create2", Global("H5T_STD_U8LE_g"), 1, []int{3}))
	Must(t, "H5Tinsert", inner, "Count", 4, Global("H5T_STD_I32"+order+"_g"))
	Must(t, "H5Tinsert", inner, "Value", 8, Global("H5T_IEEE_F64"+order+"_g"))
	Must(t, "H5Tinsert", inner, "Flags", 16, Global("H5T_STD_I16"+order+"_g"))
	outer := New(t, "H5Tcreate", compound, int(unsafe.Sizeof(nested{}))+spare)
	Must(t, "H5Tinsert", outer, "Kind", 0, Global("H5T_STD_I8LE_g"))
	Must(t, "H5Tinsert", outer, "Records", 8, New(t, "H5Tarray_create2", inner, 1, []int{2}))
	return outer
}

func leaks(data []byte) bool {
	return bytes.IndexByte(data, 0xAA) >= 0 || bytes.IndexByte(data, 0xBB) >= 0
}

func TestPaddingReachesNoFile(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		var files [2][]byte
		for i, b := range []byte{0xAA, 0xBB} {
			file, name := newFile(t)
			ds := createIn[nested](t, file, h5io.Layout{Shape: []int{9}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{4},
				Fill: samples(1, b)[0], Stages: stages(t, "fletcher32")})
			data := samples(9, b)
			OK(t, h5io.Write(t.Context(), ds, data, path))
			appender := appendTo[nested](t, ds, path)
			OK(t, appender.Append(data))
			Equal(t, gotype.Bytes(data), gotype.Bytes(samples(9, b)))
			OK(t, file.Close())
			var err error
			files[i], err = os.ReadFile(name)
			OK(t, err)
		}
		Equal(t, files[0], files[1])
	})
}

func TestPaddingOfForeignTypes(t *testing.T) {
	for _, c := range []struct {
		order string
		spare int
	}{{"LE", 0}, {"BE", 0}, {"LE", 5}, {"BE", 5}} {
		eachPath(t, func(t *testing.T, path h5io.Option) {
			file, _ := newFile(t)
			spec := Spec{Type: nestedType(t, c.order, c.spare), Shape: []int{6}, Chunk: []int{4}, Stages: stages(t, "shuffle")}
			ds := spec.Create(t, file, "d")
			OK(t, h5io.Write(t.Context(), ds, samples(6, 0xAA), path))
			for _, offset := range []int{0, 4} {
				if stored, _ := ReadChunk(t, ds, offset); leaks(stored) || bytes.IndexByte(stored, 0xA5) >= 0 { // skewalloc's filler
					t.Errorf("%v: padding in %x", c, stored)
				}
			}
			got := dirty[nested](6)
			OK(t, h5io.Read(t.Context(), ds, got, path))
			Equal(t, gotype.Bytes(got), gotype.Bytes(samples(6, 0)))
		})
	}
}

// A bare H5Dwrite is the control: it does put padding into the file.
func TestPaddingFromOtherWriters(t *testing.T) {
	file, _ := newFile(t)
	datatype := nestedType(t, "LE", 0)
	ds := Spec{Type: datatype, Shape: []int{4}, MaxShape: []int{8}, Chunk: []int{4}, Stages: stages(t, "shuffle"), Tune: func(list ID) {
		Must(t, "H5Pset_fill_value", list, datatype, samples(1, 0xBB))
	}}.Create(t, file, "d")
	data := samples(4, 0xAA)
	OK(t, Write(ds, data))
	if stored, _ := ReadChunk(t, ds, 0); !leaks(stored) {
		t.Fatal("the control shows no leak")
	}

	OK(t, h5io.Extend(ds, []int{5}))
	eachPath(t, func(t *testing.T, path h5io.Option) {
		got := dirty[nested](5)
		OK(t, h5io.Read(t.Context(), ds, got, path))
		Equal(t, gotype.Bytes(got), append(gotype.Bytes(samples(4, 0)), gotype.Bytes(samples(1, 0))...))
	})
	layout, err := h5io.LayoutOf(ds)
	OK(t, err)
	Equal(t, layout.Fill.([]byte), gotype.Bytes(samples(1, 0)))

	h5filter.ZeroPadding(data)
	Equal(t, gotype.Bytes(data), gotype.Bytes(samples(4, 0)))
}

func TestZeroPaddingLeavesPointersAlone(t *testing.T) {
	type mixed struct {
		A    byte
		Name string
		B    byte
	}
	list := []mixed{{1, "kept", 2}}
	gotype.Bytes(list)[1] = 0xAA
	h5filter.ZeroPadding(list)
	h5filter.ZeroPadding([]struct{}{{}})
	h5filter.ZeroPadding[mixed](nil)
	if list[0] != (mixed{1, "kept", 2}) || gotype.Bytes(list)[1] != 0 {
		t.Errorf("got %v", list)
	}
}
