//go:build linux

package pluginbuild

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// oddName would break C, or a shell, that took it for code.
const oddName = `é"');$(x)\%s??/`

// filterPackage returns the source of a package that registers one filter.
func filterPackage(id int, name string) string {
	return fmt.Sprintf(`package mine

import "github.com/h5filter/h5go/h5filter"

func invert(c *h5filter.Chunk) ([]byte, error) {
	for i := range c.Data {
		c.Data[i] ^= 0xff
	}
	return c.Data, nil
}

func init() {
	println("an init function may print")
	h5filter.MustRegister(h5filter.Filter{ID: %d, Name: %q, Encode: invert, Decode: invert})
}
`, id, name)
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		h5test.OK(t, os.MkdirAll(filepath.Dir(path), 0o777))
		h5test.OK(t, os.WriteFile(path, []byte(text), 0o666))
	}
}

// enterModule makes a user's module, outside the checkout, the current
// directory. Its go.mod requires only what package h5filter needs.
func enterModule(t *testing.T, files map[string]string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mon modèle")
	sums, err := os.ReadFile(filepath.Join(testenv.Root(), "go.sum"))
	h5test.OK(t, err)
	writeFiles(t, dir, map[string]string{
		"go.mod": fmt.Sprintf("module example.com/user\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", ourModule, testenv.Root()),
		"go.sum": string(sums),

		"internal/mine/mine.go": filterPackage(40200, oddName),
		"main.go":               "package main\nfunc main() {}\n",
	})
	writeFiles(t, dir, files)
	t.Chdir(dir)
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOWORK", "off")
	t.Setenv("GOFLAGS", "")
	testenv.Run(t, exec.Command("go", "list", "-mod=mod", "-deps", "./internal/mine"))
}

// snapshot returns a hash of everything below dir, by path.
func snapshot(t *testing.T, dir string) map[string][32]byte {
	t.Helper()
	hashes := map[string][32]byte{}
	h5test.OK(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		hashes[path] = sha256.Sum256(content)
		return err
	}))
	return hashes
}

// keeps returns a check that dir is still as it is now.
func keeps(t *testing.T, dir string) func() {
	before := snapshot(t, dir)
	return func() {
		t.Helper()
		if after := snapshot(t, dir); !maps.Equal(before, after) {
			t.Errorf("%s has changed: it holds %q", dir, slices.Sorted(maps.Keys(after)))
		}
	}
}

// storedName writes and reads a chunk with h5py, and returns the filter's name in the file.
func storedName(t *testing.T, dir string, id uint16) string {
	t.Helper()
	const script = `import h5py, sys
data = bytes(1000)
with h5py.File(sys.argv[1], "w") as f:
    f.create_dataset("x", data=list(data), dtype="u1", compression=int(sys.argv[2]))
with h5py.File(sys.argv[1]) as f:
    assert f["x"][:].tobytes() == data != f["x"].id.read_direct_chunk((0,))[1]
    print("<", f["x"].id.get_create_plist().get_filter(0)[3].decode(), ">", sep="")`
	cmd := testenv.Peer(t, "-X", "utf8", "-c", script, filepath.Join(t.TempDir(), "x.h5"), fmt.Sprint(id))
	cmd.Env = append(cmd.Env, "HDF5_PLUGIN_PATH="+dir)
	_, name, _ := strings.Cut(testenv.Run(t, cmd), "<")
	return strings.TrimSuffix(name, ">\n")
}

func TestBuildsInAUsersModule(t *testing.T) {
	enterModule(t, nil)
	t.Setenv("GOFLAGS", "-mod=mod")
	defer keeps(t, ".")()
	dir := filepath.Join(t.TempDir(), "new", "plugins à moi")

	ours, err := Build(t.Context(), dir, nil, nil, "32004", " ZSTD")
	h5test.OK(t, err)
	stubs, err := filepath.Glob(filepath.Join(dir, "lib*"))
	h5test.OK(t, err)
	h5test.Equal(t, ours, []Plugin{{32004, "lz4", stubs[0]}, {32015, "zstd", stubs[len(stubs)-1]}})
	if len(stubs) != 2 {
		t.Errorf("two filters were chosen, and the stubs are %q", stubs)
	}

	mine, err := Build(t.Context(), dir, []string{"./..."}, nil)
	h5test.OK(t, err)
	h5test.Equal(t, mine, []Plugin{{40200, oddName, filepath.Join(dir, "libh5filter-40200.so")}})
	h5test.Equal(t, []string{storedName(t, dir, 40200), storedName(t, dir, 32015)}, []string{oddName, "zstd"})
}

func TestBuildsInAVendoredModule(t *testing.T) {
	enterModule(t, map[string]string{
		"internal/mine/extra.go": "//go:build extra\n\n" + strings.ReplaceAll(filterPackage(40201, "extra"), "invert", "flip"),
	})
	testenv.Run(t, exec.Command("go", "mod", "vendor"))
	t.Setenv("GOFLAGS", "-tags=extra")
	defer keeps(t, ".")()
	dir := t.TempDir()

	_, err := Build(t.Context(), dir, nil, nil)
	h5test.Fails(t, err, nil, "go mod vendor")
	_, err = Build(t.Context(), dir, []string{"./internal/mine"}, nil)
	h5test.OK(t, err)
	h5test.Equal(t, []string{storedName(t, dir, 40201)}, []string{"extra"})
}

// cancelAt cancels a build when it logs a step.
type cancelAt struct {
	step   string
	cancel func()
}

