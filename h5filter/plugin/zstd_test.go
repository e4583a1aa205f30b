//go:build linux

package plugin_test

import (
	"debug/elf"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// Without a dynamic symbol, our libzstd can neither replace a host's nor be replaced by it.
func TestCoreSharesNoNameOfLibzstd(t *testing.T) {
	cores, err := filepath.Glob(filepath.Join(plugins(t), "*-core.so"))
	if err != nil || len(cores) != 1 {
		t.Fatalf("the cores are %q: %v", cores, err)
	}
	core, err := elf.Open(cores[0])
	h5test.OK(t, err)
	defer core.Close()
	symbols, err := core.DynamicSymbols()
	h5test.OK(t, err)
	for _, symbol := range symbols {
		isHook := strings.HasPrefix(symbol.Name, "ZSTD_trace_") // libzstd defines none of these
		if strings.HasPrefix(symbol.Name, "ZSTD") && !isHook {
			t.Fatalf("the core exports or imports %s", symbol.Name)
		}
	}
}

func TestZstdBesideTheHostsLibzstd(t *testing.T) {
	script := filepath.Join(testenv.Root(), "h5filter", "plugin", "testdata", "zstd_host.py")
	newStage(t).run(python(t, "peer"), script)
}
