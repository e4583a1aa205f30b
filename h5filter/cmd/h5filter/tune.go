package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/internal/tune"
)

var tuneCommand = &command{
	name: "tune", operands: "FILE DATASET [SPEC...]", minArgs: 2, maxArgs: math.MaxInt, flags: jsonFlag, run: runTune,
	summary: "compare pipelines on a sample of a dataset",
	details: `Tries pipelines on chunks from all over a dataset, checks each round trip, and
prints the compression ratios and the speeds on one core. It marks the best
trade-offs, and prints Go lines for the smallest, a balanced and a fast one.
Each SPEC is tried beside the usual pipelines.

Example:
  h5filter tune run.h5 /entry/frames
  h5filter tune run.h5 /entry/frames "shuffle|zstd,level=15"`,
}

// A tuning is the output of tune.
type tuning struct {
	Chunk        []int             `json:"chunk"`
	SampleChunks int               `json:"sample_chunks"`
	SampleBytes  int               `json:"sample_bytes"`
	TooSmall     bool              `json:"too_small,omitempty"`
	Pipelines    []trial           `json:"pipelines"` // by falling ratio
	Picks        map[string]string `json:"picks"`     // the Filters of each pick
}

type trial struct {
	Filters string  `json:"filters"`
	Ratio   float64 `json:"ratio"`
	Encode  float64 `json:"encode_mb_s"`
	Decode  float64 `json:"decode_mb_s"`
	Best    bool    `json:"best"`
	Current bool    `json:"current"`
	Given   bool    `json:"given,omitempty"`
	Lossy   bool    `json:"lossy,omitempty"`
	Go      string  `json:"go"`
}

func runTune(ctx context.Context, r *request) exitCode {
	path, name := r.args[0], r.args[1]
	var given [][]h5filter.Stage
	for _, spec := range r.args[2:] {
		stages, ok := r.parseSpec(spec)
		if !ok {
			return exitUsage
		}
		given = append(given, stages)
	}
	f, err := source.Open(path)
	if err != nil {
		r.complain("%s: %v", path, err)
		return codeOf(err)
	}
	defer f.Close()

	err = tuneDataset(ctx, r, f, name, given)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err != nil:
		r.complain("%s: %s: %s", path, name, cause(err))
		return codeOf(err)
	}
	return exitOK
}

func tuneDataset(ctx context.Context, r *request, f *source.File, name string, given [][]h5filter.Stage) error {
	d, err := f.OpenDataset(name)
	if err != nil {
		return err
	}
	defer d.Close()
	result, err := tune.Compare(ctx, d, given, func(fraction float64) { r.progress("tune", fraction) })
	if err != nil {
		return err
	}
	for _, failure := range result.LeftOut {
		r.complain("%s is left out: %s", failure.Spec(), cause(failure.Err))
	}
	if r.json {
		r.printJSON(tuningOf(result))
	} else {
		tuningOf(result).print(r.console, d)
	}
	return nil
}

func tuningOf(result *tune.Result) *tuning {
	t := &tuning{
		Chunk: result.Chunk, SampleChunks: result.SampleChunks, SampleBytes: result.SampleBytes,
		TooSmall: result.TooSmall, Picks: map[string]string{},
	}
	for _, p := range result.Trials {
		t.Pipelines = append(t.Pipelines, trial{
			Filters: p.Spec(), Ratio: p.Ratio, Encode: p.Encode, Decode: p.Decode,
			Best: p.Best, Current: p.Current, Given: p.Given, Lossy: p.Lossy, Go: p.Code(),
		})
	}
	picks := map[string]*tune.Trial{"smallest": result.Smallest, "balanced": result.Balanced, "fast": result.Fast}
	for name, pick := range picks {
		if pick != nil {
			t.Picks[name] = pick.Spec()
		}
	}
	return t
}

func (t *tuning) print(c *console, d *source.Dataset) {
	unit := "chunk"
	if d.Chunk != nil && !slices.Equal(d.Chunk, t.Chunk) {
		unit = "piece"
	}
	c.line("%s: %s of %s (%s), on one core", d.Name, plural(t.SampleChunks, unit), dims(t.Chunk), plural(t.SampleBytes, "byte"))
	rows := [][]string{{"", "RATIO", "ENCODE MB/s", "DECODE MB/s", "FILTERS"}}
	for _, p := range t.Pipelines {
		rows = append(rows, p.cells())
	}
	c.print("\n" + table(rows) + "\n* no other pipeline is better in all three figures\n\n")
	if t.TooSmall {
		c.line("The dataset is too small to tell which pipeline is fast.")
	}
	if len(t.Picks) == 0 {
		c.line("The data hardly compresses: store it without filters.")
	}
	for _, pick := range []string{"smallest", "balanced", "fast"} {
		i := slices.IndexFunc(t.Pipelines, func(p trial) bool { return p.Filters == t.Picks[pick] })
		if i >= 0 {
			c.line("%s // %s", t.Pipelines[i].Go, pick)
		}
	}
}

func (p trial) cells() []string {
	mark, filters := "", p.Filters
	if p.Best {
		mark = "*"
	}
	if p.Current {
		filters += "  (current)"
	}
	if p.Given {
		filters += "  (yours)"
	}
	if p.Lossy {
		filters += "  (lossy)"
	}
	return []string{mark, fmt.Sprintf("%.2f", p.Ratio), fmt.Sprintf("%11.0f", p.Encode), fmt.Sprintf("%11.0f", p.Decode), filters}
}
