package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// assorted has about 2 MB in datasets of every way of being copied.
func assorted(t *testing.T) string {
	return build(t, false, func(t *testing.T, file ID) {
		for i := range 20 {
			name := fmt.Sprint("d", i)
			ramp(t, file, name+" chunked", Spec{Shape: []int{10_000}, Chunk: []int{500}, Stages: stages(t, "lz4")})
			ramp(t, file, name+" kept", Spec{Shape: []int{10_000}})
			RoundTripStrings(t, texts(t, file, name+" texts"), strings.Fields(strings.Repeat(strings.Repeat("x", 999)+" ", 20)))
		}
	})
}

// repackWithLittleRoom runs the command with room for sizes from none to plenty.
// limit prepares one run.
func repackWithLittleRoom(t *testing.T, cause string, limit func(cmd *exec.Cmd, dir string, kib int) (undo func())) {
	if testing.Short() {
		t.Skip("it runs the command many times")
	}
	in, dir := assorted(t), t.TempDir()
	out := filepath.Join(dir, "out.h5")
	random := rand.New(rand.NewPCG(1, 1))
	named, done := 0, 0
	for step := range 16 {
		cmd := child(t, []string{"repack", "--skip", "*kept", in, out, "none"})
		undo := limit(cmd, dir, 4+step*200+random.IntN(50)*4)
		text, _ := cmd.CombinedOutput()
		if cmd.ProcessState.Success() {
			done++
			call(t, exitOK, "verify", out)
			OK(t, os.Remove(out))
		} else if cmd.ProcessState.ExitCode() != int(exitUnable) || !strings.Contains(string(text), cause) {
			t.Errorf("the command ends with %v: %s", cmd.ProcessState, text)
		} else if strings.Contains(string(text), out+": /d") {
			named++
		}
		isEmpty(t, dir)
		undo()
	}
	if named < 8 || done == 0 {
		t.Errorf("%d runs named a dataset, and %d succeeded", named, done)
	}
}

func TestRepackUnderTheFileSizeLimit(t *testing.T) {
	repackWithLittleRoom(t, "file too large", func(cmd *exec.Cmd, _ string, kib int) func() {
		cmd.Args = append([]string{"bash", "-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, kib), "bash", cmd.Path}, cmd.Args[1:]...)
		cmd.Path = testenv.Tool(t, "bash")
		return func() {}
	})
}

func TestRepackOnAFullDisk(t *testing.T) {
	repackWithLittleRoom(t, "no space left", func(_ *exec.Cmd, dir string, kib int) func() {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprintf("size=%dk", kib)); err != nil {
			t.Skip("mounting is not allowed: ", err)
		}
		undo := func() { _ = syscall.Unmount(dir, 0) }
		t.Cleanup(undo)
		return undo
	})
}

func TestRepackInterrupted(t *testing.T) {
	in, dir := assorted(t), t.TempDir()
	out := filepath.Join(dir, "out.h5")
	random := rand.New(rand.NewPCG(1, 1))
	interrupted := 0
	for range 10 {
		cmd := child(t, []string{"repack", "--verify", in, out, "bzip2"})
		OK(t, cmd.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if begun, _ := os.ReadDir(dir); len(begun) > 0 {
				break
			}
		}
		time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond)
		OK(t, cmd.Process.Signal(os.Interrupt))
		if cmd.Wait() == nil {
			call(t, exitOK, "verify", out)
			OK(t, os.Remove(out))
		} else if interrupted++; cmd.ProcessState.ExitCode() != int(exitInterrupted) {
			t.Errorf("the command ends with %v", cmd.ProcessState)
		}
		isEmpty(t, dir)
	}
	if interrupted == 0 {
		t.Error("no run was interrupted")
	}
}
