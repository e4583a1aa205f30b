package h5filter_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func parse(t testing.TB, spec string) []h5filter.Stage {
	t.Helper()
	stages, err := h5filter.Parse(spec)
	OK(t, err)
	return stages
}

func TestInputIsEnforcedAtCreation(t *testing.T) {
	for i, name := range []string{"any", "whole", "values"} {
		Register(t, h5filter.Filter{ID: h5filter.ID(41000 + i), Name: name, Input: h5filter.Input(i), Encode: Invert, Decode: Invert})
	}
	for spec, refusal := range map[string]string{
		"values|shuffle|zstd":         "",
		"shuffle|any|whole":           "",
		"fletcher32|fletcher32|whole": "",
		"zstd|any":                    "",
		"shuffle|values":              "shuffle comes before it",
		"shuffle|values,optional":     "shuffle comes before it",
		"any,optional|values":         "any comes before it",
		"values|values":               "first stage",
		"fletcher32|whole":            "put the checksum after it",
		"fletcher32|whole,optional":   "put the checksum after it",
		"deflate|whole":               "deflate before it",
		"zstd|shuffle|whole":          "zstd before it",
	} {
		t.Run(spec, func(t *testing.T) {
			stages := parse(t, spec)
			_, ours := newDataset[float64](t, h5io.Layout{Shape: []int{8}, Stages: stages})
			file, _ := File(t, false)
			_, bare := Spec{Type: Global("H5T_IEEE_F64LE_g"), Shape: []int{8}, Chunk: []int{8}, Stages: stages}.TryCreate(t, file, "d")
			for _, err := range []error{ours, bare} {
				if refusal == "" {
					OK(t, err)
				} else {
					Fails(t, err, h5filter.ErrUnsupported, refusal)
				}
			}
		})
	}
	_, err := newDataset[byte](t, h5io.Layout{Shape: []int{8}, Stages: parse(t, "zstd|whole")})
	OK(t, err) // any length is a whole number of bytes
	Fails(t, h5filter.Register(h5filter.Filter{ID: 41009, Name: "odd", Input: 3, Decode: Invert}), nil, "Input")
}

// A program that lacks an optional filter creates the dataset without asking it.
func TestValuesAreEnforcedOnAnothersDataset(t *testing.T) {
	f := filterOf(Invert, Invert)
	ds := oneChunk(t, 100, h5filter.Shuffle(), h5filter.Stage{ID: f.ID, Optional: true})
	f.Input = h5filter.Values
	OK(t, h5filter.Register(f))
	Fails(t, h5io.Write(t.Context(), ds, Noise(100, 1)), h5filter.ErrUnsupported, "first stage")
	Must(t, "H5Dclose", ds)
	OK(t, h5filter.Unregister(f.ID))
}

func TestSetupLearnsOfFillAndOptional(t *testing.T) {
	var got h5filter.DatasetInfo
	stage := withSetup(t, func(ds h5filter.DatasetInfo, params []uint32) ([]uint32, error) {
		got = ds
		return params, nil
	})
	file, _ := File(t, false)
	twelveBits := New(t, "H5Tcopy", Global("H5T_STD_U16LE_g"))
	Must(t, "H5Tset_precision", twelveBits, 12)
	for _, set := range []bool{false, true} {
		stage.Optional = !set
		spec := Spec{Type: twelveBits, Shape: []int{4}, Chunk: []int{4}, Stages: []h5filter.Stage{stage}}
		if set {
			spec.Tune = func(list ID) { Must(t, "H5Pset_fill_value", list, twelveBits, []byte{0, 0}) }
		}
		spec.Create(t, file, fmt.Sprint(set))
		if got.FillSet != set || got.Optional == set || got.Type.Precision != 12 || !slices.Equal(got.Fill, []byte{0, 0}) {
			t.Errorf("with the fill value set: %v, Setup got %+v and the precision %d", set, got, got.Type.Precision)
		}
	}
}

func TestExpected(t *testing.T) {
	var encoding, decoding int
	note := func(n *int) h5filter.Func {
		return func(c *h5filter.Chunk) ([]byte, error) {
			*n = c.Expected()
			return c.Data, nil
		}
	}
	Register(t, filterOf(note(&encoding), note(&decoding)))
	for spec, want := range map[string]int{"probe": 400, "shuffle|fletcher32|probe": 404, "zstd|probe": 0} {
		stages := parse(t, spec)
		stages[len(stages)-1].Params = nil
		file, _ := File(t, false)
		ds := Spec{Shape: []int{400}, Chunk: []int{400}, Stages: stages, NoCache: true}.Create(t, file, "d")
		OK(t, h5io.Write(t.Context(), ds, Noise(400, 1)))
		for _, path := range []h5io.Option{h5io.Workers(1), h5io.ViaLibrary()} {
			decoding = -1
			_, err := h5io.ReadBytes(t.Context(), ds, path)
			OK(t, err)
			if decoding != want || encoding != 0 {
				t.Errorf("%s: Encode expected %d and Decode %d, want 0 and %d", spec, encoding, decoding, want)
			}
		}
	}
}

func TestFormatOptionsAndUsage(t *testing.T) {
	f := filterOf(Identity, Identity)
	f.ParseOptions = func(options map[string]string) ([]uint32, error) {
		return []uint32{uint32(len(options["word"]))}, nil
	}
	f.FormatOptions = func(params []uint32) string { return "word=" + "abc"[:params[0]] }
	Register(t, f)
	for params, want := range map[uint32]string{2: "probe,word=ab", 9: "probe,9"} { // 9 makes it panic
		got := h5filter.Stage{ID: f.ID, Params: []uint32{params}}.String()
		Equal(t, []string{got}, []string{want})
	}

	builtin, _ := h5filter.Lookup(zstd.ID)
	if builtin.Usage == "" || builtin.FormatOptions([]uint32{5}) != "level=5" || builtin.Lossy != nil || builtin.Input != h5filter.AnyBytes {
		t.Errorf("Lookup gave %+v", builtin)
	}
}
