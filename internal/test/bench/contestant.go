package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/h5filter/h5go/internal/test/testenv"
)

// A way is one way of writing and reading an array.
type way string

const (
	cFilters way = "C filters"
	expert   way = "expert"
	parallel way = "h5io"
	callback way = "callback"
)

// The operations, as indexes of timing.Seconds.
const (
	opWrite = iota
	opRead
)

var opNames = [...]string{opWrite: "write", opRead: "read"}

// A job asks a contestant to write a file once, read it back and remove it.
type job struct {
	Way          way
	Array        string // the file from arrays.py
	Shape, Chunk []int  // the shape may leave out the array's last rows
	Spec         string // as for h5filter.Parse
	Scratch      string // the file to write
	Reads        int    // the fastest of this many counts
	CPUTime      bool   // count the process's processor time, not the clock's
}

// A timing is the answer to a job.
type timing struct {
	Seconds [2]float64 // from open to close
	Size    int64      // of the file
	Altered string     // the CRC-32 of what was read, if that is not what was written
}

// A contestant is a process that does jobs: peer.py, or this program with -serve.
// It prints its versions, and then a timing for each job, all as JSON.
type contestant struct {
	versions string
	cmd      *exec.Cmd
	jobs     io.WriteCloser
	answers  *json.Decoder
}

func start(cmd *exec.Cmd) (*contestant, error) {
	cmd.Stderr = os.Stderr
	jobs, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &contestant{cmd: cmd, jobs: jobs, answers: json.NewDecoder(answers)}
	if err := c.answers.Decode(&c.versions); err != nil {
		c.stop()
		return nil, fmt.Errorf("starting %s: %w", cmd, err)
	}
	return c, nil
}

func (c *contestant) do(j job) (*timing, error) {
	if err := json.NewEncoder(c.jobs).Encode(j); err != nil {
		return nil, err
	}
	t := new(timing)
	return t, c.answers.Decode(t)
}

// stop ends the process. It has printed any failure itself.
func (c *contestant) stop() {
	_ = c.jobs.Close()
	_ = c.cmd.Wait()
}

// python returns a command that runs one of the benchmark's scripts in a conda environment.
func python(ctx context.Context, environment, script string, args ...string) *exec.Cmd {
	interpreter := filepath.Join(*condaDir, environment, "bin", "python")
	path := filepath.Join(testenv.Root(), "internal", "test", "bench", script)
	cmd := exec.CommandContext(ctx, interpreter, append([]string{"-B", path}, args...)...)
	cmd.Env = testenv.Environ()
	return cmd
}

// A team has a contestant for each way. Ours and the C filters share one build of libhdf5.
type team map[way]*contestant

// startTeam starts the C filters of a conda environment, and ours on its libhdf5.
func startTeam(ctx context.Context, environment string) (team, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	serve := exec.CommandContext(ctx, self, "-serve")
	serve.Env = testenv.Environ("H5FILTER_LIBHDF5=" + filepath.Join(*condaDir, environment, "lib", "libhdf5.so"))
	ours, err := start(serve)
	if err != nil {
		return nil, err
	}
	theirs, err := start(python(ctx, environment, "peer.py", "filters"))
	if err != nil {
		ours.stop()
		return nil, err
	}
	t := team{parallel: ours, callback: ours, cFilters: theirs}
	if !strings.HasSuffix(theirs.versions, ours.versions) {
		t.stop()
		return nil, fmt.Errorf("the C filters run on %s, and ours on %s", theirs.versions, ours.versions)
	}
	return t, nil
}

func (t team) stop() {
	t[parallel].stop()
	t[cFilters].stop()
}