func (c cancelAt) Write(line []byte) (int, error) {
	if strings.Contains(string(line), c.step) {
		c.cancel()
	}
	return len(line), nil
}

func TestFailureChangesNothing(t *testing.T) {
	enterModule(t, map[string]string{
		"broken/broken.go": "package broken\nvar x int = missingName\n",
		"empty/empty.go":   "package empty\n",
		"panics/panics.go": "package panics\nfunc init() { panic(\"not today\") }\n",
	})
	dir, temporary := t.TempDir(), t.TempDir()
	writeFiles(t, dir, map[string]string{stubName(40200): "an earlier build"})
	t.Setenv("GOTMPDIR", temporary)
	defer keeps(t, dir)()
	defer keeps(t, temporary)()

	for pattern, word := range map[string]string{
		"./broken": "missingName", "./empty": "register no filter", "./panics": "not today",
		".": "outside package main", "./absent": "absent", "-x": "-x",
	} {
		_, err := Build(t.Context(), filepath.Join(dir, "new"), []string{pattern}, nil)
		h5test.Fails(t, err, nil, word)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Build(ctx, dir, []string{"./internal/mine"}, cancelAt{"stub", cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled build returned %v", err)
	}
	_, err := Build(t.Context(), filepath.Join(dir, stubName(40200)), nil, nil)
	h5test.Fails(t, err, nil, "not a directory")
	t.Setenv("GOARCH", "riscv64")
	_, err = Build(t.Context(), dir, nil, nil)
	h5test.Fails(t, err, nil, "cross-compiled")
}

func TestOutsideOurUsersModules(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-mod=mod")
	for _, files := range []map[string]string{nil, {"go.mod": "module example.com/other\n"}} {
		writeFiles(t, ".", files)
		unchanged := keeps(t, ".")
		_, err := Build(t.Context(), "plugins", nil, nil)
		h5test.Fails(t, err, nil, moduleAdvice)
		unchanged()
	}
}

func TestTheAdviceWorks(t *testing.T) {
	// The module cache serves as the proxy. "go get" needs the source of our
	// dependencies and the go.mod of every module in the graph, which is more
	// than a build leaves in the cache.
	testenv.Run(t, exec.Command("go", "-C", testenv.Root(), "mod", "download"))
	testenv.Run(t, exec.Command("go", "-C", testenv.Root(), "mod", "graph"))
	cache := strings.TrimSpace(testenv.Run(t, exec.Command("go", "env", "GOMODCACHE")))
	t.Chdir(t.TempDir())
	t.Setenv("GOPROXY", "file://"+filepath.Join(cache, "cache", "download"))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOWORK", "off")
	t.Setenv("GOFLAGS", "")
	for _, line := range strings.Split(moduleAdvice, "\n")[1:] {
		words := strings.Fields(line)
		for i := range words {
			words[i] = strings.Replace(words[i], "PATH/TO/CHECKOUT", testenv.Root(), 1)
		}
		testenv.Run(t, exec.Command(words[0], words[1:]...))
	}
	// This gets as far as the list of filters, and spares the stubs.
	_, err := Build(t.Context(), "plugins", nil, nil, "40404")
	h5test.Fails(t, err, nil, `no filter "40404"`, `32015 "zstd"`)
}

func TestInstall(t *testing.T) {
	const old, shared, fresh = "h5filter-0000000000000000-core.so", "h5filter-1111111111111111-core.so", "h5filter-2222222222222222-core.so"
	work, dir := t.TempDir(), t.TempDir()
	writeFiles(t, work, map[string]string{fresh: "", stubName(1): fresh, stubName(3): fresh})
	writeFiles(t, dir, map[string]string{
		old: "", shared: "", stubName(1): old, stubName(2): shared, "h5filter-my-core.so": "", stubName(3) + "/file": "",
	})
	unchanged := keeps(t, dir)
	h5test.Fails(t, install(work, []string{fresh, stubName(1), stubName(3)}, dir), nil, "is a directory")
	h5test.Fails(t, install(work, []string{fresh, "absent"}, filepath.Join(dir, "a", "b")), fs.ErrNotExist)
	unchanged()

	h5test.OK(t, os.RemoveAll(filepath.Join(dir, stubName(3))))
	h5test.OK(t, install(work, []string{fresh, stubName(1)}, dir))
	left, err := fs.Glob(os.DirFS(dir), "*")
	h5test.OK(t, err)
	h5test.Equal(t, left, []string{shared, fresh, "h5filter-my-core.so", stubName(1), stubName(2)})
}

func TestCCompilesWithoutWarnings(t *testing.T) {
	b := &builder{work: t.TempDir()}
	h5test.OK(t, b.findModule(t.Context()))
	b.env.CC += " -Wall -Wextra -Werror"
	h5test.OK(t, b.unpackSources())
	h5test.OK(t, b.compile(t.Context(), "probe.c", "probe"))
	writeFiles(t, b.work, map[string]string{"core.so": ""})
	_, err := b.buildStubs(t.Context(), b.path("core.so"), []filter{{65535, 1, oddName}})
	h5test.OK(t, err)

	h5test.OK(t, os.CopyFS(b.path("c/csrc"), os.DirFS(b.csrc.Dir)))
	for _, name := range []string{"plugin.c", "plugin_signals.c"} {
		h5test.OK(t, b.compile(t.Context(), "csrc/"+name, "object.o", "-c"))
	}
}
