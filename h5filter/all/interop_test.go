package all_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// everySpec returns each codec with each of its options.
func everySpec() []string {
	specs := []string{
		"shuffle|deflate,level=4", "zstd", "zstd,level=-5", "zstd,level=1", "shuffle|zstd,level=9", "zstd,level=19",
		"lz4", "shuffle|lz4,block=3", "lz4,block=4096", "lzf", "shuffle|lzf", "bzip2", "bzip2,level=1",
		"bitshuffle", "bitshuffle,block=8", "bitshuffle,codec=none", "bitshuffle,codec=none,block=64",
		"bitshuffle,codec=zstd", "bitshuffle,codec=zstd,level=7,block=1024",
		"blosc,level=0", "blosc,level=1", "blosc,codec=zstd,level=9",
	}
	for _, codec := range []string{"blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"} {
		for _, shuffle := range []string{"none", "byte", "bit"} {
			specs = append(specs, fmt.Sprintf("blosc,codec=%s,shuffle=%s", codec, shuffle))
		}
	}
	return specs
}

// A sample is data of one type and kind.
type sample struct {
	kind               string // constant, smooth, random, or one of the numberKinds
	size, count, chunk int    // of an element, and in elements
	bigEndian          bool
}

func (s sample) String() string {
	return fmt.Sprintf("%s %dx%d by %d big=%v", s.kind, s.count, s.size, s.chunk, s.bigEndian)
}

func (s sample) data() []byte {
	if numberKinds[s.kind] != nil {
		return s.numbers()
	}
	data := Noise(s.size*s.count, byte(s.size))
	for i := range data {
		switch element, place := i/s.size, i%s.size; {
		case s.kind == "constant":
			data[i] = 7
		case s.kind == "smooth" && place == 0:
			data[i] = byte(element/16) + data[i]%2
		case s.kind == "smooth":
			data[i] = byte(element >> (place%4 + 6))
		}
	}
	return data
}

func (s sample) datatype(t *testing.T) ID {
	if s.size > 8 || s.size&(s.size-1) != 0 {
		const opaque = 5
		return New(t, "H5Tcreate", opaque, s.size)
	}
	return Global(fmt.Sprintf("H5T_STD_U%d%s_g", 8*s.size, map[bool]string{false: "LE", true: "BE"}[s.bigEndian]))
}

// A pairing is one dataset. The fields with capitals go to testdata/peer.py.
type pairing struct {
	Name, Plain string
	Stages      []h5filter.Stage
	sample      sample
}

func pair(t *testing.T, spec string, s sample) pairing {
	stages, err := h5filter.Parse(spec)
	OK(t, err)
	return pairing{spec + " on " + s.String(), s.String(), stages, s}
}

// writeBoth writes the datasets with our filters, on alternating paths, has the
// C filters read them, and has those write the same into a second file.
func writeBoth(t *testing.T, cases []pairing) (ours, theirs string) {
	file, ours := File(t, false)
	plain := New(t, "H5Gcreate2", file, "plain", 0, 0, 0)
	for i, c := range cases {
		spec := Spec{Type: c.sample.datatype(t), Shape: []int{c.sample.count}}
		if Must(t, "H5Lexists", plain, c.Plain, 0) == 0 {
			ds := spec.Create(t, plain, c.Plain)
			OK(t, Write(ds, c.sample.data()))
			Must(t, "H5Dclose", ds)
		}
		spec.Chunk, spec.Stages = []int{c.sample.chunk}, c.Stages
		ds := spec.Create(t, file, c.Name)
		var report h5io.Report
		path := []h5io.Option{h5io.Workers(2), h5io.ViaLibrary()}[i%2]
		OK(t, h5io.Write(t.Context(), ds, c.sample.data(), h5io.Raw(), path, h5io.WithReport(&report)))
		if report.Chunks == 0 || report.Unfiltered > 0 {
			t.Fatalf("%s: %+v", c.Name, report)
		}
		Must(t, "H5Dclose", ds)
	}
	Must(t, "H5Gclose", plain)
	Must(t, "H5Fclose", file)

	list, err := json.Marshal(cases)
	OK(t, err)
	listPath, theirs := filepath.Join(t.TempDir(), "cases.json"), filepath.Join(t.TempDir(), "theirs.h5")
	OK(t, os.WriteFile(listPath, list, 0o666))
	testenv.Run(t, testenv.Peer(t, "testdata/peer.py", listPath, ours, theirs))
	return ours, theirs
}

