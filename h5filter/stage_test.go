package h5filter_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestApplyAndStages(t *testing.T) {
	want := []h5filter.Stage{h5filter.Fletcher32(), h5filter.Shuffle(), zstd.Options{Level: 5}.Stage(), h5filter.Deflate(1)}
	want[2].Optional = true
	var list ID
	spec := Spec{Shape: []int{8}, Chunk: []int{8}, Tune: func(l ID) {
		list = l
		OK(t, h5filter.Apply(l, want...))
	}}
	file, _ := File(t, false)
	ds := spec.Create(t, file, "d")
	for _, h := range []h5filter.Handle{list, ds} {
		got, err := h5filter.Stages(h)
		if OK(t, err); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	_, err := h5filter.Stages(file)
	Fails(t, err, nil, "libhdf5")
}

func TestApplyRefuses(t *testing.T) {
	readOnly := Register(t, filterOf(nil, Identity))
	list := Spec{}.List(t)
	apply := func(stages ...h5filter.Stage) error {
		return h5filter.Apply(list, append([]h5filter.Stage{h5filter.Shuffle()}, stages...)...)
	}
	Fails(t, apply(h5filter.Stage{ID: 45678, Optional: true}), h5filter.ErrUnknownFilter, "45678")
	Fails(t, apply(h5filter.Stage{}), h5filter.ErrUnknownFilter)
	Fails(t, apply(readOnly), h5filter.ErrUnsupported, "read-only")
	Fails(t, apply(h5filter.Deflate(10)), nil, "0 to 9")
	Fails(t, apply(h5filter.Deflate(-1)), nil, "0 to 9")
	Fails(t, apply(h5filter.Deflate(math.MinInt+3)), nil, "0 to 9") // its low 32 bits are 3
	Fails(t, apply(slices.Repeat([]h5filter.Stage{h5filter.Shuffle()}, 32)...), h5filter.ErrTooLarge, "33")
	if stages, err := h5filter.Stages(list); err != nil || len(stages) > 0 {
		t.Errorf("a refused Apply left %v, %v", stages, err)
	}
	Fails(t, h5filter.Apply(nil), nil, "nil")
	Fails(t, h5filter.Apply((*ID)(nil)), nil, "nil")
	Fails(t, h5filter.Apply(ID(-1)), nil, "closed")

	// libhdf5 knows of the missing encoder too.
	file, _ := File(t, false)
	_, err := Spec{Shape: []int{4}, Chunk: []int{4}, Stages: []h5filter.Stage{readOnly}}.TryCreate(t, file, "d")
	Fails(t, err, ErrFailed, "encoding is disabled")
}

// This test binary imports neither Blosc nor Bitshuffle, so hdf5plugin's C filters are in use.
func TestStagesOfCPluginsAreSafeToApplyAgain(t *testing.T) {
	if testenv.Role() == "" {
		testenv.NativeLinux(t, "to load hdf5plugin's C filters")
		plugins := testenv.Run(t, testenv.OlderPeer(t, "-c", "import hdf5plugin; print(hdf5plugin.PLUGIN_PATH, end='')"))
		library := testenv.Conda(t, "peer-1.14", "lib/libhdf5.so")
		testenv.Run(t, testenv.Child(t, "C", "H5FILTER_LIBHDF5="+library, "HDF5_PLUGIN_PATH="+plugins, "HDF5_PLUGIN_PRELOAD="))
		return
	}
	file, _ := File(t, false)
	create := func(name, datatype string, stages []h5filter.Stage) (ID, []uint32) {
		ds := Spec{Type: Global(datatype), Shape: []int{512}, Chunk: []int{512}, Stages: stages}.Create(t, file, name)
		var stored []uint32
		OK(t, csrc.Do(func(s *csrc.Scope) error {
			stored = s.Filters(s.ListOf(ds.ID()))[0].Params
			return nil
		}))
		return ds, stored
	}
	for _, spec := range []string{"2", "32001", "32001,0,0,0,0,9,2,5", "32008", "32008,64,2", "32008,0,3,7"} {
		stages := parse(t, spec)
		if _, inGo := h5filter.Lookup(stages[0].ID); inGo {
			t.Fatalf("%s is in Go, so this test shows nothing", spec)
		}
		first, _ := create(spec, "H5T_STD_I16LE_g", stages)
		again, err := h5filter.Stages(first)
		OK(t, err)
		_, got := create(spec+" again", "H5T_STD_I64LE_g", again)
		_, want := create(spec+" afresh", "H5T_STD_I64LE_g", stages)
		Equal(t, got, want)
	}
}

func TestParse(t *testing.T) {
	f := filterOf(Identity, Identity)
	f.ParseOptions = func(options map[string]string) ([]uint32, error) {
		if options["word"] == "crash" {
			panic("no")
		}
		return []uint32{uint32(len(options["word"]))}, nil
	}
	Register(t, f)
	for spec, want := range map[string]string{
		"":                                  "[]",
		" None ":                            "[]",
		"shuffle|zstd,level=3":              "[shuffle zstd,level=3]",
		"2|32015,3":                         "[shuffle zstd,level=3]",
		" Shuffle | ZSTD , Level = 7 ":      "[shuffle zstd,level=7]",
		"zstd":                              "[zstd,level=3]",
		"zstandard,1":                       "[zstd,level=1]",
		"32015":                             "[32015]",
		"32015,-5":                          "[zstd,level=-5]",
		"32015,level=2":                     "[zstd,level=2]",
		"fletcher32|gzip|1,9u":              "[fletcher32 deflate,level=4 deflate,level=9]",
		"zstd, OPTIONAL ,level=1":           "[zstd,level=1,optional]",
		"szip,4,8|32026,0,4294967295|32004": "[szip,4,8 32026,0,4294967295 32004]",
		"probe, WORD = Ab c":                "[probe,4]",
	} {
		stages, err := h5filter.Parse(spec)
		if got := fmt.Sprint(stages); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", spec, got, err, want)
		}
	}
	for spec, want := range map[string]string{
		"zstd|":                "name or id",
		"zsdt":                 "one of shuffle, deflate, fletcher32, zstd",
		"lz4":                  `import _ "github.com/h5filter/h5go/h5filter/lz4"`,
		"32004,block=8":        "h5filter/lz4",
		"0":                    "from 1 to 65535",
		"65536":                "from 1 to 65535",
		"zstd,levl=3":          `no option "levl"`,
		"zstd,level=23":        "23",
		"zstd,level=1,level=2": "twice",
		"zstd,level=1,4":       "not both",
		"zstd,4294967296":      "32-bit",
		"zstd,,":               "32-bit",
		"shuffle,size=4":       "no named options",
		"deflate,level=10":     "0 to 9",
		"probe,word=crash":     "panicked",
	} {
		_, err := h5filter.Parse(spec)
		Fails(t, err, nil, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, spec := range []string{"shuffle|zstd,level=3", "2|32015,3", "GZIP, level = 1,optional|307,-1u", "zstd,0", "40100,0.01d,1.5f,-17b,25US,5L"} {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		stages, _ := h5filter.Parse(spec)
		for _, s := range stages {
			back, err := h5filter.Parse(s.String())
			if err != nil || len(back) != 1 || back[0].ID != s.ID || back[0].Optional != s.Optional || !slices.Equal(back[0].Params, s.Params) {
				t.Fatalf("%#v is spelled %s, which reads as %#v, %v", s, s, back, err)
			}
		}
	})
}
