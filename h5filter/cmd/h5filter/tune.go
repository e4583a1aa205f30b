package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

var tuneCommand = &command{
	name: "tune", operands: "FILE DATASET", minArgs: 2, maxArgs: 2, flags: jsonFlag, run: tune,
	summary: "compare pipelines on a sample of a dataset",
	details: `Tries pipelines on chunks from all over a dataset, checks each round trip, and
prints the compression ratios and the speeds on one core. It marks the best
trade-offs, and prints Go lines for the smallest, a balanced and a fast one.

Example:
  h5filter tune run.h5 /entry/frames`,
}

// The speeds of storage, in MB/s for each core, for which a pipeline is picked.
const (
	balancedStorage = 50
	fastStorage     = 1000
)

// worthwhile is the ratio below which a filter is not worth its time.
const worthwhile = 1.05

// A tuning is the output of tune.
type tuning struct {
	Chunk        []int             `json:"chunk"`
	SampleChunks int               `json:"sample_chunks"`
	SampleBytes  int               `json:"sample_bytes"`
	Pipelines    []trial           `json:"pipelines"` // by falling ratio
	Picks        map[string]string `json:"picks"`     // the Filters of each pick
}

func tune(ctx context.Context, r *request) exitCode {
	path, name := r.args[0], r.args[1]
	f, err := openFile(path)
	if err != nil {
		r.complain("%s: %v", path, err)
		return codeOf(err)
	}
	defer f.Close()
	fail := func(err error) exitCode {
		if ctx.Err() != nil {
			return exitInterrupted
		}
		r.complain("%s: %s: %s", path, name, cause(err))
		return codeOf(err)
	}
	d, err := f.openDataset(name)
	if err != nil {
		return fail(err)
	}
	defer d.close()
	t, err := compare(ctx, r.console, d)
	if err != nil {
		return fail(err)
	}
	if r.json {
		r.printJSON(t)
	} else {
		t.print(r.console, name, d)
	}
	return exitOK
}

// compare leaves out, with a complaint, any pipeline that fails.
func compare(ctx context.Context, c *console, d *dataset) (*tuning, error) {
	list, current := candidates(d.Type.Size), -1
	if len(d.stages) > 0 && d.inGo() {
		list, current = withCurrent(list, candidateOf(d.stages))
	}
	show := meter(func(fraction float64) { c.progress("tune", fraction) })
	s, err := takeSample(ctx, d, show.part(0, len(list)+1))
	if err != nil {
		return nil, err
	}
	t := &tuning{Chunk: s.facts.Chunk, SampleChunks: len(s.chunks), SampleBytes: s.bytes}
	for i, candidate := range list {
		show.part(i+1, len(list)+1)(0)
		result, err := s.try(ctx, candidate)
		switch result.Current = i == current; {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			c.complain("%s is left out: %s", candidate.spec(), cause(err))
		default:
			t.Pipelines = append(t.Pipelines, result)
		}
	}
	if len(t.Pipelines) == 0 {
		return nil, codec.Unsupportedf("no pipeline takes this data")
	}
	t.rank()
	return t, nil
}

func (t *tuning) rank() {
	slices.SortStableFunc(t.Pipelines, func(a, b trial) int {
		return cmp.Or(cmp.Compare(b.Ratio, a.Ratio), cmp.Compare(a.seconds(fastStorage), b.seconds(fastStorage)))
	})
	for i, p := range t.Pipelines {
		t.Pipelines[i].Best = !slices.ContainsFunc(t.Pipelines, func(other trial) bool { return other.beats(p) })
	}
	// An encoder that gives up on the data is quick, and still no choice.
	useful := slices.DeleteFunc(slices.Clone(t.Pipelines), func(p trial) bool { return p.Ratio < worthwhile })
	if t.Picks = map[string]string{}; len(useful) == 0 {
		return
	}
	quickest := func(storage float64) string {
		return slices.MinFunc(useful, func(a, b trial) int { return cmp.Compare(a.seconds(storage), b.seconds(storage)) }).Filters
	}
	t.Picks["smallest"], t.Picks["balanced"], t.Picks["fast"] = useful[0].Filters, quickest(balancedStorage), quickest(fastStorage)
}

func (t *tuning) print(c *console, name string, d *dataset) {
	unit := "chunk"
	if d.Chunk != nil && !slices.Equal(d.Chunk, t.Chunk) {
		unit = "piece"
	}
	c.line("%s: %s of %s (%s), on one core", name, plural(t.SampleChunks, unit), dims(t.Chunk), plural(t.SampleBytes, "byte"))
	rows := [][]string{{"", "RATIO", "ENCODE MB/s", "DECODE MB/s", "FILTERS"}}
	for _, p := range t.Pipelines {
		row := []string{"", fmt.Sprintf("%.2f", p.Ratio), fmt.Sprintf("%11.0f", p.Encode), fmt.Sprintf("%11.0f", p.Decode), p.Filters}
		if p.Best {
			row[0] = "*"
		}
		if p.Current {
			row[4] += "  (current)"
		}
		rows = append(rows, row)
	}
	c.print("\n" + table(rows) + "\n* no other pipeline is better in all three figures\n\n")
	if len(t.Picks) == 0 {
		c.line("The data hardly compresses: store it without filters.")
	}
	for _, pick := range []string{"smallest", "balanced", "fast"} {
		if i := slices.IndexFunc(t.Pipelines, func(p trial) bool { return p.Filters == t.Picks[pick] }); i >= 0 {
			c.line("%s // %s", t.Pipelines[i].Go, pick)
		}
	}
}
