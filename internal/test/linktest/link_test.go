// Package linktest checks programs that link libhdf5 themselves.
package linktest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/testenv"
)

// run builds and runs the program. Another libhdf5 is on offer, and must be ignored.
func run(t *testing.T, tags string) (string, error) {
	if exec.Command("pkg-config", "--exists", "hdf5-serial").Run() != nil {
		testenv.Missing(t, "pkg-config and Debian's libhdf5-dev")
	}
	program := filepath.Join(t.TempDir(), "program")
	testenv.Run(t, exec.Command("go", "build", "-tags", tags, "-o", program, "./program"))
	cmd := exec.Command(program, program+".h5")
	cmd.Env = testenv.Environ("HDF5_PLUGIN_PRELOAD=::", "H5FILTER_LIBHDF5=libhdf5_openmpi.so")
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func TestBothSidesUseOneLibrary(t *testing.T) {
	for tags, libraries := range map[string]string{
		"linktest": "[libhdf5_serial.so]",
		"linktest,linktest_static,h5filter_static": "[]",
	} {
		t.Run(tags, func(t *testing.T) {
			if out, err := run(t, tags); err != nil || out != "[1 2 3] [4 5 6] "+libraries {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// The linker takes from the archive only what the program's own calls need.
func TestIncompleteStaticLibrary(t *testing.T) {
	if out, err := run(t, "linktest,linktest_static"); err == nil || !strings.Contains(out, "lacks H5") || !strings.Contains(out, "-tags h5filter_static") {
		t.Errorf("%v\n%s", err, out)
	}
}
