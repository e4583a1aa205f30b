package h5filter_test

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

type setupFunc = func(h5filter.DatasetInfo, []uint32) ([]uint32, error)

func withSetup(t *testing.T, setup setupFunc) h5filter.Stage {
	f := filterOf(Invert, Invert)
	f.Setup = setup
	return Register(t, f)
}

func TestSetupGetsTheFacts(t *testing.T) {
	var got h5filter.DatasetInfo
	stage := withSetup(t, func(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
		if got = ds; len(params) < 5 || !slices.Equal(params[:5], []uint32{3, 0, 500, 500, 100}) {
			return nil, errBoom
		}
		return append(params[:5], uint32(ds.Type.Size)), nil
	})
	stage.Params = []uint32{3, 0, 500, 500, 100}
	file, _ := File(t, false)
	const compound = 6
	record := New(t, "H5Tcreate", compound, 12)
	Must(t, "H5Tinsert", record, "né", 0, Global("H5T_STD_I16BE_g"))
	Must(t, "H5Tinsert", record, "v", 4, New(t, "H5Tarray_create2", Global("H5T_IEEE_F32LE_g"), 1, []int{2}))
	spec := Spec{Type: record, Shape: []int{10, 20}, Chunk: []int{3, 4}, Stages: []h5filter.Stage{stage}, Tune: func(list ID) {
		Must(t, "H5Pset_fill_value", list, record, []byte{1, 2, 0xAA, 0xAA, 3, 4, 5, 6, 7, 8, 9, 10})
	}}
	ds := spec.Create(t, file, "d")

	float := h5filter.Type{Class: h5filter.ClassFloat, Size: 4, Order: binary.LittleEndian, Signed: true, Precision: 32}
	want := h5filter.DatasetInfo{Chunk: []int{3, 4}, Fill: []byte{1, 2, 0, 0, 3, 4, 5, 6, 7, 8, 9, 10}, FillSet: true, Type: h5filter.Type{
		Class: h5filter.ClassCompound, Size: 12, Order: binary.LittleEndian, Members: []h5filter.Member{
			{"né", 0, h5filter.Type{Class: h5filter.ClassInteger, Size: 2, Order: binary.BigEndian, Signed: true, Precision: 16}},
			{"v", 4, h5filter.Type{Class: h5filter.ClassArray, Size: 8, Order: binary.LittleEndian, Signed: true, Dims: []int{2}, Elem: &float}},
		}}}
	described, err := h5filter.Describe(ds)
	OK(t, err)
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(described, want) {
		t.Errorf("Setup got %+v\nDescribe gave %+v\nwant %+v", got, described, want)
	}
	if text := got.Type.String(); text != `{"né" >int16, "v" [2]float32}` {
		t.Errorf("the type is spelled %s", text)
	}

	// Applied again, Setup sees its own output.
	for _, name := range []string{"second", "third"} {
		spec.Stages, err = h5filter.Stages(ds)
		OK(t, err)
		Equal(t, spec.Stages[0].Params, []uint32{3, 0, 500, 500, 100, 12})
		ds = spec.Create(t, file, name)
	}
}

func TestSetupRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		setup setupFunc
		cause error
	}{
		"error":    {func(h5filter.DatasetInfo, []uint32) ([]uint32, error) { return nil, errBoom }, errBoom},
		"panic":    {func(_ h5filter.DatasetInfo, p []uint32) ([]uint32, error) { return p[1:], nil }, h5filter.ErrPanic},
		"too many": {func(h5filter.DatasetInfo, []uint32) ([]uint32, error) { return make([]uint32, 257), nil }, h5filter.ErrTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			stage := withSetup(t, c.setup)
			file, _ := File(t, false)
			for _, stage.Optional = range []bool{false, true} {
				ds, err := Spec{Shape: []int{4}, Chunk: []int{4}, Stages: []h5filter.Stage{stage}}.TryCreate(t, file, "d")
				if Fails(t, err, c.cause, "setup", "probe"); ds >= 0 {
					t.Error("the dataset was created")
				}
			}
		})
	}
}

func TestOneFilterTwiceInAPipeline(t *testing.T) {
	stage := withSetup(t, func(h5filter.DatasetInfo, []uint32) ([]uint32, error) { return []uint32{1}, nil })
	file, _ := File(t, false)
	_, err := Spec{Shape: []int{4}, Chunk: []int{4}, Stages: []h5filter.Stage{stage, stage}}.TryCreate(t, file, "d")
	Fails(t, err, h5filter.ErrUnsupported, "twice")
	roundTrip(t, oneChunk(t, 4, stage, h5filter.Stage{ID: stage.ID, Params: []uint32{1}}), Noise(4, 1))
}

func TestFilterOnAGroup(t *testing.T) {
	encodes := 0
	f := filterOf(func(c *h5filter.Chunk) ([]byte, error) {
		encodes++
		return Invert(c)
	}, Invert)
	f.Setup = func(h5filter.DatasetInfo, []uint32) ([]uint32, error) { return nil, errBoom }
	stage := Register(t, f)
	file, path := File(t, true)
	list := New(t, "H5Pcreate", Global("H5P_CLS_GROUP_CREATE_ID_g"))
	OK(t, h5filter.Apply(list, stage))
	Must(t, "H5Pset_link_phase_change", list, 0, 0) // links go to the heap at once
	group := New(t, "H5Gcreate2", file, "g", 0, list, 0)
	Must(t, "H5Lcreate_soft", "/", group, "link", 0, 0)
	Must(t, "H5Gclose", group)
	Must(t, "H5Fclose", file)
	if Must(t, "H5Lexists", New(t, "H5Fopen", path, 0, 0), "g/link", 0) == 0 || encodes == 0 {
		t.Errorf("the link is lost, or the filter ran %d times", encodes)
	}
}

func TestParameterCounts(t *testing.T) {
	var seen []uint32
	stage := Register(t, filterOf(func(c *h5filter.Chunk) ([]byte, error) {
		seen = c.Params
		return c.Data, nil
	}, Identity))
	for _, n := range []int{0, 1, 8, 9, 20, 256, 399} {
		stage.Params = make([]uint32, n)
		for i := range n {
			stage.Params[i] = uint32(i) * 0x01010101
		}
		ds := oneChunk(t, 4, stage)
		roundTrip(t, ds, Noise(4, 1))
		Equal(t, seen, stage.Params)
		stages, err := h5filter.Stages(ds)
		applyErr := h5filter.Apply(Spec{}.List(t), stage)
		if n > 256 {
			Fails(t, err, h5filter.ErrTooLarge, "399")
			Fails(t, applyErr, h5filter.ErrTooLarge, "399")
			continue
		}
		OK(t, err)
		OK(t, applyErr)
		Equal(t, stages[0].Params, stage.Params)
	}
}
