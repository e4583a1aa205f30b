//go:build linux

package faulttest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// smallScenario makes few enough writes that each can fail in turn. It stores new
// chunks and open ones again, with filters and without.
var smallScenario = scenario{
	tables: []table{
		{number: 0, spec: "shuffle|zstd", width: 8, chunk: []int{100, 4}, appends: true, varyingBits: 0xfff},
		{number: 1, spec: "none", width: 1, chunk: []int{100, 1}, appends: true, varyingBits: 0xfff},
	},
	steps: []step{
		{appendRows, 0, 0, 150}, {appendRows, 1, 0, 150}, {action: flushFile},
		{appendRows, 0, 150, 20}, {action: flushAppender, table: 0},
		{appendRows, 0, 170, 100}, {appendRows, 1, 150, 100}, {action: flushFile},
	},
	faultAt: 5,
}

// The guard cannot foresee every failure, such as EIO. Then a call must say so, and
// a flushed row must never read wrong. If just one write fails, the file is sound. If
// all later ones do, a flush is left half done, as by a kill.
func TestEachWriteFails(t *testing.T) {
	Library(t)
	preload := filepath.Join(t.TempDir(), "failing_pwrite.so")
	testenv.Run(t, exec.Command(testenv.Tool(t, "cc"), "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
		"-o", preload, "testdata/failing_pwrite.c", "-ldl"))

	for name, failures := range map[string]int{"once": 1, "from then on": 1 << 30} {
		t.Run(name, func(t *testing.T) {
			harmed, n := 0, 1
			for ; ; n++ {
				o := order{Small: true, Path: filepath.Join(t.TempDir(), "run.h5")}
				marker := o.Path + ".failed"
				a := runToEnd(t, o, "LD_PRELOAD="+preload, fmt.Sprint("FAIL_FROM=", n), fmt.Sprint("FAIL_COUNT=", failures), "FAIL_MARKER="+marker)
				if _, err := os.Stat(marker); err != nil {
					break // there were fewer writes than that
				}
				if !strings.Contains(strings.Join(a.failures, ""), "input/output error") {
					t.Errorf("write %d failed, and the child said %v", n, a.failures)
				}
				if !a.ready {
					continue
				}
				_, err := checkFile(o, a)
				if errors.Is(err, errWrongData) || err != nil && failures == 1 {
					t.Errorf("write %d failed: %v\n%v", n, err, a.failures)
				} else if err != nil {
					harmed++
				}
			}
			if n < len(smallScenario.steps) {
				t.Errorf("only %d writes were seen", n-1)
			}
			t.Logf("each of %d writes failed, and %d files were harmed", n-1, harmed)
		})
	}
}
