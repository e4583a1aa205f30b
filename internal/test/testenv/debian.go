package testenv

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// VBZPlugin returns the path of Nanopore's C plugin, which conda-forge lacks.
func VBZPlugin(t testing.TB) string {
	t.Helper()
	NativeLinux(t, "to load Debian's C plugin for VBZ")
	paths, _ := filepath.Glob("/usr/lib/*/libvbz_hdf_plugin.so.0")
	if len(paths) == 0 {
		Missing(t, "the C plugin for VBZ (Debian's libvbz-hdf-plugin0)")
	}
	return paths[0]
}

// PyTablesWithLZO returns a command that runs the system's Python. Its PyTables
// still has the LZO filter, and conda-forge's does not.
func PyTablesWithLZO(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	Linux(t, "to run Debian's PyTables")
	const python = "/usr/bin/python3"
	probe := exec.Command(python, "-c", "import tables; assert tables.which_lib_version('lzo')")
	probe.Env = Environ()
	if probe.Run() != nil {
		Missing(t, "PyTables with LZO for "+python+" (Debian's python3-tables)")
	}
	cmd := exec.Command(python, args...)
	cmd.Env = Environ()
	return cmd
}
