// Package testenv finds the outside tools and files that tests need. A test
// whose tool is missing skips, and fails when CI=true.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Missing skips the test for want of what, or fails it when CI=true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("missing: %s", what)
	}
	t.Skipf("missing: %s", what)
}

// Root returns the module's top directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "the program "+name)
	}
	return path
}

// Conda returns the path of a file in one of the conda environments that the
// Makefile creates: "peer" has h5py and hdf5plugin, "hdf5-1.14.6" that libhdf5.
func Conda(t testing.TB, env, file string) string {
	t.Helper()
	cache := os.Getenv("H5FILTER_CACHE")
	if cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			Missing(t, "a cache directory: "+err.Error())
		}
		cache = filepath.Join(dir, "h5filter")
	}
	path := filepath.Join(cache, "conda", env, file)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the conda environment "+env+" (make setup-conda creates it)")
	}
	return path
}

// CorpusDir returns where the corpus of public HDF5 files is, if there is one:
// in $H5FILTER_CORPUS, or beside the checkout. It is not part of the project.
func CorpusDir() (dir string, ok bool) {
	dir = cmp.Or(os.Getenv("H5FILTER_CORPUS"), filepath.Join(Root(), "..", "shared", "corpus"))
	_, err := os.Stat(filepath.Join(dir, "EXPECTED.tsv"))
	return dir, err == nil
}

// Corpus returns CorpusDir, or skips the test.
func Corpus(t testing.TB) string {
	t.Helper()
	dir, ok := CorpusDir()
	if !ok {
		Missing(t, "the corpus of public files (set H5FILTER_CORPUS)")
	}
	return dir
}

// Peer returns a command that runs Python with h5py and hdf5plugin's C filters.
func Peer(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Conda(t, "peer", "bin/python"), args...)
	cmd.Env = Environ()
	return cmd
}

// Environ returns the environment for a child process, without the variables
// that choose this process's libhdf5, plugins and allocator, and with extra.
func Environ(extra ...string) []string {
	var env []string
	for _, entry := range os.Environ() {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "LD_PRELOAD", "H5FILTER_LIBHDF5", "HDF5_PLUGIN_PATH", "HDF5_PLUGIN_PRELOAD":
		default:
			env = append(env, entry)
		}
	}
	return append(env, extra...)
}

// Run runs cmd and returns all that it printed. It fails the test if cmd fails.
func Run(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}
