package h5io_test

import (
	"math"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func keeps[T comparable](t *testing.T, spelled string, values ...T) {
	t.Run(spelled, func(t *testing.T) {
		eachPath(t, func(t *testing.T, path h5io.Option) {
			ds := create[T](t, h5io.Layout{Shape: []int{len(values)}, Stages: stages(t, "shuffle|zstd")})
			OK(t, h5io.Write(t.Context(), ds, values, path))
			holds(t, ds, values)
			if info, err := h5filter.Describe(ds); err != nil || info.Type.String() != spelled {
				t.Errorf("the type is %v, %v", info.Type, err)
			}
		})
	})
}

func TestElementTypes(t *testing.T) {
	type celsius float32
	type point struct {
		X     float64 `h5:"x"`
		Y     uint8   `json:"y"`
		_     [3]byte
		inner struct{ A [2]int16 }
	}
	keeps[int8](t, "int8", -128, 127)
	keeps(t, "enum(int8)", true, false)
	keeps[uint16](t, "uint16", 0, 65535)
	keeps(t, "int64", math.MinInt, math.MaxInt)
	keeps[uint64](t, "uint64", 1, math.MaxUint64)
	keeps[celsius](t, "float32", -1.5, 3e38)
	keeps(t, `{"r" float64, "i" float64}`, 1+2i, -3i)
	keeps(t, "[2][3]uint32", [2][3]uint32{{1, 2, 3}, {4, 5, 6}})
	keeps(t, `{"x" float64, "Y" uint8, "inner" {"A" [2]int16}}`, point{X: 1, Y: 2, inner: struct{ A [2]int16 }{[2]int16{3, 4}}}, point{})
}

func refusesType[T any](t *testing.T, file *h5io.File, ds *h5io.Dataset) {
	t.Helper()
	_, err := h5io.CreateDataset[T](file, "other", h5io.Layout{Shape: []int{1}})
	Fails(t, err, h5filter.ErrUnsupported)
	Fails(t, h5io.Read(t.Context(), ds, make([]T, 1)), h5filter.ErrUnsupported)
}

func TestUnsupportedTypes(t *testing.T) {
	file, _ := newFile(t)
	ds := createIn[int64](t, file, h5io.Layout{Shape: []int{1}})
	refusesType[any](t, file, ds)
	refusesType[uintptr](t, file, ds)
	refusesType[[]int](t, file, ds)
	refusesType[[0]int](t, file, ds)
	refusesType[struct{}](t, file, ds)
	refusesType[struct{ P *int }](t, file, ds)
	refusesType[struct {
		A int
		_ *int
	}](t, file, ds)
	refusesType[struct {
		A int
		_ string
	}](t, file, ds)

	text := New(t, "H5Tcopy", Global("H5T_C_S1_g"))
	Must(t, "H5Tset_size", text, -1)
	_, err := h5io.ReadBytes(t.Context(), Spec{Type: text, Shape: []int{1}}.Create(t, file, "text"))
	Fails(t, err, h5filter.ErrUnsupported, "variable-length")
}

func TestWrongTypeOrLength(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ctx, ds := t.Context(), create[int32](t, h5io.Layout{Shape: []int{2, 2}, Stages: stages(t, "zstd")})
		OK(t, h5io.Write(ctx, ds, []int16{1, -2, 3, 4}, path))
		holds(t, ds, []int64{1, -2, 3, 4})

		Fails(t, h5io.Read(ctx, ds, make([]float32, 4), path), nil, "wrong type", "int32", "float32")
		Fails(t, h5io.Read(ctx, ds, make([]uint32, 4), path), nil, "wrong type")
		Fails(t, h5io.Read(ctx, ds, make([]uint64, 4), path), nil, "wrong type")
		Fails(t, h5io.Read(ctx, ds, make([]int16, 4), path), nil, "wrong type")
		Fails(t, h5io.Read(ctx, ds, make([]byte, 16), path), nil, "wrong type")
		Fails(t, h5io.Read(ctx, ds, make([][2]int32, 2), path), nil, "wrong type")
		Fails(t, h5io.Write(ctx, ds, make([]int64, 4), path), nil, "wrong type")
		Fails(t, h5io.Write(ctx, ds, make([]uint32, 4), path), nil, "wrong type")
		Fails(t, h5io.Read(ctx, ds, make([]int32, 4), path, h5io.Raw()), nil, "Raw")

		Fails(t, h5io.Read(ctx, ds, make([]int32, 3), path), nil, "wrong length", "3", "4")
		Fails(t, h5io.Write(ctx, ds, make([]int32, 5), path), nil, "wrong length")
		Fails(t, h5io.Write(ctx, ds, make([]byte, 4), path, h5io.Raw()), nil, "wrong length", "16")
		for _, box := range [][2][]int{{{0}, {1}}, {{0, 0}, nil}, {{2, 0}, {1, 1}}, {{-1, 0}, {1, 1}}, {{1, 1}, {-1, -1}}, {{math.MaxInt, 0}, {1, 1}}, {{1, 0}, {math.MaxInt, 1}}} {
			Fails(t, h5io.Write(ctx, ds, []int32{9}, path, h5io.Region(box[0], box[1])), nil, "region")
		}
		holds(t, ds, []int32{1, -2, 3, 4})
	})
}

