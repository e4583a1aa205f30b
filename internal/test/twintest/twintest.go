// Package twintest writes the same datasets with a Go filter and with its twin in
// C, and has each read what the other wrote.
package twintest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// A Case is one dataset.
type Case struct {
	Name         string
	Type         string // one of libhdf5's names: "IEEE_F32LE"
	Shape, Chunk []int
	Data         []byte
	Stages       []h5filter.Stage
	// CStages are the stages for the C filters, where they differ. If they are
	// empty but not nil, the C filters only read.
	CStages []h5filter.Stage
}

// Files are the paths of the two files. In both, /written/NAME is a case's dataset,
// and /read/NAME has, unfiltered, the values that the C filters read from it.
type Files struct{ Ours, Theirs string }

// Paths has the options for the two ways of moving data.
var Paths = map[string][]h5io.Option{"direct": nil, "library": {h5io.ViaLibrary()}}

// WriteBoth writes the cases with the Go filters, on alternating paths, and then
// runs the C filters on HDF5 1.14: hdf5plugin's, and the plugin files given.
func WriteBoth(t *testing.T, cases []Case, plugins ...string) Files {
	t.Helper()
	dir := t.TempDir()
	list, theirs := filepath.Join(dir, "cases.json"), filepath.Join(dir, "theirs.h5")
	script := filepath.Join(testenv.Root(), "internal", "test", "twintest", "twin.py")
	files := Files{Theirs: theirs}
	testenv.OlderPeer(t)

	files.Ours = writeOurs(t, cases)
	text, err := json.Marshal(cases)
	OK(t, err)
	OK(t, os.WriteFile(list, text, 0o666))
	args := append([]string{script, list, files.Ours, files.Theirs}, plugins...)
	testenv.Run(t, testenv.OlderPeer(t, args...))
	return files
}

func writeOurs(t *testing.T, cases []Case) (path string) {
	t.Helper()
	file, path := File(t, false)
	written := New(t, "H5Gcreate2", file, "written", 0, 0, 0)
	for i, c := range cases {
		spec := Spec{Type: Global(fmt.Sprintf("H5T_%s_g", c.Type)), Shape: c.Shape, Chunk: c.Chunk, Stages: c.Stages}
		ds, err := spec.TryCreate(t, written, c.Name)
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		way := []h5io.Option{h5io.Workers(2), h5io.ViaLibrary()}[i%2]
		if err := h5io.Write(t.Context(), ds, c.Data, h5io.Raw(), way); err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		Must(t, "H5Dclose", ds)
	}
	Must(t, "H5Gclose", written)
	Must(t, "H5Fclose", file)
	return path
}

// OpenFile opens a file for the length of the test.
func OpenFile(t *testing.T, path string) *h5io.File {
	t.Helper()
	Library(t)
	file, err := h5io.Open(path)
	OK(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// Values returns what the C filters read from a dataset. It fails the test unless
// the Go filters read the same on both paths, from chunks that are all filtered.
func Values(t *testing.T, file *h5io.File, name string) []byte {
	t.Helper()
	plain, err := h5io.OpenDataset(file, "read/"+name)
	OK(t, err)
	defer plain.Close()
	want, err := h5io.ReadBytes(t.Context(), plain)
	OK(t, err)

	ds, err := h5io.OpenDataset(file, "written/"+name)
	OK(t, err)
	defer ds.Close()
	for way, opts := range Paths {
		var report h5io.Report
		got, err := h5io.ReadBytes(t.Context(), ds, append(opts, h5io.WithReport(&report))...)
		OK(t, err)
		Equal(t, got, want)
		if report.Direct != (way == "direct") || report.Chunks == 0 || report.Unfiltered > 0 {
			t.Fatalf("%s on the %s path: %+v", name, way, report)
		}
	}
	return want
}

// Stored is a dataset with one stage, as it is in the file.
type Stored struct {
	Params []uint32
	Chunks [][]byte // in C order
}

// ReadStored returns a case's parameters and chunks.
func ReadStored(t *testing.T, file *h5io.File, c Case) Stored {
	t.Helper()
	ds, err := h5io.OpenDataset(file, "written/"+c.Name)
	OK(t, err)
	defer ds.Close()

	params, count := make([]uint32, 32), uint64(32)
	Must(t, "H5Pget_filter_by_id2", New(t, "H5Dget_create_plist", ds), c.Stages[0].ID, nil, &count, params, 0, nil, nil)
	stored := Stored{Params: params[:count]}

	starts := [][]int{nil}
	for axis, side := range c.Shape {
		var longer [][]int
		for _, start := range starts {
			for at := 0; at < side; at += c.Chunk[axis] {
				longer = append(longer, append(start[:axis:axis], at))
			}
		}
		starts = longer
	}
	for _, start := range starts {
		chunk, _ := ReadChunk(t, ds, start...)
		stored.Chunks = append(stored.Chunks, chunk)
	}
	return stored
}
