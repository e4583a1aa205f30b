// Package testenv finds the outside tools and files that tests need. A test
// whose tool is missing skips, and fails when CI=true.
package testenv

import (
	"fmt"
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
	skip(t, what)
}

// NotAllowed skips the test, also when CI=true, for want of a right that cannot be installed.
func NotAllowed(t testing.TB, what string) {
	t.Helper()
	skip(t, "the right of "+what)
}

// skip skips the test. It also adds a line to the file that H5FILTER_SKIPPED
// names, from which make test prints its summary.
func skip(t testing.TB, what string) {
	t.Helper()
	if path := os.Getenv("H5FILTER_SKIPPED"); path != "" {
		log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		fmt.Fprintf(log, "%s: %s\n", t.Name(), what)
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
	Linux(t, "to run "+name)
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
	Linux(t, "to use the conda environment "+env)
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

// CorpusDir returns the directory that H5FILTER_CORPUS names, if it is set. The
// corpus of public HDF5 files is not part of the project.
func CorpusDir() (dir string, ok bool) {
	dir = os.Getenv("H5FILTER_CORPUS")
	return dir, dir != ""
}

// Corpus returns the directory of the corpus. Without H5FILTER_CORPUS it skips
// the test, also when CI=true.
func Corpus(t testing.TB) string { return publicFiles(t, "H5FILTER_CORPUS") }

// Samples is like Corpus, for the public files in H5FILTER_SAMPLES, which use the
// rarer filters.
func Samples(t testing.TB) string { return publicFiles(t, "H5FILTER_SAMPLES") }

func publicFiles(t testing.TB, variable string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if dir == "" {
		skip(t, "the optional public files that "+variable+" names")
	}
	if _, err := os.Stat(filepath.Join(dir, "EXPECTED.tsv")); err != nil {
		t.Fatalf("%s names no set of public files: %v", variable, err)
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

// OlderPeer is like Peer, on HDF5 1.14, where the C filters that fail on 2.2 work.
// It has PyTables and netCDF4 too.
func OlderPeer(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Conda(t, "peer-1.14", "bin/python"), args...)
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