func TestStructsMatchByName(t *testing.T) {
	type stored struct {
		Time  float64 `h5:"time"`
		Count int16
	}
	ctx, ds := t.Context(), create[stored](t, h5io.Layout{Shape: []int{1}, Stages: stages(t, "lz4")})
	OK(t, h5io.Write(ctx, ds, []stored{{1.5, 7}}))
	type reordered struct {
		Count int64
		Time  float64
	}
	holds(t, ds, []reordered{{7, 1.5}})
	holds(t, ds, []struct{ Count int16 }{{7}})
	Fails(t, h5io.Read(ctx, ds, make([]struct{ Other int16 }, 1)), nil, "wrong type", `"Other"`)
	Fails(t, h5io.Read(ctx, ds, make([]struct{ Count int8 }, 1)), nil, "wrong type", `"Count"`)
	Fails(t, h5io.Write(ctx, ds, make([]struct{ Count int16 }, 1)), nil, "wrong type", `"time"`)
	Fails(t, h5io.Read(ctx, ds, make([]complex128, 1)), nil, "wrong type")
}

func TestForeignTypes(t *testing.T) {
	file, _ := newFile(t)
	dataset := func(name string, datatype ID) ID {
		return Spec{Type: datatype, Shape: []int{1}, Chunk: []int{1}, Stages: stages(t, "zstd")}.Create(t, file, name)
	}
	raw := func(ds ID, want ...byte) {
		got, err := h5io.ReadBytes(t.Context(), ds)
		OK(t, err)
		Equal(t, got, want)
	}

	ds := dataset("big-endian", Global("H5T_IEEE_F32BE_g"))
	OK(t, h5io.Write(t.Context(), ds, []float32{1}))
	raw(ds, 0x3f, 0x80, 0, 0)
	holds(t, ds, []float64{1})

	ds = dataset("bitfield", Global("H5T_STD_B16BE_g"))
	OK(t, h5io.Write(t.Context(), ds, []uint16{0x0102}))
	raw(ds, 1, 2)

	text := New(t, "H5Tcopy", Global("H5T_C_S1_g"))
	Must(t, "H5Tset_size", text, 3)
	ds = dataset("string", text)
	OK(t, h5io.Write(t.Context(), ds, [][3]byte{{'a', 'b', 'c'}}))
	holds(t, ds, [][3]byte{{'a', 'b', 'c'}})

	enum := New(t, "H5Tenum_create", Global("H5T_STD_I16LE_g"))
	Must(t, "H5Tenum_insert", enum, "ON", new(int16(5)))
	ds = dataset("enum", enum)
	OK(t, h5io.Write(t.Context(), ds, []int16{5}))
	holds(t, ds, []int16{5})
}

func TestScalarAndEmpty(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		scalar := create[float64](t, h5io.Layout{})
		OK(t, h5io.Write(t.Context(), scalar, []float64{2.5}, path))
		holds(t, scalar, []float64{2.5})

		empty := create[int32](t, h5io.Layout{Shape: []int{3, 0}, Stages: stages(t, "zstd")})
		OK(t, h5io.Write[int32](t.Context(), empty, nil, path))
		holds[int32](t, empty, nil)

		ds := create[int32](t, h5io.Layout{Shape: []int{3}, Stages: stages(t, "zstd")})
		OK(t, h5io.Write[int32](t.Context(), ds, nil, path, region(3, 0)))
		holds[int32](t, ds, nil, region(1, 0))

		file, _ := newFile(t)
		const null = 2
		nothing := New(t, "H5Dcreate2", file, "null", Global("H5T_STD_I32LE_g"), New(t, "H5Screate", null), 0, 0, 0)
		holds[int32](t, nothing, nil)
	})
}

