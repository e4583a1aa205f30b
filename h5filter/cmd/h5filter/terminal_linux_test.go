package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// child returns the command as a process of its own.
func child(t *testing.T, args []string, env ...string) *exec.Cmd {
	cmd := testenv.Child(t, "command", env...)
	cmd.Args = append(cmd.Args[:1], args...)
	return cmd
}

func openTerminal(t *testing.T) (user, program *os.File) {
	user, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		testenv.Missing(t, "a pseudo-terminal: "+err.Error())
	}
	t.Cleanup(func() { _ = user.Close() })
	OK(t, unix.IoctlSetPointerInt(int(user.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetInt(int(user.Fd()), unix.TIOCGPTN)
	OK(t, err)
	program, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", n), os.O_RDWR|syscall.O_NOCTTY, 0)
	OK(t, err)
	return user, program
}

func TestCtrlCClearsTheBar(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		ramp(t, file, "d", Spec{Shape: []int{1 << 18}, Chunk: []int{1 << 14}, Stages: stages(t, "bzip2")})
	})
	user, program := openTerminal(t)
	cmd := child(t, append([]string{"verify", "--json"}, slices.Repeat([]string{path}, 3000)...))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = program, program, program
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	OK(t, cmd.Start())
	OK(t, program.Close())

	screen := bufio.NewReader(user)
	bar, err := screen.ReadString('%')
	OK(t, err)
	contains(t, bar, "\rverify")
	_, err = user.WriteString("\x03")
	OK(t, err)
	rest, _ := io.ReadAll(screen) // a terminal's end is an error
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != int(exitInterrupted) {
		t.Errorf("the command ends with %v", err)
	}
	if !strings.HasSuffix(string(rest), "\x1b[2K\rh5filter: interrupted\r\n") {
		t.Errorf("the terminal gets %q", rest)
	}
}

func TestWithoutALibrary(t *testing.T) {
	for _, args := range [][]string{{"filters"}, {"ls", "main.go"}, {"verify", "main.go"}, {"tune", "main.go", "d"}, {"repack", "main.go", "out", "lz4"}} {
		cmd := child(t, args, "H5FILTER_LIBHDF5=/nowhere/libhdf5.so")
		out, _ := cmd.CombinedOutput()
		if contains(t, string(out), "no usable libhdf5"); cmd.ProcessState.ExitCode() != int(exitUnable) {
			t.Errorf("%q ends with %v", args, cmd.ProcessState)
		}
	}
}
