//go:build linux

package plugin_test

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var toolSets = append([]string{system}, libraries...)

// sample is DATA of host.py.
func sample() []int32 {
	data := make([]int32, 4096)
	for i := range data {
		data[i] = int32(i / 8)
	}
	return data
}

func TestTools(t *testing.T) {
	// Each is an id, mandatory, a count and the parameters.
	filters := map[string]string{
		"bzip2": "307,0,1,9", "lzf": "32000,0,1,0", "blosc": "32001,0,7,0,0,0,0,9,1,1", "lz4": "32004,0,1,0",
		"bitshuffle": "32008,0,2,0,2", "zstd": "32015,0,1,3", "delta": "40001,0,1,0",
	}
	want, err := binary.Append(nil, binary.LittleEndian, sample())
	h5test.OK(t, err)
	each(t, toolSets, func(s stage, env string) {
		s.play(system, "write")
		var args []string
		for name, filter := range filters {
			args = append(args, "-f", name+":UD="+filter, "-l", name+":CHUNK=2048")
			s.run(tool(s.T, env, "h5dump"), "-d", name, "-b", "LE", "-o", name, "all.h5")
			got, err := os.ReadFile(filepath.Join(s.dir, name))
			h5test.OK(s, err)
			h5test.Equal(s, got, want)
		}
		s.run(tool(s.T, env, "h5repack"), append(args, "plain.h5", "repacked.h5")...)
		s.run(tool(s.T, env, "h5diff"), "plain.h5", "repacked.h5")
		s.play("peer", "read", "repacked.h5")
		s.mentions(s.play("peer", "params", "repacked.h5", "blosc"), " 4 8192 9 1 1\n")
		s.with("HDF5_PLUGIN_PATH="+s.dir).fail(1, tool(s.T, env, "h5dump"), "repacked.h5")
	})
}

func TestFailuresReachTools(t *testing.T) {
	each(t, toolSets, func(s stage, env string) {
		s.play(system, "write_faulty")
		out := s.fail(1, tool(s.T, env, "h5dump"), "--enable-error-stack", "faulty.h5")
		if env == "hdf5-1.14.6" { // it discards what a filter puts on the stack
			s.mentions(out, "filter returned failure")
			return
		}
		s.mentions(out, "100%s of the café is closed", "out of cheese", "nil pointer dereference")
	})
}

func TestStaticHostIsRefused(t *testing.T) {
	s := newStage(t)
	s.play(system, "write")
	source := filepath.Join(testenv.Root(), "h5filter", "plugin", "testdata", "static.c")
	s.run(testenv.Tool(t, "h5cc"), "-noshlib", "-o", "static", source)
	s.mentions(s.fail(3, "./static", "all.h5", "zstd"), "link the program to a shared libhdf5")
}

func TestFilesLinkNoLibrary(t *testing.T) {
	s := newStage(t)
	files, err := filepath.Glob(filepath.Join(plugins(t), "*"))
	h5test.OK(t, err)
	const stubs = 13 + 3 + 4 // of all, the three examples and trial
	if len(files) != stubs+2 {
		t.Fatalf("want %d stubs, a loader and a core: %q", stubs, files)
	}
	for _, path := range files {
		file, err := elf.Open(path)
		h5test.OK(s, err)
		defer file.Close()
		needed, err := file.ImportedLibraries()
		h5test.OK(s, err)
		symbols, err := file.DynamicSymbols()
		h5test.OK(s, err)
		isStub := strings.HasPrefix(filepath.Base(path), "lib")
		isPlugin := slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "H5PLget_plugin_info" })
		if isStub != isPlugin || strings.Contains(strings.Join(needed, " "), "hdf5") {
			t.Errorf("%s: is a plugin: %v; needs %q", path, isPlugin, needed)
		}
	}
}
