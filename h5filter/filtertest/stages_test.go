package filtertest_test

import (
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bitshuffle"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zfp"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// These tests of package h5filter need the built-in filters, which its own lack.

func TestStagesGivesTheUserForm(t *testing.T) {
	for _, c := range []struct {
		id           h5filter.ID
		stored, user []uint32
	}{
		{32000, []uint32{4, 261, 800}, nil},
		{32001, []uint32{2, 2, 4, 800, 9, 1, 5}, []uint32{0, 0, 0, 0, 9, 1, 5}},
		{32008, []uint32{0, 4, 2, 64, 2}, []uint32{64, 2}},
		{32008, []uint32{0, 4, 2, 0, 3, 7}, []uint32{0, 3, 7}},
		{32008, []uint32{0, 4, 2, 0, 4, 2, 0, 2}, []uint32{0, 0}}, // shifted by the C filter: not compressed
		{32008, []uint32{0, 3, 7}, []uint32{0, 3, 7}},
		{32008, []uint32{0, 4, 8}, []uint32{0, 0}},
	} {
		got, err := h5filter.Stages(Spec{Stages: []h5filter.Stage{{ID: c.id, Params: c.stored}}}.List(t))
		OK(t, err)
		Equal(t, got[0].Params, c.user)
	}
}

func TestLookupTellsWhatIsLossy(t *testing.T) {
	f, _ := h5filter.Lookup(zfp.ID)
	const precision, reversible = 2, 5
	if f.Input != h5filter.Values || !f.Lossy([]uint32{precision, 0, 10}) || f.Lossy([]uint32{reversible, 0}) {
		t.Errorf("Lookup gave %+v", f)
	}
}

// ncdump prints a variable's _Filter with the parameters that the file stores.
func TestSpecsAsNetCDFWritesThem(t *testing.T) {
	for _, spec := range []string{"3|2,4|1,4", "32015,4294967291", "32001,2,2,4,800,5,1,1", "32008,0,5,4,0,2", "307,9"} {
		stages, err := h5filter.Parse(spec)
		OK(t, err)
		file, _ := File(t, false)
		apply := func(list ID) { OK(t, h5filter.Apply(list, stages...)) }
		ds := Spec{Shape: []int{999}, Chunk: []int{999}, Tune: apply, NoCache: true}.Create(t, file, "d")
		data, back := Noise(999, 1), make([]byte, 999)
		OK(t, Write(ds, data))
		OK(t, Read(ds, back))
		Equal(t, back, data)
	}
}

func TestRunDecodeSaysWhichParametersItNeeds(t *testing.T) {
	f, _ := h5filter.Lookup(bitshuffle.ID)
	if f.Input != h5filter.WholeElements {
		t.Errorf("Lookup gave the Input %d", f.Input)
	}
	data := make([]byte, 4000)
	for _, spec := range []string{"bitshuffle", "bitshuffle,codec=none", "bitshuffle,codec=zstd", "bitshuffle,codec=zstd,level=1"} {
		stages, err := h5filter.Parse(spec)
		OK(t, err)
		file, _ := File(t, false)
		ds := Spec{Type: Global("H5T_STD_I32LE_g"), Shape: []int{1000}, Chunk: []int{1000}, Stages: stages}.Create(t, file, "d")
		OK(t, Write(ds, data))
		chunk, _ := ReadChunk(t, ds, 0)
		stages, err = h5filter.Stages(ds)
		OK(t, err)

		_, err = f.RunDecode(nil, chunk, stages[0].Params)
		Fails(t, err, nil, "Filter.Setup", "h5io.DecodeChunk")

		values, err := h5io.DecodeChunk[int32](ds, h5io.StoredChunk{Data: chunk})
		OK(t, err)
		Equal(t, values, make([]int32, 1000))

		info, err := h5filter.Describe(ds)
		OK(t, err)
		stored, err := f.Setup(info, stages[0].Params)
		OK(t, err)
		back, err := f.RunDecode(nil, chunk, stored)
		OK(t, err)
		Equal(t, back, data)
	}
}
