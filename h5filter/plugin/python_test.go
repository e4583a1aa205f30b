//go:build linux

package plugin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var (
	pythons   = []string{system, "peer"}
	libraries = []string{"hdf5-1.10.6", "hdf5-1.12.0", "hdf5-1.14.6", "hdf5-2.2.0"}
)

func TestPythonWritesAndReads(t *testing.T) {
	each(t, pythons, func(s stage, env string) {
		s.play(env, "write")
		for _, reader := range pythons {
			s.play(reader, "read", "all.h5")
		}
		s.with("HDF5_PLUGIN_PATH="+s.dir).play("peer", "read_with_c_filters", "all.h5")
	})
}

func TestForeignAllocator(t *testing.T) {
	s := newStage(t)
	s.mentions(s.with("LD_PRELOAD="+testenv.Skewalloc(t)).play(system, "write"), "skewalloc")
}

func TestFailuresReachPython(t *testing.T) {
	each(t, pythons, func(s stage, env string) { s.play(env, "failures") })
}

func TestForkedWorkers(t *testing.T) {
	each(t, pythons, func(s stage, env string) { s.play(env, "fork") })
}

func TestForksUntilNoRuntimeFits(t *testing.T) {
	s := newStage(t, "GLIBC_TUNABLES=glibc.rtld.nns=1:glibc.rtld.optional_static_tls=0")
	out := s.play(system, "generations")
	t.Log(out)
	s.mentions(out, "no room for another Go runtime")
	for _, early := range []string{"generation 1:", "generation 2:", "generation 3:"} {
		if strings.Contains(out, early) {
			t.Errorf("a grandchild could not load the core: %s", out)
		}
	}
}

func TestTwoLibraries(t *testing.T) {
	each(t, libraries[:3], func(s stage, env string) {
		s.play("peer", "two_libraries", testenv.Conda(s, env, "lib/libhdf5.so"))
	})
}

func TestCloseAndReopen(t *testing.T) {
	each(t, libraries, func(s stage, env string) {
		s.play("peer", "reopen", testenv.Conda(s, env, "lib/libhdf5.so"))
		s.play("peer", "read_one", "exit.h5", "delta")
	})
}

func TestHostKeepsItsSignals(t *testing.T) {
	newStage(t).play(system, "signals")
}

func TestFiltersSeeTheHostsEnvironment(t *testing.T) {
	newStage(t).play(system, "environment")
}

func TestHostKeepsItsMallocThresholds(t *testing.T) {
	newStage(t).play(system, "large_blocks")
}

func TestRelativePathToLinkedStub(t *testing.T) {
	s := newStage(t, "HDF5_PLUGIN_PATH=.")
	const stub = "libh5filter-32015.so"
	h5test.OK(t, os.Symlink(filepath.Join(plugins(t), stub), filepath.Join(s.dir, stub)))
	s.play(system, "leave_directory")
}

func TestMissingFiles(t *testing.T) {
	each(t, []string{"-core.so", "-loader.so"}, func(s stage, suffix string) {
		dir := filepath.Join(s.dir, "copy")
		h5test.OK(s, os.CopyFS(dir, os.DirFS(plugins(s.T))))
		files, err := filepath.Glob(filepath.Join(dir, "*"+suffix))
		h5test.OK(s, err)
		h5test.OK(s, os.Remove(files[0]))
		s.with("HDF5_PLUGIN_PATH="+dir).play(system, "incomplete", suffix)
	})
}
