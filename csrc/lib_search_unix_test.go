//go:build unix

package csrc

import (
	"runtime"
	"slices"
	"testing"
)

func TestLibraryNames(t *testing.T) {
	want := []string{"libhdf5_serial.so.103", "libhdf5.so.310", "libhdf5.so.200", "/my env/lib/libhdf5.so.320",
		"/home/linuxbrew/.linuxbrew/lib/libhdf5.so", "libhdf5_openmpi.so.103"}
	if runtime.GOOS == "darwin" {
		want = []string{"libhdf5.310.dylib", "/my env/lib/libhdf5.320.dylib", "/opt/homebrew/lib/libhdf5.dylib", "/usr/local/lib/libhdf5.dylib"}
	}
	t.Setenv("CONDA_PREFIX", "/my env")
	names := libraryNames()
	previous := -1
	for _, name := range want {
		i := slices.Index(names, name)
		if i <= previous {
			t.Errorf("%s is missing or out of order in %q", name, names)
		}
		previous = i
	}
}
