package all_test

import (
	"crypto/sha256"
	"errors"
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

func TestCorpus(t *testing.T) {
	dir := testenv.Corpus(t)
	table, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if len(rows) == 0 {
		t.Fatal("EXPECTED.tsv has no rows")
	}
	for _, row := range rows {
		cell := strings.Split(row, "\t")
		for path, opts := range paths {
			t.Run(cell[0]+cell[1]+"/"+path, func(t *testing.T) {
				version := h5test.Library(t).VersionString()
				if cell[2] == "4" && h5test.Call("H5Zfilter_avail", 4) <= 0 {
					t.Skip("this libhdf5 was built without szip")
				}
				if cell[1] == "/minbits_full" && version == "1.14.6" {
					t.Skip("this libhdf5's own scale-offset filter fails on it, in h5dump too")
				}
				checkRow(t, open(t, filepath.Join(dir, cell[0]), cell[1]), strings.Split(cell[2], ","), cell[4], opts)
			})
		}
	}
}

func checkRow(t *testing.T, ds *h5io.Dataset, ids []string, digest string, opts []h5io.Option) {
	has := func(any ...string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(any, id) })
	}
	var report h5io.Report
	data, err := h5io.ReadBytes(t.Context(), ds, append([]h5io.Option{h5io.WithReport(&report)}, opts...)...)
	if has("32026", "32013", "305") { // Blosc2, ZFP, LZO
		e, ok := errors.AsType[*h5filter.Error](err)
		if !ok || !errors.Is(err, h5filter.ErrUnknownFilter) || !has(strconv.Itoa(int(e.Filter))) {
			t.Fatalf("got %v, want ErrUnknownFilter for one of %v", err, ids)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(data)); got != digest {
		t.Errorf("digest %s, want %s", got, digest)
	}
	if want := opts == nil && !has("4", "6"); report.Direct != want { // szip, scale-offset
		t.Errorf("Direct is %v: %s", report.Direct, report.Reason)
	}
}
