package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/internal/tune"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var int32Type = codec.Type{Class: codec.Integer, Size: 4}

// The sample is the whole dataset here, so each ratio must be what the file stores.
func TestTuneRatiosAreThoseOfRealDatasets(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		for _, c := range tune.Candidates(int32Type) {
			ds := ramp(t, file, c.Spec(), Spec{Shape: []int{100, 90}, Chunk: []int{64, 32}, Stages: stages(t, c.Spec())})
			data, err := h5io.ReadBytes(t.Context(), ds)
			OK(t, err)
			OK(t, h5io.Write(t.Context(), ds, data, h5io.Raw())) // with our deflate in place of zlib's
		}
	})
	ratios := map[string]float64{}
	for _, l := range callJSON[struct{ Datasets []listing }](t, exitOK, "ls", path).Datasets {
		ratios[l.Name[1:]] = *l.Ratio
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
	var list []tune.Candidate
	for _, spec := range []string{"shuffle|zstd,level=-2,optional|fletcher32", "deflate,level=1", "blosc,codec=zlib", "bitgroom", "305"} {
		list = append(list, tune.CandidateOf(stages(t, spec)))
	}
	source, want := "package main\nimport \"fmt\"\nimport \"github.com/h5filter/h5go/h5filter\"\n", ""
	for name := range strings.FieldsSeq("bitshuffle blosc blosc2 bzip2 lz4 lzf lzo rounding vbz zfp zstd") {
		source += fmt.Sprintf("import \"github.com/h5filter/h5go/h5filter/%s\"\n", name)
	}
	source += "func main() {\n"
	for _, c := range append(list, tune.Candidates(int32Type)...) {
		source += "{\n" + c.Code() + "\nfmt.Println(stages)\n}\n"
		want += fmt.Sprintln(stages(t, c.Spec()))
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
		contains(t, out, escape(name)+": ", "stages := []h5filter.Stage{", "// smallest", "\n*  ")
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

// The padding of a chunk compresses fast, and must not count as speed.
func TestTuneOnAFewElementsInALargeChunk(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		ramp(t, file, "d", Spec{Shape: []int{216}, MaxShape: []int{unlimited}, Chunk: []int{1 << 16}})
	})
	got := callJSON[tuning](t, exitOK, "tune", path, "d")
	if !got.TooSmall || got.SampleBytes != 864 || got.Picks["balanced"] != "" || got.Picks["fast"] != "" {
		t.Errorf("got %+v", got)
	}
	for _, p := range got.Pipelines {
		// With the padding counted, that is 300 GB/s.
		if p.Encode > 1000 {
			t.Errorf("%s encodes 864 bytes in a chunk of 256 KiB at %v MB/s", p.Filters, p.Encode)
		}
	}
	var out strings.Builder
	got.print(&console{stdout: &out}, &source.Dataset{Dataset: &hdf.Dataset{}})
	contains(t, out.String(), "too small to tell")
}

func TestTuneWithTheUsersSpecs(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) { ramp(t, file, "d", Spec{Shape: []int{5000}}) })
	out, errs := call(t, exitOK, "tune", path, "d", "Shuffle | ZSTD, level=12", "lz4", "zfp,rate=1", "shuffle|zfp")
	contains(t, out, "shuffle|zstd,level=12  (yours)", "lz4  (yours)", "zfp,rate=1  (yours)  (lossy)", "blosc2", "vbz", "// balanced")
	contains(t, errs, "shuffle|zfp is left out", "first stage")
	if _, picks, _ := strings.Cut(out, "stages :="); strings.Contains(picks, "zfp.ID") {
		t.Errorf("a lossy pipeline is picked:\n%s", out)
	}
}
