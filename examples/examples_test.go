// Package examples holds programs that use only the public packages. This test runs them.
package examples

import (
	"crypto/sha256"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// example returns a command that runs an example with no C plugin in reach.
func example(t *testing.T, name string, args ...string) *exec.Cmd {
	h5test.Library(t)
	cmd := exec.Command("go", append([]string{"run", "./" + name}, args...)...)
	cmd.Env = append(os.Environ(), "HDF5_PLUGIN_PRELOAD=::")
	return cmd
}

func prints(t *testing.T, cmd *exec.Cmd, words ...string) {
	t.Helper()
	out := testenv.Run(t, cmd)
	for _, word := range words {
		if !strings.Contains(out, word) {
			t.Errorf("%s: no %q in %s", cmd, word, out)
		}
	}
}

func TestQuickstart(t *testing.T) {
	prints(t, example(t, "quickstart"), "wrote 8388608 bytes as", "1048576 equal values")
}

func TestStream(t *testing.T) {
	prints(t, example(t, "stream"), "[1000 256 256]", "1000 equal frames")
}

const compareInPython = `
import sys, h5py, hdf5plugin, numpy
hdf5plugin.register(force=True)
old, new = (h5py.File(path)[sys.argv[1]] for path in sys.argv[2:])
assert old.dtype == new.dtype and old.shape == new.shape and old[...].tobytes() == new[...].tobytes()
assert numpy.array_equal(old.fillvalue, new.fillvalue, equal_nan=True)
plist = new.id.get_create_plist()
masks = {new.id.get_chunk_info(i).filter_mask for i in range(new.id.get_num_chunks())}
print([plist.get_filter(i)[0] for i in range(plist.get_nfilters())], masks)
`

func TestRecompressRealFiles(t *testing.T) {
	for file, dataset := range map[string]string{
		"Ouranosinc-xclim-testdata/NRCAN_SECan_1981-2010.nc": "/tg_mean",
		"HDFGroup-hdf5_plugins/h5ex_d_zstd.h5":               "/DS1",
		"PyTables-PyTables/blosc_bigendian.h5":               "/i4",
	} {
		in, out := filepath.Join(testenv.Corpus(t), file), filepath.Join(t.TempDir(), "new é.h5")
		prints(t, example(t, "recompress", in, dataset, out, "shuffle|zstd,level=3"), dataset)
		prints(t, testenv.Peer(t, "-c", compareInPython, dataset, in, out), "[2, 32015] {0}")
	}
}

func TestRecompressLosesNothing(t *testing.T) {
	fixture, err := os.ReadFile("../h5filter/all/testdata/c-1.h5")
	h5test.OK(t, err)
	in, out := filepath.Join(t.TempDir(), "in.h5"), filepath.Join(t.TempDir(), "out.h5")
	h5test.OK(t, os.WriteFile(in, fixture, 0o666))
	h5test.OK(t, os.WriteFile(out, fixture, 0o666))
	const dataset = "zstd on smooth 611x4 by 523 big=false"
	for want, args := range map[string][]string{
		"is the input file": {in, dataset, in, "lz4"},
		"no such dataset":   {in, "absent", out, "lz4"},
		"level":             {in, dataset, out, "32015,99"},
	} {
		if text, err := example(t, "recompress", args...).CombinedOutput(); err == nil || !strings.Contains(string(text), want) {
			t.Errorf("%v: %v\n%s", args, err, text)
		}
	}
	for _, path := range []string{in, out} {
		if now, err := os.ReadFile(path); err != nil || sha256.Sum256(now) != sha256.Sum256(fixture) {
			t.Errorf("%s has changed: %v", path, err)
		}
	}
}
