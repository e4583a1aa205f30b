package h5filter_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestFloatParams(t *testing.T) {
	Equal(t, h5filter.FloatParams(0.01), []uint32{0x47ae147b, 0x3f847ae1})
	x, err := h5filter.ParamFloat(parse(t, "40100,7,-0.01d")[0].Params, 1)
	OK(t, err)
	Equal(t, []float64{x}, []float64{-0.01})
	for _, i := range []int{-1, 1, math.MaxInt} {
		_, err := h5filter.ParamFloat([]uint32{1, 2}, i)
		Fails(t, err, nil, "two parameters")
	}
}

const parseInNetCDF = `
import ctypes, sys
library = ctypes.CDLL(sys.prefix + "/lib/libnetcdf.so")
for spec in sys.argv[1:]:
    id, count, params = ctypes.c_uint(), ctypes.c_size_t(), ctypes.POINTER(ctypes.c_uint)()
    assert library.ncaux_h5filterspec_parse(spec.encode(), *map(ctypes.byref, (id, count, params))) == 0, spec
    print(id.value, *params[:count.value])
`

func TestNumbersAreReadAsNetCDFReadsThem(t *testing.T) {
	specs := []string{
		"40100,0.01d", "40100,1.5f,-17b,25S,5L", "40100,23ub,27US,-25s,77,93U,-77,4294967295",
		"40100,789f,0.1F,1e-3f,5.,12345678.12345678d,-1E300D, 2d",
		"40100,-9223372036854775807L,18446744073709551615UL,255b,-128B,65535s,+4",
	}
	var ours strings.Builder
	for _, spec := range specs {
		stage := parse(t, spec)[0]
		fmt.Fprintln(&ours, stage.ID, strings.Trim(fmt.Sprint(stage.Params), "[]"))
	}
	theirs := testenv.Run(t, testenv.OlderPeer(t, append([]string{"-c", parseInNetCDF}, specs...)...))
	Equal(t, strings.Split(ours.String(), "\n"), strings.Split(theirs, "\n"))
}

// netCDF takes most of these, and cuts off what does not fit.
func TestNumbersThatDoNotFitAreRefused(t *testing.T) {
	for _, number := range []string{"0.01", "256b", "-129b", "65536s", "1.5L", "18446744073709551616UL", "1e39f", "1e999d", "d", "5x", "5fd"} {
		_, err := h5filter.Parse("40100," + number)
		Fails(t, err, nil, number, "0.01d")
	}
	_, err := h5filter.Parse("40100" + strings.Repeat(",1d", 129))
	Fails(t, err, h5filter.ErrTooLarge)
}

func needFilters(t *testing.T, stages []h5filter.Stage) {
	Library(t)
	for _, stage := range stages {
		if Call("H5Zfilter_avail", stage.ID) <= 0 {
			t.Skipf("this libhdf5 was built without filter %d", stage.ID)
		}
	}
}

func TestLibraryFiltersRefuseBadParameters(t *testing.T) {
	for spec, want := range map[string]string{
		"szip":                    "szip,32,16",
		"szip,32":                 "szip,32,16",
		"szip,32,0":               "even number",
		"szip,32,7":               "even number",
		"szip,32,34":              "even number",
		"scaleoffset":             "scaleoffset,2,0",
		"scaleoffset,3,0":         "kind",
		"scaleoffset,0,-2":        "negative",
		"shuffle|scaleoffset,0,2": "first stage",
		"deflate|scaleoffset,2,0": "first stage",
		"nbit,4":                  "no parameters",
		"shuffle,4,4":             "no parameters",
		"fletcher32,1":            "no parameters",
		"1":                       "0 to 9",
	} {
		t.Run(spec, func(t *testing.T) {
			stages := parse(t, spec)
			needFilters(t, stages)
			_, err := newDataset[int32](t, h5io.Layout{Shape: []int{64}, Stages: stages})
			Fails(t, err, nil, want)
		})
	}
}

func TestLibraryFiltersMatchTheirOwnCalls(t *testing.T) {
	for spec, call := range map[string][]any{
		"4,32,32":         {"H5Pset_szip", 32, 32},
		"szip,30,8":       {"H5Pset_szip", 30, 8},
		"4,169,16,32,100": {"H5Pset_szip", 32, 16}, // as a file stores it
		"scaleoffset,2,0": {"H5Pset_scaleoffset", 2, 0},
		"scaleoffset,0,3": {"H5Pset_scaleoffset", 0, 3}, // for floats, so it fails on every chunk
	} {
		t.Run(spec, func(t *testing.T) {
			stages := parse(t, spec)
			needFilters(t, stages)
			ours, theirs := Spec{}.List(t), Spec{}.List(t)
			OK(t, h5filter.Apply(ours, stages...))
			Must(t, call[0].(string), theirs, call[1], call[2])
			if Must(t, "H5Pequal", ours, theirs) == 0 {
				t.Error("the creation lists differ")
			}

			file, _ := File(t, false)
			apply := func(list ID) { OK(t, h5filter.Apply(list, stages...)) }
			ds := Spec{Shape: []int{4096}, Chunk: []int{1024}, Tune: apply, NoCache: true}.Create(t, file, "d")
			data := Noise(4096, 1)
			if call[0] == "H5Pset_scaleoffset" { // 1.14.6 cannot read its own chunks whose values need every bit
				for i := range data {
					data[i] /= 4
				}
			}
			roundTrip(t, ds, data)
		})
	}
}
