//go:build mpi

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

const (
	ranks     = 4
	timeLimit = 40 * time.Second
)

// A launch is one job on loopback, whose ranks are this test binary.
type launch struct {
	role    string
	args    []string
	preload string
}

// run returns the job's file, what it printed and how it ended. It fails the test
// if the job does not end by itself.
func (l launch) run(t *testing.T) (path, output string, err error) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "shared file é.h5")
	args := strings.Fields("--oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo -n 4")
	if os.Geteuid() == 0 {
		args = append(args, "--allow-run-as-root")
	}
	if l.preload != "" {
		args = append(args, "-x", "LD_PRELOAD="+l.preload)
	}
	args = append(append(append(args, os.Args[0]), l.args...), path)

	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, testenv.Tool(t, "mpirun"), args...)
	cmd.Env = testenv.Child(t, l.role).Env
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // mpirun then ends its ranks
	cmd.WaitDelay = 10 * time.Second
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		t.Fatalf("the job had not ended after %v:\n%s", timeLimit, out)
	}
	return path, string(out), err
}

// succeeds runs a job that must end well and print each of some texts on every rank.
func (l launch) succeeds(t *testing.T, texts ...string) (path, output string) {
	t.Helper()
	path, output, err := l.run(t)
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, text := range texts {
		if n := strings.Count(output, text); n != ranks {
			t.Fatalf("%d ranks said %q:\n%s", n, text, output)
		}
	}
	return path, output
}

// fails runs a job that must be aborted, with a line that matches a pattern.
func (l launch) fails(t *testing.T, pattern string) {
	t.Helper()
	_, output, err := l.run(t)
	if err == nil || err.Error() != "exit status 1" || !regexp.MustCompile(pattern).MatchString(output) {
		t.Fatalf("the job ended with %v, want status 1 and a line like %q:\n%s", err, pattern, output)
	}
}

var skewedRank = regexp.MustCompile(`skewalloc: [1-9]\d* skewed blocks`)

func TestRanksWriteOneDataset(t *testing.T) {
	skewalloc := testenv.Skewalloc(t)
	for _, c := range []struct {
		name, args     string
		values, chunks int
		says           string
	}{
		{"large chunks", "", 16 << 20, 128, "rank 3 wrote 4194304 values"},
		{"small chunks", "-chunk 4x256", 16 << 20, 16384, "read 12582912 of the others'"},
		{"3-D with shared and edge chunks", "-shape 10x50x700 -chunk 4x16x256", 350000, 36, "rank 1 wrote 105000 values"},
		{"a rank without rows", "-shape 3x5000 -chunk 2x1024", 15000, 10, "rank 0 wrote 0 values"},
	} {
		for allocator, preload := range map[string]string{"malloc": "", "skewalloc": skewalloc} {
			t.Run(c.name+"/"+allocator, func(t *testing.T) {
				l := launch{"example", strings.Fields(c.args), preload}
				path, output := l.succeeds(t, "direct: false, since the file is open through MPI")
				if !strings.Contains(output, c.says) {
					t.Errorf("no rank said %q:\n%s", c.says, output)
				}
				if n := len(skewedRank.FindAllString(output, -1)); preload != "" && n != ranks {
					t.Errorf("skewalloc was at work in %d ranks:\n%s", n, output)
				}
				checkFile(t, path, c.values, c.chunks)
			})
		}
	}
}

// checkFile reads the raw chunks in this process, without MPI.
func checkFile(t *testing.T, path string, values, chunks int) {
	t.Helper()
	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "field")
	OK(t, err)
	var report h5io.Report
	got := make([]float32, values)
	OK(t, h5io.Read(t.Context(), ds, got, h5io.WithReport(&report)))
	for i, v := range got {
		if v != float32(i) {
			t.Fatalf("value %d is %v", i, v)
		}
	}
	if !report.Direct || report.Chunks != int64(chunks) || report.Unfiltered != 0 || report.StoredBytes > report.RawBytes/4 {
		t.Errorf("want %d chunks, all filtered and far smaller for it, got %+v", chunks, report)
	}
}

func TestReadsSeeTheLatestWrite(t *testing.T) {
	launch{role: "rewrite"}.succeeds(t, "is done")
}

func TestReadsThroughAChunkCacheAreRefused(t *testing.T) {
	launch{role: "cached"}.succeeds(t, "unsupported: a chunk cache on a writable MPI file", "is done")
}

func TestOptionalStagesAreRefused(t *testing.T) {
	const refusal = "unsupported: an optional stage on an MPI file"
	t.Run("at creation", func(t *testing.T) {
		launch{role: "example", args: []string{"-filter", "zstd,optional"}}.fails(t, `create dataset "field".*`+refusal)
	})
	t.Run("in a dataset made elsewhere", func(t *testing.T) {
		launch{role: "optional"}.succeeds(t, refusal, "is done")
	})
}

func TestOneRanksFilterEndsTheJob(t *testing.T) {
	for _, c := range []struct{ role, chunk, where string }{
		{"fails in create", "2x1024", `encode dataset "field"`},
		{"fails in write", "2x1024", `encode dataset "/field"`},
		{"fails in merge", "3x1024", `decode dataset "/field"`}, // of a chunk that the write covers in part
		{"fails in read", "2x1024", `decode dataset "/field" chunk \[6 0\]`},
	} {
		t.Run(c.role, func(t *testing.T) {
			l := launch{role: c.role, args: []string{"-filter", "flaky", "-shape", "8x4000", "-chunk", c.chunk}}
			l.fails(t, fmt.Sprintf(`rank %s: h5filter: %s: filter \d+ \(flaky\): %s`, failingRank, c.where, failureText))
		})
	}
}
