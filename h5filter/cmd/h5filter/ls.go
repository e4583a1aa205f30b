package main

import (
	"context"
	"fmt"
	"math"
)

var lsCommand = &command{
	name: "ls", operands: "FILE", minArgs: 1, maxArgs: 1, flags: jsonFlag, run: ls,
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
}

func ls(ctx context.Context, r *request) exitCode {
	path := r.args[0]
	f, err := openFile(path)
	if err != nil {
		r.complain("%s: %v", path, err)
		return codeOf(err)
	}
	defer f.Close()
	code, listings, entries := exitOK, []listing{}, f.entries(ctx)
	for i, e := range entries {
		if ctx.Err() != nil {
			break
		}
		r.progress("ls", float64(i)/float64(len(entries)))
		d, err := f.open(e)
		if err != nil {
			r.complain("%s: %s: %s", path, e.path, cause(err))
			code = worse(code, codeOf(err))
			continue
		}
		listings = append(listings, list(e.path, d))
		d.close()
	}
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case r.json:
		r.printJSON(map[string]any{"datasets": listings})
	default:
		rows := [][]string{{"DATASET", "SHAPE", "CHUNK", "RATIO", "DECODER", "FILTERS", "TYPE"}}
		for _, l := range listings {
			rows = append(rows, l.row())
		}
		r.print(table(rows))
	}
	return code
}

func list(name string, d *dataset) listing {
	l := listing{Name: name, Type: d.Type.String(), Layout: d.layout, Chunk: d.Chunk, Filters: spec(d.stages), StoredBytes: d.storedBytes}
	if !d.null {
		l.Shape = d.Shape
	}
	// Variable-length values lie outside the dataset's own storage.
	if d.storedBytes > 0 && !d.Type.Variable {
		written := elements(d.Shape)
		if d.Chunk != nil {
			written = min(written, float64(d.storedChunks)*elements(d.Chunk))
		}
		l.Ratio = finite(written * float64(d.Type.Size) / float64(d.storedBytes))
	}
	switch {
	case d.Elsewhere:
		l.Decoder = decoderUnknown
	case d.missing != nil:
		l.Decoder = decoderMissing
	case len(d.Filters) > 0 && d.inGo():
		l.Decoder = decoderGo
	default:
		l.Decoder = decoderLibrary
	}
	return l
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
	if l.Chunk != nil {
		chunk = dims(l.Chunk)
	}
	if l.Ratio != nil {
		ratio = fmt.Sprintf("%.2f", *l.Ratio)
	}
	return []string{l.Name, shape, chunk, ratio, l.Decoder, l.Filters, l.Type}
}
