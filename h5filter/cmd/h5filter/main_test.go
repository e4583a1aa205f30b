package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/registry"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestMain(m *testing.M) {
	if testenv.Role() == "command" {
		main()
	}
	// With this value libhdf5 loads no plugin.
	if err := os.Setenv("HDF5_PLUGIN_PRELOAD", "::"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// call runs the command, and checks its exit code.
func call(t *testing.T, want exitCode, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if got := run(t.Context(), &console{stdout: &out, stderr: &errs}, args); got != want {
		t.Fatalf("%q exits with %d, want %d\n%s%s", args, got, want, &out, &errs)
	}
	return out.String(), errs.String()
}

func callJSON[T any](t *testing.T, want exitCode, args ...string) (value T) {
	t.Helper()
	out, _ := call(t, want, append(args, "--json")...)
	OK(t, json.Unmarshal([]byte(out), &value))
	return value
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// build returns the path of a closed file that fill has written.
func build(t *testing.T, latest bool, fill func(t *testing.T, file ID)) string {
	t.Helper()
	Library(t)
	kept := filepath.Join(t.TempDir(), "run é 1.h5")
	if !t.Run("build", func(t *testing.T) {
		file, path := File(t, latest)
		OK(t, os.Link(path, kept))
		fill(t, file)
	}) {
		t.FailNow()
	}
	return kept
}

func stages(t *testing.T, spec string) []h5filter.Stage {
	t.Helper()
	list, err := h5filter.Parse(spec)
	OK(t, err)
	return list
}

// ramp creates a dataset of slowly rising int32 values.
func ramp(t *testing.T, file ID, name string, s Spec) ID {
	t.Helper()
	s.Type = Global("H5T_NATIVE_INT32_g")
	ds, data := s.Create(t, file, name), make([]int32, int(source.Elements(s.Shape)))
	for i, noise := range Noise(len(data), 1) {
		data[i] = int32(i/7) + int32(noise%4)
	}
	OK(t, Write(ds, data))
	return ds
}

func TestUsage(t *testing.T) {
	for _, args := range [][]string{{}, {"list"}, {"ls"}, {"repack", "a", "b"}, {"repack", "a", "b", "nothing"}, {"tune", "a", "b", "zstd,level=x"},
		{"repack", "a", "b", "lz4", "--chunk", "0x1"}, {"repack", "a", "b", "lz4", "--keep-bits", "a=many"},
		{"ls", "a", "--long"}, {"verify"},
		{"tune", "a"}, {"filters", "a"}, {"plugin"}, {"plugin", "-o"}, {"help", "nothing"}} {
		if out, errs := call(t, exitUsage, args...); out != "" || errs == "" {
			t.Errorf("%q prints %q, and %q on stderr", args, out, errs)
		}
	}
	all, _ := call(t, exitOK, "--help")
	for _, cmd := range commands {
		out, _ := call(t, exitOK, cmd.name, "--help")
		contains(t, out, "usage: h5filter "+cmd.name, "Example:", "-json")
		contains(t, all, cmd.summary)
	}
	_, errs := call(t, exitBadData, "ls", "--json", "--", "--help")
	contains(t, errs, "--help: "+testenv.WhyAbsent("--help"))
}

func TestVersion(t *testing.T) {
	out, _ := call(t, exitOK, "--version")
	contains(t, out, "h5filter ", "libhdf5 "+Library(t).VersionString())
}

func TestFilesThatCannotBeOpened(t *testing.T) {
	good := build(t, false, func(t *testing.T, file ID) { ramp(t, file, "d", Spec{Shape: []int{5000}}) })
	data, err := os.ReadFile(good)
	OK(t, err)
	write := func(data []byte) string {
		path := filepath.Join(t.TempDir(), "file")
		OK(t, os.WriteFile(path, data, 0o600))
		return path
	}
	for path, why := range map[string]string{
		good + "\n": testenv.WhyAbsent(good + "\n"), t.TempDir(): "directory", fifo(t): "pipe", write(nil): "not an HDF5 file",
		write(Noise(5000, 1)): "not an HDF5 file", write(data[:len(data)/2]): "truncated",
	} {
		for _, args := range [][]string{{"ls", path}, {"verify", path}, {"tune", path, "d"}, {"repack", path, good + "2", "lz4"}} {
			if _, errs := call(t, exitBadData, args...); strings.Count(errs, "\n") != 1 || !strings.Contains(errs, why) {
				t.Errorf("%q: got %q, want one line with %q", args, errs, why)
			}
		}
		out, _ := call(t, exitBadData, "verify", path, good)
		contains(t, out, "1 dataset, 1 ok")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestLostOutputIsAFailure(t *testing.T) {
	var errs strings.Builder
	if code := run(t.Context(), &console{stdout: fullDisk{}, stderr: &errs}, []string{"--help"}); code != exitUnable {
		t.Errorf("exit code %d", code)
	}
	contains(t, errs.String(), "the disk is full")
}

func TestFilters(t *testing.T) {
	lib := Library(t)
	out, _ := call(t, exitOK, "filters")
	contains(t, out, "32015", "level=1..22", lib.VersionString(), lib.Path)
	got := callJSON[struct{ Filters []filterRow }](t, exitOK, "filters").Filters
	if len(got) != 6+len(registry.All()) {
		t.Errorf("got %v, want libhdf5's six filters and all of ours", got)
	}
	for _, f := range got {
		if id := stages(t, f.Name)[0].ID; id != h5filter.ID(f.ID) {
			t.Errorf("Parse reads %s as %d, not %d", f.Name, id, f.ID)
		}
	}
}

func TestPlugin(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a shared library")
	}
	dir := t.TempDir()
	got := callJSON[struct{ Plugins []pluginRow }](t, exitOK, "plugin", "../../lzf", "-o", dir).Plugins
	if len(got) != 1 || got[0].ID != 32000 || got[0].Name != "lzf" {
		t.Fatalf("got %v", got)
	}
	_, err := os.Stat(got[0].Path)
	OK(t, err)
	_, errs := call(t, exitUnable, "plugin", "-o", dir, "./nothing")
	contains(t, errs, "nothing")
}

func FuzzEscape(f *testing.F) {
	f.Add("é\x1b[2J\n\xff\u009b\u202e")
	f.Fuzz(func(t *testing.T, name string) {
		var out strings.Builder
		(&console{stdout: &out}).printJSON(name)
		var back string
		if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != string([]rune(name)) {
			t.Errorf("%q comes back from JSON as %q: %v", name, back, err)
		}
		for _, text := range []string{escape(name), strings.TrimSuffix(out.String(), "\n")} {
			if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) || text != string([]rune(text)) {
				t.Errorf("%q is printed as %q", name, text)
			}
		}
	})
}
