package rounding

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
	"github.com/h5filter/h5go/internal/test/twintest"
)

const fill = -9999.25

func stagesOf(t *testing.T, spec string) []h5filter.Stage {
	t.Helper()
	stages, err := h5filter.Parse(spec)
	h5test.OK(t, err)
	return stages
}

func sample[T float32 | float64]() []T {
	random := rand.New(rand.NewPCG(1, 2))
	values := []T{0, fill, fill, 1, 1.25, -8, 1024, 0.5}
	for range 3000 {
		values = append(values, T(random.NormFloat64()*math.Pow10(random.IntN(50)-25)))
	}
	return values
}

func TestKit(t *testing.T) {
	for _, spec := range []string{"bitgroom,digits=3", "granularbitround,digits=3", "bitround,bits=9"} {
		stage := stagesOf(t, spec)[0]
		f, _ := h5filter.Lookup(stage.ID)
		config := filtertest.Config{Params: stage.Params, Compare: keepsThreeDigits}
		t.Run(spec, func(t *testing.T) { config.Run(t, f) })
	}
}

// keepsThreeDigits allows half a unit in the third digit. Subnormal values have
// fewer digits to keep, and NaN and the infinities must not change.
func keepsThreeDigits(ds h5filter.DatasetInfo, want, got []byte) error {
	size := ds.Type.Size
	number := func(data []byte) (value, smallestNormal float64) {
		if size == 4 {
			return float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), 0x1p-126
		}
		return math.Float64frombits(binary.LittleEndian.Uint64(data)), 0x1p-1022
	}
	for at := 0; at < len(want); at += size {
		if slices.Equal(want[at:at+size], got[at:at+size]) {
			continue
		}
		before, smallestNormal := number(want[at:])
		after, _ := number(got[at:])
		near := math.Abs(after-before) <= max(math.Abs(before), 4*smallestNormal)/200
		if !near || math.IsInf(before, 0) {
			return fmt.Errorf("%v became %v", before, after)
		}
	}
	return nil
}

// A trial is a dataset under /plain, and its rounded twin of the same name.
type trial struct {
	name, spec string
	way        []h5io.Option
}

func write[T float32 | float64](t *testing.T, file h5test.ID, datatype string, trial trial) {
	values := sample[T]()
	spec := h5test.Spec{Type: h5test.Global(datatype), Shape: []int{len(values)}}
	plain := spec.Create(t, file, "plain/"+trial.name)
	h5test.OK(t, h5test.Write(plain, values))
	h5test.Must(t, "H5Dclose", plain)

	spec.Chunk, spec.Stages = []int{1000}, stagesOf(t, trial.spec)
	spec.Tune = func(list h5test.ID) { h5test.Must(t, "H5Pset_fill_value", list, spec.Type, []T{fill}) }
	rounded := spec.Create(t, file, trial.name)
	h5test.OK(t, h5io.Write(t.Context(), rounded, values, trial.way...))
	h5test.Equal(t, values, sample[T]())
	h5test.Must(t, "H5Dclose", rounded)
}

// netCDF's library rounds as the three C filters do, which no package offers.
func TestSameBitsAsNetCDF(t *testing.T) {
	testenv.OlderPeer(t)
	file, ourPath := h5test.File(t, false)
	h5test.Must(t, "H5Gclose", h5test.New(t, "H5Gcreate2", file, "plain", 0, 0, 0))
	var names []string
	add := func(mode string, keep, size int) {
		key := map[bool]string{true: "bits", false: "digits"}[mode == "BitRound"]
		trial := trial{name: fmt.Sprintf("%s %d float%d", mode, keep, 8*size), spec: fmt.Sprintf("%s,%s=%d|shuffle|deflate", mode, key, keep)}
		trial.way = twintest.Paths[[]string{"direct", "library"}[keep%2]]
		names = append(names, trial.name)
		if size == 4 {
			write[float32](t, file, "H5T_IEEE_F32LE_g", trial)
		} else {
			write[float64](t, file, "H5T_IEEE_F64LE_g", trial)
		}
	}
	for keep := 1; keep <= 14; keep++ {
		add("BitRound", keep, 4)
		add("BitRound", 3*keep+1, 8)
		for _, mode := range []string{"BitGroom", "GranularBitRound"} {
			add(mode, keep, 8)
			if keep <= 6 {
				add(mode, keep, 4)
			}
		}
	}
	h5test.Must(t, "H5Fclose", file)

	theirPath := filepath.Join(t.TempDir(), "rounded.nc")
	testenv.Run(t, testenv.OlderPeer(t, "testdata/netcdf.py", ourPath, theirPath, fmt.Sprint(fill)))
	read := func(file *h5io.File, name string, opts ...h5io.Option) []byte {
		ds, err := h5io.OpenDataset(file, name)
		h5test.OK(t, err)
		defer ds.Close()
		data, err := h5io.ReadBytes(t.Context(), ds, opts...)
		h5test.OK(t, err)
		return data
	}
	ours, theirs := twintest.OpenFile(t, ourPath), twintest.OpenFile(t, theirPath)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			want := read(theirs, name)
			if slices.Equal(want, read(ours, "plain/"+name)) {
				t.Fatal("netCDF rounded nothing")
			}
			for _, opts := range twintest.Paths {
				h5test.Equal(t, read(ours, name, opts...), want)
			}
		})
	}
}

func TestStoredParameters(t *testing.T) {
	filter := registry.Lookup(uint16(BitGroomID))
	ds := codec.Dataset{Type: codec.Type{Class: codec.Float, Size: 4}, Fill: make([]byte, 4)}
	params, err := filter.Setup(ds, nil)
	h5test.OK(t, err)
	h5test.Equal(t, params, []uint32{3, 4, 0, 0, 0}) // as in the HDF Group's example file

	ds.Type.Size, ds.FillSet, ds.Fill = 8, true, binary.LittleEndian.AppendUint64(nil, 0x1122334455667788)
	params, err = filter.Setup(ds, params)
	h5test.OK(t, err)
	h5test.Equal(t, params, []uint32{3, 8, 1, 0x55667788, 0x11223344})
	h5test.Equal(t, filter.UserParams(params, true), []uint32{3})
}

func TestSpecs(t *testing.T) {
	for spec, want := range map[string]string{
		"BitGroom": "bitgroom,digits=3", "32023,5": "granularbitround,digits=5", "bitround, bits=9": "bitround,bits=9",
	} {
		if got := stagesOf(t, spec)[0].String(); got != want {
			t.Errorf("%q is written %q, want %q", spec, got, want)
		}
	}
	for spec, word := range map[string]string{"bitround,bits=53": "1 to 52", "bitgroom,digits=0": "1 to 15", "bitgroom,bits=3": "digits"} {
		_, err := h5filter.Parse(spec)
		h5test.Fails(t, err, nil, word)
	}
}

func TestRefusedDatasets(t *testing.T) {
	file, _ := h5test.File(t, false)
	for word, text := range map[string]string{
		"not >float32": "IEEE_F32BE bitgroom", "not int32": "STD_I32LE granularbitround",
		"first stage": "IEEE_F32LE shuffle|bitround,bits=9", "number of bits": "IEEE_F32LE 32032,-1",
	} {
		datatype, spec, _ := strings.Cut(text, " ")
		dataset := h5test.Spec{Type: h5test.Global("H5T_" + datatype + "_g"), Shape: []int{8}, Chunk: []int{8}, Stages: stagesOf(t, spec)}
		_, err := dataset.TryCreate(t, file, word)
		h5test.Fails(t, err, nil, word)
	}
}
