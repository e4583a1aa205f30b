package csrc_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/testenv"
)

// checkABI builds and runs testdata/abi_check.c with an lib_abi.h from dir.
func checkABI(t *testing.T, dir string, flags []string) (string, error) {
	program := filepath.Join(t.TempDir(), "abi_check")
	args := append([]string{"-Wall", "-Wextra", "-Werror", "-I", dir, "-I", ".", "-o", program, "testdata/abi_check.c"}, flags...)
	out, err := exec.Command(testenv.Tool(t, "cc"), args...).CombinedOutput()
	if err == nil {
		cmd := exec.Command(program)
		cmd.Env = testenv.Environ()
		out, err = cmd.CombinedOutput()
	}
	return string(out), err
}

func systemFlags(t *testing.T, name string) []string {
	testenv.Linux(t, "to compile against its headers")
	out, err := exec.Command("pkg-config", "--cflags", "--libs", name).Output()
	if err != nil {
		testenv.Missing(t, "pkg-config and the headers of "+name)
	}
	return strings.Fields(string(out))
}

func TestDeclarationsMatchTheHeaders(t *testing.T) {
	for _, name := range []string{"hdf5-serial", "hdf5-openmpi", "hdf5-1.10.5", "hdf5-1.10.6", "hdf5-1.12.0", "hdf5-1.14.6", "hdf5-2.1", "hdf5-2.2.0"} {
		t.Run(name, func(t *testing.T) {
			var flags []string
			if strings.Contains(name, ".") {
				lib := testenv.Conda(t, name, "lib")
				flags = []string{"-isystem", filepath.Join(lib, "../include"), "-L", lib, "-Wl,-rpath," + lib, "-lhdf5", "-Wl,--allow-shlib-undefined"}
			} else {
				flags = systemFlags(t, name)
			}
			if out, err := checkABI(t, ".", flags); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

func TestWrongDeclarationsAreCaught(t *testing.T) {
	flags := systemFlags(t, "hdf5-serial")
	header, err := os.ReadFile("lib_abi.h")
	if err != nil {
		t.Fatal(err)
	}
	for name, edit := range map[string][2]string{
		"H5I_DATASET": {"X(H5I_DATASET, 5)", "X(H5I_DATASET, 6)"},
		"hbool_t":     {"X(hbool_t, bool)", "X(hbool_t, int)"},
		"H5Tcreate":   {"(H5T_class_t a, size_t b)", "(H5T_class_t a, int b)"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "lib_abi.h"), []byte(strings.Replace(string(header), edit[0], edit[1], 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		if out, err := checkABI(t, dir, flags); err == nil || !strings.Contains(out, name) {
			t.Errorf("a wrong %s passed: %v\n%s", name, err, out)
		}
	}
}
