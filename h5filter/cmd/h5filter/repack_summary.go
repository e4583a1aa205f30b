package main

import (
	"cmp"
	"fmt"

	"github.com/h5filter/h5go/h5filter/internal/repack"
	"github.com/h5filter/h5go/h5filter/internal/source"
)

// What became of a dataset.
const (
	actionRewritten = "rewritten"
	actionCopied    = "copied"
)

// A repackSummary is the output of repack.
type repackSummary struct {
	In          string          `json:"in"`
	Out         string          `json:"out"`
	BytesBefore int64           `json:"bytes_before"`
	BytesAfter  int64           `json:"bytes_after"`
	Verified    bool            `json:"verified"`
	Datasets    []repackedRow   `json:"datasets"`
	Warnings    []repackWarning `json:"warnings"`
}

type repackedRow struct {
	Name        string `json:"name"`
	Action      string `json:"action"`
	Filters     string `json:"filters"`
	Chunk       []int  `json:"chunk"`
	BytesBefore uint64 `json:"bytes_before"`
	BytesAfter  uint64 `json:"bytes_after"`
	KeepBits    *int   `json:"keep_bits,omitempty"`
	Note        string `json:"note,omitempty"`
}

type repackWarning struct {
	Name    string `json:"name"`
	Warning string `json:"warning"`
}

// add adds a dataset. note, unless it is nil, says why it was not asked to change.
func (s *repackSummary) add(o repack.Outcome, note error) {
	row := repackedRow{
		Name: o.Name, Action: actionCopied, Filters: source.Spec(o.Stages), Chunk: o.Chunk,
		BytesBefore: o.Before, BytesAfter: o.After, KeepBits: o.KeepBits,
	}
	if o.Rewritten {
		row.Action = actionRewritten
	}
	if reason := cmp.Or(o.Kept, note); reason != nil {
		row.Note = cause(reason)
	}
	s.Datasets = append(s.Datasets, row)
}

func (s *repackSummary) print(c *console) {
	rewritten := 0
	rows := [][]string{{"DATASET", "BEFORE", "AFTER", "CHUNK", "FILTERS"}}
	for _, d := range s.Datasets {
		if d.Action == actionRewritten {
			rewritten++
		}
		rows = append(rows, d.cells())
	}
	c.print(table(rows) + "\n")
	checked := ""
	if s.Verified {
		checked = ", all read back"
	}
	c.line("%s, %d rewritten, %d copied%s", plural(len(s.Datasets), "dataset"), rewritten, len(s.Datasets)-rewritten, checked)
	percent := 100 * float64(s.BytesAfter) / float64(s.BytesBefore)
	c.line("%s: %d bytes, %.1f%% of the %d of %s", s.Out, s.BytesAfter, percent, s.BytesBefore, s.In)
}

func (d repackedRow) cells() []string {
	chunk, filters := "-", d.Filters
	if d.Chunk != nil {
		chunk = dims(d.Chunk)
	}
	if d.KeepBits != nil {
		filters += fmt.Sprintf("  (rounded to %s)", plural(*d.KeepBits, "bit"))
	}
	switch {
	case d.Action == actionCopied && d.Note != "":
		filters += "  (kept: " + d.Note + ")"
	case d.Action == actionCopied:
		filters += "  (kept)"
	case d.Note != "":
		filters += "  (" + d.Note + ")"
	}
	return []string{d.Name, fmt.Sprint(d.BytesBefore), fmt.Sprint(d.BytesAfter), chunk, filters}
}
