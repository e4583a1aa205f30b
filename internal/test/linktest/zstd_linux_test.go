package linktest

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestBundledLibzstdStaysPrivate(t *testing.T) {
	if exec.Command("pkg-config", "--exists", "hdf5-serial").Run() != nil {
		testenv.Missing(t, "pkg-config and Debian's libhdf5-dev")
	}
	program := filepath.Join(t.TempDir(), "program")
	// With -rdynamic the program exports every name that is not hidden.
	testenv.Run(t, exec.Command("go", "build", "-tags=linktest", "-ldflags=-extldflags=-rdynamic", "-o", program, "./zstdprogram"))

	cmd := exec.Command(program)
	cmd.Env = testenv.Environ()
	if out := testenv.Run(t, cmd); out != "libzstd.so.1\n" {
		t.Errorf("other libraries get libzstd from %s", out)
	}

	file, err := elf.Open(program)
	h5test.OK(t, err)
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	h5test.OK(t, err)
	ofLibzstd := regexp.MustCompile(`^(ZSTD|ZDICT|ZBUFF)`)
	// The hooks for tracing are never defined, and are meant to be found at run time.
	hook := regexp.MustCompile(`^ZSTD_trace_`)
	var shared []string
	for _, symbol := range symbols {
		if ofLibzstd.MatchString(symbol.Name) && !hook.MatchString(symbol.Name) {
			shared = append(shared, symbol.Name)
		}
	}
	if len(shared) > 0 {
		t.Errorf("the program exports or imports %v; run go generate ./csrc/hidezstd", shared)
	}
}
