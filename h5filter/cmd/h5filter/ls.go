package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/h5filter/h5go/h5filter/internal/source"
)

var lsCommand = &command{
	name: "ls", operands: "FILE...", minArgs: 1, maxArgs: math.MaxInt, flags: jsonFlag, run: ls,
	summary: "list datasets, their filters and their compression ratios",
	details: `Lists each dataset's shape, chunks, compression ratio, type and filters, and
whether it can be decoded here. It reads no data: see verify for that.

Example:
  h5filter ls run.h5`,
}

// What decodes a dataset or a filter.
const (
	decoderGo      = "go"
	decoderLibrary = "libhdf5"
	decoderMissing = "missing"
	decoderUnknown = "unknown" // the data is in other files
)

// A listing is one dataset in the output of ls.
type listing struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Shape       []int    `json:"shape"`
	Layout      string   `json:"layout"`
	Chunk       []int    `json:"chunk"`
	Filters     string   `json:"filters"`
	StoredBytes uint64   `json:"stored_bytes"`
	Ratio       *float64 `json:"ratio"`
	Decoder     string   `json:"decoder"`
	// Stale marks a virtual dataset that grows with its sources, which are not opened.
	Stale bool `json:"shape_may_be_stale,omitempty"`
}

// A fileListing is one file in the output of ls.
type fileListing struct {
	File     string    `json:"file"`
	Error    string    `json:"error,omitempty"`
	Datasets []listing `json:"datasets"`
}

func ls(ctx context.Context, r *request) exitCode {
	several := len(r.args) > 1
	show := source.Meter(func(fraction float64) { r.progress("ls", fraction) })
	code := exitOK
	var files []fileListing
	for i, path := range r.args {
		file, fileCode := listFile(ctx, r, path, show.Part(i, len(r.args)))
		if ctx.Err() != nil {
			return exitInterrupted
		}
		code = worse(code, fileCode)
		files = append(files, file)
		if r.json || file.Error != "" {
			continue
		}
		if i > 0 {
			r.print("\n")
		}
		if several {
			r.line("%s:", path)
		}
		file.print(r.console)
	}
	switch {
	case r.json && several:
		r.printJSON(map[string]any{"files": files})
	case r.json && files[0].Error == "":
		r.printJSON(map[string]any{"datasets": files[0].Datasets})
	}
	return code
}

func listFile(ctx context.Context, r *request, path string, show source.Meter) (fileListing, exitCode) {
	file := fileListing{File: path, Datasets: []listing{}}
	failed := func(err error) (fileListing, exitCode) {
		if ctx.Err() == nil {
			r.complain("%s: %v", path, err)
		}
		file.Error = err.Error()
		return file, codeOf(err)
	}
	f, err := source.Open(path)
	if err != nil {
		return failed(err)
	}
	defer f.Close()
	entries, err := f.Datasets(ctx)
	if err != nil {
		return failed(err)
	}

	code := exitOK
	for i, entry := range entries {
		if ctx.Err() != nil {
			break
		}
		show(float64(i) / float64(len(entries)))
		d, err := f.OpenEntry(entry)
		if err != nil {
			r.complain("%s: %s: %s", path, entry.Path, cause(err))
			code = worse(code, codeOf(err))
			continue
		}
		file.Datasets = append(file.Datasets, listingOf(d))
		d.Close()
	}
	return file, code
}

func (f fileListing) print(c *console) {
	rows := [][]string{{"DATASET", "SHAPE", "CHUNK", "RATIO", "DECODER", "FILTERS", "TYPE"}}
	for _, l := range f.Datasets {
		rows = append(rows, l.row())
	}
	c.print(table(rows))
	if slices.ContainsFunc(f.Datasets, func(l listing) bool { return l.Stale }) {
		c.line("? the shape may be stale: it grows with the dataset's sources, which are not opened")
	}
}

func listingOf(d *source.Dataset) listing {
	l := listing{
		Name: d.Name, Type: d.Type.String(), Layout: d.Layout, Chunk: d.Chunk,
		Filters: source.Spec(d.Stages), StoredBytes: d.StoredBytes, Decoder: decoderOf(d),
		Stale: d.Layout == source.Virtual && !slices.Equal(d.Shape, d.MaxShape),
	}
	if !d.Null {
		l.Shape = d.Shape
	}
	// Variable-length values lie outside the dataset's own storage.
	if d.StoredBytes > 0 && !d.Type.Variable {
		l.Ratio = finite(d.WrittenBytes() / float64(d.StoredBytes))
	}
	return l
}

func decoderOf(d *source.Dataset) string {
	switch {
	case d.Elsewhere:
		return decoderUnknown
	case d.Missing != nil:
		return decoderMissing
	case d.InGo():
		return decoderGo
	default:
		return decoderLibrary
	}
}

// finite returns nil for what JSON cannot hold, as a damaged shape may give.
func finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}

func (l listing) row() []string {
	shape, chunk, ratio := "null", l.Layout, "-"
	if l.Shape != nil {
		shape = dims(l.Shape)
	}
	if l.Stale {
		shape += "?"
	}
	if l.Chunk != nil {
		chunk = dims(l.Chunk)
	}
	if l.Ratio != nil {
		ratio = fmt.Sprintf("%.2f", *l.Ratio)
	}
	return []string{l.Name, shape, chunk, ratio, l.Decoder, l.Filters, l.Type}
}
