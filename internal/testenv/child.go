package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const childVariable = "H5FILTER_TEST_CHILD"

// Role returns the role that Child gave this process, or "" in the parent.
func Role() string { return os.Getenv(childVariable) }

// Child returns a command that runs the current top-level test again, in a
// process of its own and in the given role, with extra environment variables.
func Child(t testing.TB, role string, env ...string) *exec.Cmd {
	name, _, _ := strings.Cut(t.Name(), "/")
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+regexp.QuoteMeta(name)+"$", "-test.v", "-test.timeout=5m")
	cmd.Env = append(append(os.Environ(), childVariable+"="+role), env...)
	return cmd
}

// Isolated reports whether the test is in a process of its own. If not, it runs
// the test in one, and the caller should return.
func Isolated(t *testing.T, env ...string) bool {
	t.Helper()
	if Role() != "" {
		return true
	}
	if out := Run(t, Child(t, "isolated", env...)); strings.Contains(out, "--- SKIP") {
		t.Skip(out)
	}
	return false
}

// Preload builds one of the C files in this package's testdata as a library
// for LD_PRELOAD, and returns its path.
func Preload(t testing.TB, name string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		Missing(t, "Linux, to preload "+name)
	}
	library := filepath.Join(t.TempDir(), name+".so")
	source := filepath.Join(Root(), "internal", "testenv", "testdata", name+".c")
	Run(t, exec.Command(Tool(t, "cc"), "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", library, source, "-ldl"))
	return library
}

// Skewalloc returns the library that, preloaded, makes libhdf5's blocks differ
// from malloc's, and aborts when the two are mixed up.
func Skewalloc(t testing.TB) string {
	t.Helper()
	return Preload(t, "skewalloc")
}
