package testenv

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Skewalloc builds the library that, preloaded, makes libhdf5's blocks differ
// from malloc's and aborts when the two are mixed up. It returns its path.
func Skewalloc(t testing.TB) string {
	t.Helper()
	NativeLinux(t, "to preload skewalloc")
	library := filepath.Join(t.TempDir(), "skewalloc.so")
	source := filepath.Join(Root(), "internal", "test", "testenv", "testdata", "skewalloc.c")
	Run(t, exec.Command(Tool(t, "cc"), "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", library, source, "-ldl"))
	return library
}

// ElectricFence returns the path of the library that, preloaded, aborts on a
// request for 0 bytes and faults on an access past a block.
func ElectricFence(t testing.TB) string {
	t.Helper()
	NativeLinux(t, "to preload Electric Fence")
	path := strings.TrimSpace(Run(t, exec.Command(Tool(t, "cc"), "-print-file-name=libefence.so.0")))
	if !filepath.IsAbs(path) {
		Missing(t, "Electric Fence (the package electric-fence)")
	}
	return path
}
