package blosc2

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestMain(m *testing.M) {
	// With this value libhdf5 loads no plugin, so only the Go filter can answer.
	if err := os.Setenv("HDF5_PLUGIN_PRELOAD", "::"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// paths has the options for the two ways of moving data.
var paths = []h5io.Option{h5io.Workers(2), h5io.ViaLibrary()}

// A dataset is one case for a peer.
type dataset struct {
	spec         string
	kind         codectest.Kind
	element      string // as datatype takes it
	shape, chunk []int
}

// datatype returns one of libhdf5's numbers, such as "STD_U16LE", or else a
// "record", "opaque" or "array" type whose size follows.
func datatype(t *testing.T, name string) h5test.ID {
	const opaque, compound = 5, 6
	var class string
	var size int
	if _, err := fmt.Sscanf(name, "%s %d", &class, &size); err != nil {
		return h5test.Global("H5T_" + name + "_g")
	}
	switch class {
	case "opaque":
		return h5test.New(t, "H5Tcreate", opaque, size)
	case "array":
		return h5test.New(t, "H5Tarray_create2", h5test.Global("H5T_STD_U16LE_g"), 1, []int{size / 2})
	}
	record := h5test.New(t, "H5Tcreate", compound, size)
	h5test.Must(t, "H5Tinsert", record, "id", 0, h5test.Global("H5T_STD_U32LE_g"))
	h5test.Must(t, "H5Tinsert", record, "bytes", 4, h5test.New(t, "H5Tarray_create2", h5test.Global("H5T_STD_U8LE_g"), 1, []int{size - 4}))
	return record
}

// writeOurs writes each case into the groups "plain" and "filtered" of a new
// file, on alternating paths.
func writeOurs(t *testing.T, cases []dataset) string {
	file, path := h5test.File(t, false)
	plain := h5test.New(t, "H5Gcreate2", file, "plain", 0, 0, 0)
	filtered := h5test.New(t, "H5Gcreate2", file, "filtered", 0, 0, 0)
	for i, c := range cases {
		name := fmt.Sprintf("%d %v", i, c)
		spec := h5test.Spec{Type: datatype(t, c.element), Shape: c.shape}
		size := h5test.Call("H5Tget_size", spec.Type)
		for _, side := range c.shape {
			size *= side
		}
		data := codectest.Sample(c.kind, size)
		ds := spec.Create(t, plain, name)
		h5test.OK(t, h5test.Write(ds, data))
		h5test.Must(t, "H5Dclose", ds)

		stages, err := h5filter.Parse(c.spec)
		h5test.OK(t, err)
		spec.Chunk, spec.Stages = c.chunk, stages
		ds = spec.Create(t, filtered, name)
		h5test.OK(t, h5io.Write(t.Context(), ds, data, h5io.Raw(), paths[i%2]))
		h5test.Must(t, "H5Dclose", ds)
	}
	h5test.Must(t, "H5Gclose", plain)
	h5test.Must(t, "H5Gclose", filtered)
	h5test.Must(t, "H5Fclose", file)
	return path
}

func read(t *testing.T, file *h5io.File, name string, opts ...h5io.Option) []byte {
	t.Helper()
	ds, err := h5io.OpenDataset(file, name)
	h5test.OK(t, err)
	defer ds.Close()
	var report h5io.Report
	data, err := h5io.ReadBytes(t.Context(), ds, append(opts, h5io.WithReport(&report))...)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if strings.Contains(name, "filtered/") && (report.Chunks == 0 || report.Unfiltered > 0) {
		t.Errorf("%s did not go through the filter: %+v", name, report)
	}
	return data
}

// checkFile reads each case on both paths, and compares it with its plain twin.
func checkFile(t *testing.T, path string, cases []dataset) {
	file, err := h5io.Open(path)
	h5test.OK(t, err)
	defer file.Close()
	for i, c := range cases {
		name := fmt.Sprintf("%d %v", i, c)
		want := read(t, file, "plain/"+name)
		for way, option := range paths {
			if !bytes.Equal(read(t, file, "filtered/"+name, option), want) {
				t.Errorf("%s differs on path %d", name, way)
			}
		}
	}
}

// bothWays has a peer read the cases as we write them, and reads them as the peer
// writes them. It returns what the peer printed.
func bothWays(t *testing.T, peer string, cases []dataset) string {
	theirs := filepath.Join(t.TempDir(), "theirs.h5")
	testenv.OlderPeer(t)
	ours := writeOurs(t, cases)
	checkFile(t, ours, cases)
	cmd := testenv.OlderPeer(t, "testdata/peer.py", peer, ours, theirs)
	cmd.Env = append(cmd.Env, "HDF5_PLUGIN_PRELOAD=::")
	printed := testenv.Run(t, cmd)
	checkFile(t, theirs, cases)
	return printed
}

// everySpec returns the filter with each of its options.
func everySpec() []string {
	specs := []string{
		"blosc2,level=0", "blosc2,level=1", "blosc2,level=9", "blosc2,codec=zstd,level=7",
		"32026,0,0,0,0,5,3,1", "32026,0,4096,0,0,5,3,0", // delta
	}
	for _, codec := range codecNames {
		for _, shuffle := range []string{"none", "byte", "bit"} {
			specs = append(specs, fmt.Sprintf("blosc2,codec=%s,shuffle=%s,block=5000", codec, shuffle))
		}
	}
	return specs
}

// commonCases returns the cases that both peers can take.
func commonCases() []dataset {
	var cases []dataset
	for _, spec := range everySpec() {
		cases = append(cases,
			dataset{spec, codectest.Field, "STD_U32LE", []int{7001}, []int{5003}},
			dataset{spec, codectest.Counts, "STD_U16LE", []int{70, 131}, []int{67, 101}},
			dataset{spec, codectest.Ticks, "STD_I64LE", []int{4, 30, 41}, []int{3, 23, 37}},
			dataset{spec, codectest.Random, "STD_U8LE", []int{7, 2001}, []int{5, 2001}},
			dataset{spec, codectest.Zeros, "IEEE_F32LE", []int{50, 50}, []int{41, 43}},
			dataset{spec, codectest.Runs, "record 35", []int{700}, []int{301}},
		)
	}
	for _, spec := range []string{"blosc2", "blosc2,codec=zstd,level=1,shuffle=bit"} {
		cases = append(cases,
			dataset{spec, codectest.Counts, "STD_U16LE", []int{701, 601}, []int{701, 601}},
			dataset{spec, codectest.Field, "IEEE_F32LE", []int{300_001}, []int{300_001}},
			dataset{spec, codectest.Ticks, "STD_U64BE", []int{30, 30}, []int{13, 17}},
			dataset{spec, codectest.Random, "STD_U8LE", []int{3}, []int{1}},
			dataset{spec, codectest.Random, "STD_U32LE", []int{2, 2}, []int{1, 1}},
			dataset{spec, codectest.Zeros, "record 12", []int{100}, []int{64}},
			dataset{spec, codectest.Text, "record 255", []int{100}, []int{64}},
			dataset{spec, codectest.Text, "STD_U16LE", slices.Repeat([]int{3}, 8), slices.Repeat([]int{3}, 8)},
		)
	}
	return cases
}

func TestBothWaysWithHDF5Plugin(t *testing.T) {
	cases := commonCases()
	for _, spec := range []string{"blosc2", "blosc2,codec=blosclz,shuffle=bit,block=4096", "32026,0,4096,0,0,5,3,5"} {
		for _, size := range []int{3, 6, 16, 17, 24, 255, 256, 300} {
			element := fmt.Sprint("opaque ", size)
			cases = append(cases,
				dataset{spec, codectest.Text, element, []int{403}, []int{339}},
				dataset{spec, codectest.Text, element, []int{21, 20}, []int{19, 17}},
			)
		}
		cases = append(cases,
			dataset{spec, codectest.Counts, "array 6", []int{40, 50}, []int{33, 47}},
			dataset{spec, codectest.Counts, "STD_U16LE", slices.Repeat([]int{3}, 9), slices.Repeat([]int{3}, 9)},
			dataset{"fletcher32|" + spec, codectest.Field, "STD_U32LE", []int{40, 50}, []int{33, 47}},
			dataset{"shuffle|" + spec + "|fletcher32", codectest.Field, "STD_U32LE", []int{40, 50}, []int{33, 47}},
		)
	}
	bothWays(t, "hdf5plugin", cases)
}

func TestBothWaysWithPyTables(t *testing.T) {
	cases := commonCases()
	direct := 0
	for _, c := range cases {
		if strings.HasPrefix(c.element, "record") || len(c.shape) > 1 && strings.HasSuffix(c.element, "LE") {
			direct++
		}
	}
	printed := bothWays(t, "pytables", cases)
	if want := fmt.Sprintf("sliced %d directly", direct); !strings.Contains(printed, want) {
		t.Errorf("the peer printed %q, want %q", printed, want)
	}
}

func TestCorpus(t *testing.T) {
	dir := testenv.Corpus(t)
	h5test.Library(t)
	table, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	h5test.OK(t, err)
	rows := 0
	for row := range strings.Lines(string(table)) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		path, name, ids, digest := cells[0], cells[1], cells[2], cells[4]
		if !strings.Contains(ids, fmt.Sprint(uint16(ID))) {
			continue
		}
		rows++
		file, err := h5io.Open(filepath.Join(dir, path))
		h5test.OK(t, err)
		for _, option := range paths {
			if got := fmt.Sprintf("%x", sha256.Sum256(read(t, file, name, option))); got != digest {
				t.Errorf("%s has the digest %s, want %s", path, got, digest)
			}
		}
		h5test.OK(t, file.Close())
	}
	if rows == 0 {
		t.Error("the corpus has no Blosc2 dataset")
	}
}
