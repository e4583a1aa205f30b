package all_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestMain(m *testing.M) {
	// With this value libhdf5 loads no plugin, so only the Go filters can answer.
	preload := "::"
	if testenv.Role() == "with plugins" {
		preload = ""
	}
	if err := os.Setenv("HDF5_PLUGIN_PRELOAD", preload); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// paths has the options for the two ways of moving data.
var paths = map[string][]h5io.Option{"direct": nil, "library": {h5io.ViaLibrary()}}

func open(t *testing.T, path, name string) *h5io.Dataset {
	t.Helper()
	h5test.Library(t)
	file, err := h5io.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	ds, err := h5io.OpenDataset(file, name)
	if err != nil {
		t.Fatal(err)
	}
	return ds
}

func TestCorpus(t *testing.T) { checkTable(t, testenv.Corpus(t)) }

func TestSamples(t *testing.T) { checkTable(t, testenv.Samples(t)) }

// A row is one dataset of EXPECTED.tsv.
type row struct {
	file, dataset string
	filters       []string // their ids
	digest        string
}

func (r row) uses(id int) bool { return slices.Contains(r.filters, strconv.Itoa(id)) }

// checkTable reads each dataset that a directory of public files lists, on both paths.
func checkTable(t *testing.T, dir string) {
	table, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	h5test.OK(t, err)
	lines := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if len(lines) == 0 {
		t.Fatal("EXPECTED.tsv has no rows")
	}
	for _, line := range lines {
		cells := strings.Split(line, "\t")
		r := row{file: cells[0], dataset: cells[1], filters: strings.Split(cells[2], ","), digest: cells[4]}
		for path, opts := range paths {
			t.Run(r.file+r.dataset+"/"+path, func(t *testing.T) { checkRow(t, dir, r, opts) })
		}
	}
}

func checkRow(t *testing.T, dir string, r row, opts []h5io.Option) {
	version := h5test.Library(t).VersionString()
	if r.uses(registry.Szip) && h5test.Call("H5Zfilter_avail", registry.Szip) <= 0 {
		t.Skip("this libhdf5 was built without szip")
	}
	if r.dataset == "/minbits_full" && version == "1.14.6" {
		t.Skip("this libhdf5's own scale-offset filter fails on it, in h5dump too")
	}

	ds := open(t, filepath.Join(dir, r.file), r.dataset)
	var report h5io.Report
	data, err := h5io.ReadBytes(t.Context(), ds, append([]h5io.Option{h5io.WithReport(&report)}, opts...)...)
	h5test.OK(t, err)
	if got := fmt.Sprintf("%x", sha256.Sum256(data)); got != r.digest {
		t.Errorf("digest %s, want %s", got, r.digest)
	}
	inGo := !r.uses(registry.Szip) && !r.uses(registry.ScaleOffset)
	if want := opts == nil && inGo; report.Direct != want {
		t.Errorf("Direct is %v: %s", report.Direct, report.Reason)
	}
}

func TestLaterZFPCodecIsRefused(t *testing.T) {
	ds := open(t, filepath.Join(testenv.Samples(t), "LLNL-H5Z-ZFP", "test_zfp_110xxx.h5"), "compressed")
	for _, opts := range paths {
		_, err := h5io.ReadBytes(t.Context(), ds, opts...)
		h5test.Fails(t, err, h5filter.ErrUnsupported, "zfp", "version 7")
	}
}
