package main

import (
	"context"
	"strconv"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

var filtersCommand = &command{
	name: "filters", flags: jsonFlag, run: filters,
	summary: "list the filters, their options and the libhdf5 in use",
	details: `Lists the Go filters and libhdf5's own, with the options that h5filter.Parse
takes for each, and the libhdf5 in use. H5FILTER_LIBHDF5 chooses another one.

Example:
  H5FILTER_LIBHDF5=/opt/hdf5/lib/libhdf5.so h5filter filters`,
}

type filterRow struct {
	ID      uint16 `json:"id"`
	Name    string `json:"name"`
	Decoder string `json:"decoder"`
	Options string `json:"options"`
}

type libraryRow struct {
	Path       string `json:"path"`
	Version    string `json:"version"`
	ThreadSafe bool   `json:"thread_safe"`
	MPI        bool   `json:"mpi"`
}

// libraryOptions is the usage of libhdf5's own filters, by id.
var libraryOptions = [...]string{
	registry.Deflate:     "level=0..9 (default 4)",
	registry.Shuffle:     "no options",
	registry.Fletcher32:  "no options",
	registry.Szip:        "two numbers: option mask, pixels per block",
	registry.Nbit:        "no options",
	registry.ScaleOffset: "two numbers: scale type, scale factor",
}

func filters(_ context.Context, r *request) exitCode {
	code, list := exitOK, availableFilters()
	var library *libraryRow
	if lib, err := csrc.Bind(); err != nil {
		r.complain("%v", err)
		code = exitUnable
	} else {
		library = &libraryRow{lib.Path, lib.VersionString(), lib.ThreadSafe, lib.Parallel}
	}
	if r.json {
		r.printJSON(map[string]any{"filters": list, "libhdf5": library})
		return code
	}
	rows := [][]string{{"ID", "NAME", "DECODER", "OPTIONS"}}
	for _, f := range list {
		rows = append(rows, []string{strconv.Itoa(int(f.ID)), f.Name, f.Decoder, f.Options})
	}
	r.print(table(rows))
	if library != nil {
		r.print("\n")
		r.line("%v", library)
	}
	return code
}

func availableFilters() (list []filterRow) {
	for id := uint16(registry.Deflate); id <= registry.ScaleOffset; id++ {
		row := filterRow{id, registry.Name(id, ""), decoderMissing, libraryOptions[id]}
		_ = csrc.Do(func(s *csrc.Scope) error { // the caller reports a missing library
			if s.FilterAvailable(id) {
				row.Decoder = decoderLibrary
			}
			return nil
		})
		if pipeline.Codec(id) != nil {
			row.Decoder = decoderGo
		}
		list = append(list, row)
	}
	for _, c := range registry.All() {
		list = append(list, filterRow{c.ID, c.Name, decoderGo, c.Usage})
	}
	return list
}

func (l *libraryRow) String() string {
	text := "libhdf5 " + l.Version
	if l.ThreadSafe {
		text += ", thread-safe"
	}
	if l.MPI {
		text += ", with MPI"
	}
	return text + ": " + l.Path
}