func TestVastShapes(t *testing.T) {
	ds := create[int32](t, h5io.Layout{Shape: []int{1 << 28, 1 << 28}, Chunk: []int{2, 2}, Stages: stages(t, "zstd")})
	_, err := h5io.ReadBytes(t.Context(), ds)
	Fails(t, err, h5filter.ErrTooLarge, "Region")
	corner := h5io.Region([]int{1<<28 - 1, 1<<28 - 3}, []int{1, 3})
	OK(t, h5io.Write(t.Context(), ds, []int32{1, 2, 3}, corner))
	holds(t, ds, []int32{1, 2, 3}, corner)

	file, _ := newFile(t)
	overflowing := Spec{Type: Global("H5T_STD_I64LE_g"), Shape: []int{1 << 31, 1 << 30}, Chunk: []int{1, 1}, Stages: stages(t, "zstd")}
	foreign, err := overflowing.TryCreate(t, file, "d")
	if err == nil { // newer libraries refuse it themselves
		Fails(t, h5io.Read[int64](t.Context(), foreign, nil), h5filter.ErrTooLarge, "overflows")
	}
}

func TestConversionsRunOnTheWorkers(t *testing.T) {
	const n = 5000
	file, _ := newFile(t)
	dataset := func(name string, datatype ID) ID {
		return Spec{Type: datatype, Shape: []int{n}, Chunk: []int{3001}, Stages: stages(t, "shuffle|lz4")}.Create(t, file, name)
	}
	var written, read h5io.Report
	direct := func() {
		t.Helper()
		if !written.Direct || !read.Direct {
			t.Errorf("writing: %s; reading: %s", written.Reason, read.Reason)
		}
	}

	ds := dataset("numbers", Global("H5T_STD_I32BE_g"))
	OK(t, h5io.Write(t.Context(), ds, ramp[int16](n), h5io.WithReport(&written)))
	OK(t, h5io.Read(t.Context(), ds, make([]float64, n), h5io.WithReport(&read)))
	direct()
	reads(t, ds, ramp[float64](n))
	Fails(t, h5io.Read(t.Context(), ds, make([]float32, n)), nil, "AllowLoss")
	reads(t, ds, ramp[float32](n), h5io.AllowLoss())
	OK(t, h5io.Write(t.Context(), ds, []float64{-1.9, 1e10}, region(3000, 2), h5io.AllowLoss()))
	reads(t, ds, []int32{3000, -1, math.MaxInt32, 3003}, region(2999, 4))

	events := make([]event, n)
	for i := range events {
		events[i] = event{uint8(i), float64(i) / 3, int16(-i), float32(i)}
	}
	ds = dataset("records", packedEvent(t))
	OK(t, h5io.Write(t.Context(), ds, events, h5io.WithReport(&written)))
	OK(t, h5io.Read(t.Context(), ds, make([]event, n), h5io.WithReport(&read)))
	direct()
	reads(t, ds, events)

	// libhdf5's own conversion is the control.
	converted := make([]event, n)
	memory := New(t, "H5Dget_type", createIn[event](t, file, h5io.Layout{}))
	Must(t, "H5Dread", ds, memory, 0, 0, 0, converted)
	Equal(t, converted, events)
}

func TestRareFormats(t *testing.T) {
	file, _ := newFile(t)
	twelveBits := New(t, "H5Tcopy", Global("H5T_STD_I32BE_g"))
	Must(t, "H5Tset_precision", twelveBits, 12)
	Must(t, "H5Tset_offset", twelveBits, 3)
	const compound = 6
	row := New(t, "H5Tcreate", compound, 9)
	Must(t, "H5Tinsert", row, "A", 1, New(t, "H5Tarray_create2", twelveBits, 1, []int{2}))
	spec := Spec{Type: row, Shape: []int{1}, MaxShape: []int{3}, Chunk: []int{2}, Stages: stages(t, "zstd")}
	ds := spec.Create(t, file, "d")

	type narrow struct{ A [2]int8 }
	type wide struct{ A [2]int16 }
	Fails(t, h5io.Write(t.Context(), ds, []wide{{}}), nil, "wrong type")
	OK(t, h5io.Write(t.Context(), ds, []wide{{[2]int16{-5000, 2047}}}, h5io.AllowLoss()))
	appender := appendTo[narrow](t, ds)
	OK(t, appender.Append([]narrow{{[2]int8{-128, 1}}}))
	OK(t, appender.Close())
	reads(t, ds, []wide{{[2]int16{-2048, 2047}}, {[2]int16{-128, 1}}})
}