// checkFile compares each filtered dataset of a file from writeBoth, on both
// paths, with its plain twin. It returns the filters that it saw at work.
func checkFile(t *testing.T, path string) map[h5filter.ID]bool {
	Library(t)
	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	read := func(name string, opts ...h5io.Option) ([]byte, []h5filter.Stage) {
		ds, err := h5io.OpenDataset(file, name)
		OK(t, err)
		defer ds.Close()
		data, err := h5io.ReadBytes(t.Context(), ds, opts...)
		OK(t, err)
		stages, err := h5filter.Stages(ds)
		OK(t, err)
		return data, stages
	}
	names, err := h5io.Datasets(file)
	OK(t, err)
	seen := map[h5filter.ID]bool{}
	for _, name := range names {
		spec, plain, filtered := strings.Cut(name, " on ")
		if !filtered {
			continue
		}
		want, _ := read("plain/" + plain)
		for way, opts := range paths {
			var report h5io.Report
			got, stages := read(name, append(opts, h5io.WithReport(&report))...)
			if !bytes.Equal(got, want) {
				t.Errorf("%s differs on the %s path", name, way)
			}
			// Past Blosc's smallest input, only its level 0 leaves constant data alone.
			compressible := strings.HasPrefix(plain, "constant") && report.RawBytes/report.Chunks >= 1024 && !strings.Contains(spec, "level=0")
			if report.Direct != (opts == nil) || compressible && report.Unfiltered > 0 {
				t.Errorf("%s: %+v", name, report)
			}
			for _, stage := range stages {
				seen[stage.ID] = seen[stage.ID] || report.Unfiltered == 0
			}
		}
	}
	return seen
}

func TestBothWaysWithTheCFilters(t *testing.T) {
	testenv.Peer(t)
	Library(t)
	samples := []sample{
		{"smooth", 4, 70001, 70001, false}, // several of every codec's blocks, and a short one
		{"smooth", 8, 13, 13, true},
		{"constant", 4, 3, 1, false},
		{"constant", 2, 4099, 2051, true},
	}
	for _, n := range []int{1, 15, 16, 17, 4096} {
		samples = append(samples, sample{"random", 1, n, n, false})
	}
	var cases []pairing
	for _, spec := range everySpec() {
		for _, s := range samples {
			cases = append(cases, pair(t, spec, s))
		}
		for _, s := range []sample{{"constant", 4, 1001, 1001, false}, {"random", 2, 301, 200, true}} {
			cases = append(cases, pair(t, "fletcher32|"+spec, s), pair(t, spec+"|fletcher32", s))
		}
		for _, size := range []int{1, 2, 3, 8, 16, 17, 35, 255, 256, 300} {
			cases = append(cases, pair(t, spec, sample{"smooth", size, 203, 139, size%2 == 0}))
		}
	}
	// Every element size, with the filters whose format depends on it.
	for size := 1; size <= 300 && !testing.Short(); size++ {
		for _, spec := range []string{"shuffle|lz4", "bitshuffle", "blosc", "blosc,shuffle=bit"} {
			cases = append(cases, pair(t, spec, sample{"smooth", size, 141, 136, false}))
		}
	}
	_, theirs := writeBoth(t, cases)
	seesEveryFilter(t, checkFile(t, theirs))
}

func seesEveryFilter(t *testing.T, seen map[h5filter.ID]bool) {
	t.Helper()
	for _, id := range []h5filter.ID{1, 2, 3, 307, 32000, 32001, 32004, 32008, 32015} {
		if !seen[id] {
			t.Errorf("no dataset was filtered by %d", id)
		}
	}
}
