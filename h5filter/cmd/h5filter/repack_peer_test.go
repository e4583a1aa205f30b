package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// compare has h5py compare each original with the copy that follows it.
func compare(t *testing.T, pairs ...string) *exec.Cmd {
	return testenv.OlderPeer(t, append([]string{"testdata/compare.py"}, pairs...)...)
}

func sameHeader(t *testing.T, original, copied string) {
	t.Helper()
	header := func(path string) []string {
		cmd := exec.Command(testenv.Conda(t, "peer-1.14", "bin/ncdump"), "-h", "-n", "file", path)
		return strings.Split(testenv.Run(t, cmd), "\n")
	}
	Equal(t, header(copied), header(original))
}

// readWithPyTables compares every leaf of each original with that of the copy after it.
const readWithPyTables = `
import sys, warnings, numpy, tables
warnings.simplefilter("ignore")
for old, new in zip(sys.argv[1::2], sys.argv[2::2]):
    with tables.open_file(old) as a, tables.open_file(new) as b:
        assert [repr(type(n)) + n._v_pathname for n in a] == [repr(type(n)) + n._v_pathname for n in b], new
        for leaf in b.walk_nodes("/", "Leaf"):
            got, original = leaf.read(), a.get_node(leaf._v_pathname)
            if original.filters.complib != "lzo":
                numpy.testing.assert_equal(got, original.read())
        if "/table" in b:
            assert len(b.root.table.read_where("n < 10")) == 10
`

func TestRepackKeepsEverything(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs Python on many files")
	}
	Library(t)
	dir := t.TempDir()
	testenv.Run(t, testenv.OlderPeer(t, "testdata/zoo.py", dir))
	netcdf, pytables := filepath.Join(dir, "netcdf.nc"), filepath.Join(dir, "pytables.h5")
	var pairs []string
	for _, args := range [][]string{{"shuffle|zstd"}, {"none", "--chunk", "13x17"}, {"lz4", "--only", "small"}, {"nbit|deflate", "--skip", "holes"}} {
		for _, name := range []string{"oldest.h5", "latest.h5", "shared.h5"} {
			in := filepath.Join(dir, name)
			out, _ := repacked(t, in, args...)
			pairs = append(pairs, in, out)
		}
	}
	netcdfCopy, _ := repacked(t, netcdf, "shuffle|deflate", "--chunk", "2x50x50")
	pytablesCopy, _ := repacked(t, pytables, "blosc2")
	pairs = append(pairs, netcdf, netcdfCopy, pytables, pytablesCopy)
	for line := range strings.Lines(testenv.Run(t, compare(t, pairs...))) {
		contains(t, line, "unreadable:", "/unknown")
	}
	sameHeader(t, netcdf, netcdfCopy)
	testenv.Run(t, testenv.OlderPeer(t, "-c", readWithPyTables, pytables, pytablesCopy))

	// netCDF sees the rounding, and both of the values that mean "no data" as they were.
	rounded, _ := repacked(t, netcdf, "deflate", "--keep-bits", "field=4")
	testenv.Run(t, testenv.OlderPeer(t, "-c", `
import sys, netCDF4
old, new = (netCDF4.Dataset(path)["field"] for path in sys.argv[1:])
assert new.quantization() == (4, "BitRound"), new.quantization()
assert (old[:].mask == new[:].mask).all() and 0 < abs(new[:] / old[:] - 1).max() <= 2**-5`, netcdf, rounded))
	if text, err := compare(t, netcdf, rounded).CombinedOutput(); err == nil {
		t.Errorf("the comparison does not notice rounding: %s", text)
	}
}

func TestRepackPublicFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs Python on many files")
	}
	Library(t)
	for name, dir := range map[string]func(testing.TB) string{"corpus": testenv.Corpus, "samples": testenv.Samples} {
		t.Run(name, func(t *testing.T) { repackPublicFiles(t, dir(t)) })
	}
}

func repackPublicFiles(t *testing.T, dir string) {
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	OK(t, err)
	var pairs, ofPyTables []string
	copies := map[string]string{}
	for _, in := range paths {
		if strings.HasPrefix(filepath.Ext(in), ".b2") { // a bare Blosc2 frame
			continue
		}
		if filepath.Base(in) == "test_zfp_110xxx.h5" { // of a codec version that does not exist
			call(t, exitUnable, "repack", in, filepath.Join(t.TempDir(), "out"), "lz4")
			continue
		}
		copies[in], _ = repacked(t, in, "shuffle|deflate,level=1")
		pairs = append(pairs, in, copies[in])
		if strings.Contains(in, "PyTables") || strings.Contains(in, "pyBAR") {
			ofPyTables = append(ofPyTables, in, copies[in])
		}
		if filepath.Ext(in) == ".nc" || strings.Contains(in, "netcdf") {
			sameHeader(t, in, copies[in])
		}
	}
	if len(pairs) == 0 {
		t.Fatal("there is no file")
	}
	testenv.Run(t, compare(t, pairs...))
	testenv.Run(t, testenv.OlderPeer(t, append([]string{"-c", readWithPyTables}, ofPyTables...)...))

	// h5py lacks some of the originals' filters, so the recorded digests speak for those.
	table, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	OK(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cell := strings.Split(row, "\t")
		path := copies[filepath.Join(dir, cell[0])]
		if path == "" || len(cell[4]) != 2*sha256.Size {
			continue
		}
		if got, ok := digest(t, path, cell[1]); ok && got != cell[4] {
			t.Errorf("%s%s has the digest %s, want %s", cell[0], cell[1], got, cell[4])
		}
	}
}

// digest returns false for a dataset that has kept a filter which this libhdf5 lacks.
func digest(t *testing.T, path, name string) (string, bool) {
	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, name)
	OK(t, err)
	data, err := h5io.ReadBytes(t.Context(), ds)
	if errors.Is(err, h5filter.ErrUnknownFilter) {
		return "", false
	}
	OK(t, err)
	return fmt.Sprintf("%x", sha256.Sum256(data)), true
}
