//go:build install

// Package installtest uses the module from outside, in each way that a user may
// get it. It needs no network: dependencies come from the module cache.
package installtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/testenv"
)

const (
	module  = "github.com/h5filter/h5go"
	command = module + "/h5filter/cmd/h5filter"
	version = "v0.1.0"
)

func output(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, testenv.Environ(env...)
	return testenv.Run(t, cmd)
}

// repository commits and tags a copy of the working tree.
func repository(t *testing.T) string {
	dir := t.TempDir()
	git := func(args ...string) {
		output(t, testenv.Root(), []string{"GIT_DIR=" + dir, "GIT_WORK_TREE=."}, testenv.Tool(t, "git"),
			append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	output(t, dir, nil, "git", "init", "--bare")
	git("add", "-A")
	git("commit", "-m", "Release")
	git("tag", version)
	return dir
}

// A user has a module with the quickstart in it, and an empty module cache.
type user struct {
	t               *testing.T
	dir, bin, cache string
	env             []string
}

func newUser(t *testing.T, cache, proxies string, env ...string) *user {
	u := &user{t: t, dir: filepath.Join(t.TempDir(), "my project é"), bin: t.TempDir(), cache: cache}
	u.env = append(env, "GOMODCACHE="+cache, "GOBIN="+u.bin, "GOPROXY="+proxies, "GOSUMDB=off", "GOFLAGS=-modcacherw -trimpath -buildvcs=false")
	if err := os.CopyFS(u.dir, os.DirFS(filepath.Join(testenv.Root(), "examples", "quickstart"))); err != nil {
		t.Fatal(err)
	}
	u.goTool("mod", "init", "example.com/user")
	return u
}

func (u *user) goTool(args ...string) string {
	u.t.Helper()
	return output(u.t, u.dir, u.env, "go", args...)
}

// works runs the quickstart, and installs and runs the command.
func (u *user) works(install string) {
	u.t.Helper()
	if out := u.goTool("run", "."); !strings.Contains(out, "equal values") {
		u.t.Errorf("the quickstart printed %s", out)
	}
	u.goTool("install", install)
	fixture := filepath.Join(testenv.Root(), "h5filter", "all", "testdata", "c-1.h5")
	if out := output(u.t, u.dir, nil, filepath.Join(u.bin, "h5filter"), "ls", fixture); !strings.Contains(out, "zstd,level=3") {
		u.t.Errorf("the command printed %s", out)
	}
}

func asProxy(cache string) string { return "file://" + filepath.Join(cache, "cache", "download") }

func TestInstall(t *testing.T) {
	output(t, testenv.Root(), nil, "go", "mod", "download")
	dependencies := asProxy(strings.TrimSpace(output(t, ".", nil, "go", "env", "GOMODCACHE")))
	fromGit := t.TempDir()

	t.Run("git", func(t *testing.T) {
		u := newUser(t, fromGit, dependencies, "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://"+repository(t)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
		u.goTool("get", module+"/h5filter/h5io@"+version, module+"/h5filter/zstd@"+version)
		u.works(command + "@" + version)
	})

	// The go command has just made the module's zip.
	t.Run("zip", func(t *testing.T) {
		u := newUser(t, t.TempDir(), asProxy(fromGit)+","+dependencies)
		u.goTool("get", module+"/h5filter/h5io@"+version, module+"/h5filter/zstd@"+version)
		u.works(command + "@" + version)
	})

	t.Run("checkout, vendored", func(t *testing.T) {
		u := newUser(t, t.TempDir(), dependencies)
		u.goTool("mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+testenv.Root(), "-tool="+command)
		u.goTool("mod", "tidy", "-e")
		u.goTool("mod", "vendor")
		u.env = append(u.env, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
		u.works(command)

		build := exec.Command("go", "build", ".")
		build.Dir, build.Env = u.dir, testenv.Environ(append(u.env, "CGO_ENABLED=0")...)
		if out, err := build.CombinedOutput(); err == nil || !strings.Contains(string(out), "h5filter needs cgo") {
			t.Errorf("without cgo: %v\n%s", err, out)
		}
	})
}
