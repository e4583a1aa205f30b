package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/internal/verify"
)

var verifyCommand = &command{
	name: "verify", operands: "FILE...", minArgs: 1, maxArgs: math.MaxInt, run: runVerify,
	summary: "decode every chunk, and name the bad ones",
	details: `Decodes every stored chunk, on all cores, and names each bad one. A dataset is
ok, bad (exit code 1), unchecked if its chunks cannot be decoded here (exit
code 3), or skipped if its data lies elsewhere. Damage that still decodes is
found only where the pipeline has a checksum, such as fletcher32.

Example:
  h5filter verify run.h5 archive/*.h5`,
	flags: func(flags *flag.FlagSet, r *request) {
		jsonFlag(flags, r)
		flags.BoolVar(&r.quiet, "quiet", false, "print only the datasets that are bad or unchecked")
		flags.BoolVar(&r.quiet, "q", false, "short for --quiet")
	},
}

var statusCodes = map[verify.Status]exitCode{verify.Bad: exitBadData, verify.Unchecked: exitUnable}

type fileVerdict struct {
	File     string    `json:"file"`
	Error    string    `json:"error,omitempty"`
	Datasets []verdict `json:"datasets"`
}

// A verdict is one dataset in the output of verify.
type verdict struct {
	Name       string        `json:"name"`
	Status     verify.Status `json:"status"`
	Chunks     int           `json:"chunks"` // that decoded
	Unfiltered int           `json:"unfiltered_chunks,omitempty"`
	Note       string        `json:"note,omitempty"`
	BadChunks  []badChunk    `json:"bad_chunks,omitempty"`
}

type badChunk struct {
	Offset []int  `json:"offset"`
	Error  string `json:"error"`
}

func runVerify(ctx context.Context, r *request) exitCode {
	if _, err := csrc.Bind(); err != nil {
		r.complain("%v", err)
		return exitUnable
	}
	show := source.Meter(func(fraction float64) { r.progress("verify", fraction) })
	code := exitOK
	files := []fileVerdict{}
	for i, path := range r.args {
		result, err := verifyFile(ctx, r, path, show.Part(i, len(r.args)))
		switch {
		case ctx.Err() != nil:
			return exitInterrupted
		case err != nil:
			r.complain("%s: %v", path, err)
			result.Error = err.Error()
			code = worse(code, codeOf(err))
		case !r.json && !r.quiet:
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

func verifyFile(ctx context.Context, r *request, path string, show source.Meter) (fileVerdict, error) {
	result := fileVerdict{File: path, Datasets: []verdict{}}
	f, err := source.Open(path)
	if err != nil {
		return result, err
	}
	defer f.Close()
	err = verify.File(ctx, f, show, func(name string, found verify.Verdict) {
		v := verdictOf(name, found)
		result.Datasets = append(result.Datasets, v)
		worthSaying := !r.quiet || statusCodes[v.Status] != exitOK
		if worthSaying && !r.json {
			v.print(r.console, path)
		}
	})
	return result, err
}

func verdictOf(name string, found verify.Verdict) verdict {
	v := verdict{Name: name, Status: found.Status, Chunks: found.Good, Unfiltered: found.Unfiltered}
	var notes []string
	if found.Err != nil {
		notes = append(notes, cause(found.Err))
	}
	v.Note = strings.Join(append(notes, found.Notes...), "; ")
	for _, bad := range found.BadChunks {
		v.BadChunks = append(v.BadChunks, badChunk{Offset: bad.At, Error: cause(bad.Err)})
	}
	return v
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
	if v.Unfiltered > 0 {
		facts = append(facts, fmt.Sprintf("%d stored with a filter skipped", v.Unfiltered))
	}
	if v.Note != "" {
		facts = append(facts, v.Note)
	}
	c.line("%s: %s: %s: %s", path, v.Name, v.Status, strings.Join(facts, "; "))
}

func (f fileVerdict) summary() string {
	counts := map[verify.Status]int{}
	for _, v := range f.Datasets {
		counts[v.Status]++
	}
	text := plural(len(f.Datasets), "dataset")
	for _, status := range []verify.Status{verify.OK, verify.Bad, verify.Unchecked, verify.Skipped} {
		if counts[status] > 0 {
			text += fmt.Sprintf(", %d %s", counts[status], status)
		}
	}
	return text
}
