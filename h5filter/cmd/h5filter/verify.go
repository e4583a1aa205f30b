package main

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/h5filter/h5go/csrc"
)

var verifyCommand = &command{
	name: "verify", operands: "FILE...", minArgs: 1, maxArgs: math.MaxInt, flags: jsonFlag, run: verify,
	summary: "decode every chunk, and name the bad ones",
	details: `Decodes every stored chunk, on all cores, and names each bad one. A dataset is
ok, bad (exit code 1), unchecked if its chunks cannot be decoded here (exit
code 3), or skipped if its data lies elsewhere. Damage that still decodes is
found only where the pipeline has a checksum, such as fletcher32.

Example:
  h5filter verify run.h5 archive/*.h5`,
}

// The statuses of a dataset.
const (
	statusOK        = "ok"
	statusBad       = "bad"
	statusUnchecked = "unchecked"
	statusSkipped   = "skipped"
)

var statusCodes = map[string]exitCode{statusBad: exitBadData, statusUnchecked: exitUnable}

type fileVerdict struct {
	File     string    `json:"file"`
	Error    string    `json:"error,omitempty"`
	Datasets []verdict `json:"datasets"`
}

// A verdict is what verify found in one dataset.
type verdict struct {
	Name      string     `json:"name"`
	Status    string     `json:"status"`
	Chunks    int        `json:"chunks"` // that decoded
	Note      string     `json:"note,omitempty"`
	BadChunks []badChunk `json:"bad_chunks,omitempty"`
}

type badChunk struct {
	Offset []int  `json:"offset"`
	Error  string `json:"error"`
}

// A meter shows the fraction of some part of the work that is done.
type meter func(fraction float64)

// part returns the meter for part i of n.
func (m meter) part(i, n int) meter {
	return func(fraction float64) { m((float64(i) + fraction) / float64(n)) }
}

func verify(ctx context.Context, r *request) exitCode {
	if _, err := csrc.Bind(); err != nil {
		r.complain("%v", err)
		return exitUnable
	}
	show := meter(func(fraction float64) { r.progress("verify", fraction) })
	code, files := exitOK, []fileVerdict{}
	for i, path := range r.args {
		result := verifyFile(ctx, r, path, show.part(i, len(r.args)))
		if ctx.Err() != nil {
			return exitInterrupted
		}
		if result.Error != "" {
			r.complain("%s: %s", path, result.Error)
			code = exitBadData
		} else if !r.json {
			r.line("%s: %s", path, result.summary())
		}
		for _, v := range result.Datasets {
			code = worse(code, statusCodes[v.Status])
		}
		files = append(files, result)
	}
	if r.json {
		r.printJSON(map[string]any{"files": files})
	}
	return code
}

func verifyFile(ctx context.Context, r *request, path string, show meter) fileVerdict {
	result := fileVerdict{File: path, Datasets: []verdict{}}
	f, err := openFile(path)
	if err != nil {
		result.Error = err.Error()
		return result
	}
	defer f.Close()
	entries := f.entries(ctx)
	for i, e := range entries {
		show.part(i, len(entries))(0)
		var v verdict
		if d, err := f.open(e); err != nil {
			v = failedVerdict(err)
		} else {
			v = check(ctx, d, show.part(i, len(entries)))
			d.close()
		}
		if ctx.Err() != nil {
			break
		}
		v.Name = e.path
		if result.Datasets = append(result.Datasets, v); !r.json {
			v.print(r.console, path)
		}
	}
	return result
}

func failedVerdict(err error) verdict {
	if codeOf(err) == exitUnable {
		return verdict{Status: statusUnchecked, Note: cause(err)}
	}
	return verdict{Status: statusBad, Note: cause(err)}
}

func (v verdict) print(c *console, path string) {
	var facts []string
	for _, bad := range v.BadChunks {
		c.line("%s: %s: bad chunk %v: %s", path, v.Name, bad.Offset, bad.Error)
	}
	if len(v.BadChunks) > 0 {
		facts = append(facts, plural(len(v.BadChunks), "bad chunk"))
	}
	if v.Chunks > 0 {
		facts = append(facts, plural(v.Chunks, "good chunk"))
	}
	if v.Note != "" {
		facts = append(facts, v.Note)
	}
	c.line("%s: %s: %s: %s", path, v.Name, v.Status, strings.Join(facts, "; "))
}

func (f fileVerdict) summary() string {
	counts := map[string]int{}
	for _, v := range f.Datasets {
		counts[v.Status]++
	}
	text := plural(len(f.Datasets), "dataset")
	for _, status := range []string{statusOK, statusBad, statusUnchecked, statusSkipped} {
		if counts[status] > 0 {
			text += fmt.Sprintf(", %d %s", counts[status], status)
		}
	}
	return text
}
