//go:build linux

package plugin_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/h5filter/h5go/internal/pluginbuild"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// scratch holds the one build that all the tests share.
var scratch string

func TestMain(m *testing.M) {
	m.Run()
	os.RemoveAll(scratch)
}

// build moves the plugins after building them, to a path that needs quoting.
var build = sync.OnceValues(func() (dir string, err error) {
	if scratch, err = os.MkdirTemp("", "h5filter-test-"); err != nil {
		return "", err
	}
	first, dir := filepath.Join(scratch, "first"), filepath.Join(scratch, "mes plugins préférés")
	packages := []string{"../all", "../../examples/delta", "../../examples/quantise", "../../examples/encrypt", "./testdata/trial"}
	if _, err := pluginbuild.Build(context.Background(), first, packages, nil); err != nil {
		return "", err
	}
	return dir, os.Rename(first, dir)
})

func plugins(t *testing.T) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("plugins are for Linux only")
	}
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// A stage is a directory in which hosts run, and their environment.
type stage struct {
	*testing.T
	dir string
	env []string
}

func newStage(t *testing.T, env ...string) stage {
	t.Helper()
	t.Parallel()
	return stage{t, t.TempDir(), append([]string{"HDF5_PLUGIN_PATH=" + plugins(t)}, env...)}
}

// with returns the same stage with more variables, which override the others.
func (s stage) with(env ...string) stage {
	s.env = append(s.env[:len(s.env):len(s.env)], env...)
	return s
}

// command returns a host that is killed, with its children, if it hangs.
func (s stage) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), 2*time.Minute)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, testenv.Environ(s.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

func (s stage) run(program string, args ...string) string {
	s.Helper()
	return testenv.Run(s, s.command(program, args...))
}

// fail runs a host that must exit with the given status, and returns its output.
func (s stage) fail(status int, program string, args ...string) string {
	s.Helper()
	cmd := s.command(program, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		s.Fatalf("%s: %v, want status %d\n%s", cmd, err, status, out)
	}
	return string(out)
}

// play runs a scene of testdata/host.py.
func (s stage) play(env string, scene ...string) string {
	s.Helper()
	script := filepath.Join(testenv.Root(), "h5filter", "plugin", "testdata", "host.py")
	return s.run(python(s.T, env), append([]string{script}, scene...)...)
}

func (s stage) mentions(out string, words ...string) {
	s.Helper()
	for _, word := range words {
		if !strings.Contains(out, word) {
			s.Errorf("%q is not in:\n%s", word, out)
		}
	}
}

// The environments of hosts are conda's, and this one.
const system = "system"

var haveSystemH5py = sync.OnceValue(func() bool {
	return exec.Command("/usr/bin/python3", "-c", "import h5py").Run() == nil
})

func python(t *testing.T, env string) string {
	t.Helper()
	if env != system {
		return testenv.Conda(t, env, "bin/python")
	}
	if !haveSystemH5py() {
		testenv.Missing(t, "h5py for /usr/bin/python3")
	}
	return "/usr/bin/python3"
}

func tool(t *testing.T, env, name string) string {
	t.Helper()
	if env != system {
		return testenv.Conda(t, env, "bin/"+name)
	}
	return testenv.Tool(t, name)
}

func each(t *testing.T, envs []string, test func(s stage, env string)) {
	t.Parallel()
	for _, env := range envs {
		t.Run(env, func(t *testing.T) { test(newStage(t), env) })
	}
}
