package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// The sample is the whole dataset here, so each ratio must be what the file stores.
func TestTuneRatiosAreThoseOfRealDatasets(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		for _, c := range candidates(4) {
			ds := ramp(t, file, c.spec(), Spec{Shape: []int{100, 90}, Chunk: []int{64, 32}, Stages: stages(t, c.spec())})
			data, err := h5io.ReadBytes(t.Context(), ds)
			OK(t, err)
			OK(t, h5io.Write(t.Context(), ds, data, h5io.Raw())) // with our deflate in place of zlib's
		}
	})
	ratios := map[string]float64{}
	for _, l := range callJSON[struct{ Datasets []listing }](t, exitOK, "ls", path).Datasets {
		ratios[l.Filters] = *l.Ratio
	}
	got := callJSON[tuning](t, exitOK, "tune", path, "shuffle|lz4")
	if len(got.Pipelines) != len(ratios) || got.SampleChunks != 6 || got.SampleBytes != 100*90*4 {
		t.Fatalf("got %+v", got)
	}
	for _, p := range got.Pipelines {
		if p.Ratio != ratios[p.Filters] || p.Current != (p.Filters == "shuffle|lz4") || p.Encode <= 0 || p.Decode <= 0 {
			t.Errorf("got %+v, and the file has a ratio of %v", p, ratios[p.Filters])
		}
	}
}

func TestTuneGoLinesCompileToTheirPipelines(t *testing.T) {
	var list []candidate
	for _, spec := range []string{"shuffle|zstd,level=-2,optional|fletcher32", "deflate,level=1", "blosc,codec=zlib"} {
		list = append(list, candidateOf(stages(t, spec)))
	}
	source, want := "package main\nimport \"fmt\"\nimport \"github.com/h5filter/h5go/h5filter\"\n", ""
	for _, c := range registry.All() {
		source += fmt.Sprintf("import \"github.com/h5filter/h5go/h5filter/%s\"\n", c.Name)
	}
	source += "func main() {\n"
	for _, c := range append(list, candidates(4)...) {
		source += "{\n" + c.code() + "\nfmt.Println(stages)\n}\n"
		want += fmt.Sprintln(stages(t, c.spec()))
	}
	path := filepath.Join(t.TempDir(), "main.go")
	OK(t, os.WriteFile(path, []byte(source+"}\n"), 0o600))
	got := testenv.Run(t, exec.Command(testenv.Tool(t, "go"), "run", path))
	Equal(t, strings.Split(got, "\n"), strings.Split(want, "\n"))
}

func TestTuneEveryKind(t *testing.T) {
	path := zoo(t)
	for _, name := range []string{"soft", "/group/self/root/contiguous", "compact", "nbit", "edges", oddName} {
		out, errs := call(t, exitOK, "tune", path, name)
		contains(t, out, escape(name)+": ", "stages := []h5filter.Stage{", "// balanced", "\n*  ")
		if errs != "" {
			t.Error(errs)
		}
	}
	for code, cases := range map[exitCode]map[string]string{
		exitUnable: {"scalar": "scalar", "null": "no data", "empty": "no data", "texts": "variable-length",
			"unknown": "filter 40000", "virtual": "virtual", "external": "external files"},
		exitBadData: {"away": "external link", "away/d": "external link", "detour": "external link", "loop": "too many links",
			"group": "not a dataset", "nothing": "no such dataset", "no/thing": "no such dataset"},
	} {
		for name, why := range cases {
			_, errs := call(t, code, "tune", path, name)
			contains(t, strings.TrimPrefix(errs, "h5filter: "+path+": "+name), why)
		}
	}
}

func TestTuneAdvisesNoFilterForNoise(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		OK(t, Write(Spec{Shape: []int{4096}}.Create(t, file, "d"), Noise(4096, 1)))
	})
	out, _ := call(t, exitOK, "tune", path, "d")
	contains(t, out, "without filters")
}

func TestRanking(t *testing.T) {
	got := tuning{Pipelines: []trial{
		{Filters: "gives up", Ratio: 1, Encode: 9000, Decode: 9000},
		{Filters: "quick", Ratio: 2, Encode: 2000, Decode: 4000},
		{Filters: "beaten", Ratio: 2, Encode: 1000, Decode: 4000},
		{Filters: "middle", Ratio: 4, Encode: 400, Decode: 1000},
		{Filters: "tight", Ratio: 5, Encode: 10, Decode: 30},
	}}
	got.rank()
	for _, p := range got.Pipelines {
		if p.Best == (p.Filters == "beaten") {
			t.Errorf("got %+v", p)
		}
	}
	picks, err := json.Marshal(got.Picks)
	OK(t, err)
	contains(t, string(picks), `{"balanced":"middle","fast":"quick","smallest":"tight"}`)
}

func TestAWrongRoundTripIsCaught(t *testing.T) {
	lossy := &codec.Codec{ID: 40001, Name: "lossy",
		Encode: func(_ codec.Output, src []byte, _ []uint32) ([]byte, error) { return src, nil },
		Decode: func(_ codec.Output, src []byte, _ []uint32) ([]byte, error) { return make([]byte, len(src)), nil },
	}
	OK(t, registry.Add(lossy))
	defer func() { OK(t, registry.Remove(lossy.ID)) }()
	s := sample{facts: codec.Dataset{ChunkBytes: 64}, chunks: [][]byte{Noise(64, 1)}}
	_, err := s.try(t.Context(), candidateOf(stages(t, "lossy")))
	Fails(t, err, nil, "round trip")
}

// Each dataset has 16 stretches, filled with the numbers from 1 to 16.
func TestSamplesAreSpreadOverStoredDataAndBounded(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		latest bool
		Spec
		stretch, gap int
	}{
		"contiguous":   {Spec: Spec{Shape: []int{1, 16 * mib}}, stretch: mib},
		"small chunks": {Spec: Spec{Shape: []int{1, 16 << 10}, Chunk: []int{1, 16}}, stretch: 1 << 10},
		"one chunk":    {Spec: Spec{Shape: []int{1, 16 * mib}, Chunk: []int{1, 16 * mib}}, stretch: mib},
		"sparse":       {Spec: Spec{Shape: []int{1, 1 << 44}, Chunk: []int{1, 16}}, stretch: 1 << 10, gap: 1 << 39},
		"swapped":      {true, Spec{Shape: []int{1, 32 << 10}, MaxShape: []int{2, unlimited}, Chunk: []int{1, 16}}, 1 << 10, 1 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			f, err := openFile(build(t, c.latest, func(t *testing.T, file ID) {
				ds := c.Create(t, file, "d")
				for i := range 16 {
					region := h5io.Region([]int{0, i * (c.stretch + c.gap)}, []int{1, c.stretch})
					OK(t, h5io.Write(t.Context(), ds, bytes.Repeat([]byte{byte(i + 1)}, c.stretch), region))
				}
			}))
			OK(t, err)
			defer f.Close()
			d, err := f.openDataset("d")
			OK(t, err)
			defer d.close()
			s, err := takeSample(t.Context(), d, func(float64) {})
			OK(t, err)
			all := slices.Concat(s.chunks...)
			if len(all) > sampleBytes || len(s.chunks) > sampleChunks || slices.Contains(all, 0) || all[0] > 4 || all[len(all)-1] < 13 {
				t.Errorf("%d chunks, %d bytes, from %d to %d", len(s.chunks), len(all), all[0], all[len(all)-1])
			}
		})
	}
}
