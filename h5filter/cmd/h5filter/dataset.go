package main

import (
	"errors"
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
)

// The layouts, as ls names them.
const (
	compact    = "compact"
	contiguous = "contiguous"
	chunked    = "chunked"
	virtual    = "virtual"
	external   = "external"
)

var layoutNames = map[csrc.Layout]string{csrc.Compact: compact, csrc.Contiguous: contiguous, csrc.Chunked: chunked, csrc.Virtual: virtual}

// A dataset is an open dataset, and what the subcommands need to know about it.
// If it is Elsewhere, nothing may read it or ask libhdf5 for its shape.
type dataset struct {
	*hdf.Dataset
	id       csrc.ID
	fileSize int64
	layout   string
	null     bool // the dataspace has no shape
	stages   []h5filter.Stage
	missing  error // names the first filter that neither Go nor libhdf5 has

	storedBytes  uint64
	storedChunks int
}

func (d *dataset) ID() int64 { return d.id }

// openDataset follows soft links, but never leaves the file.
func (f *file) openDataset(path string) (*dataset, error) {
	d := &dataset{fileSize: f.size}
	err := csrc.Do(func(s *csrc.Scope) error {
		if d.id = s.OpenLocal(f.ID(), path); s.Kind(d.id) != csrc.Dataset {
			return errors.New("not a dataset")
		}
		d.describe(s)
		s.Keep(d.id)
		return nil
	})
	if e, _ := errors.AsType[*csrc.LibraryError](err); e.Mentions("doesn't exist") || e.Mentions("component not found") {
		err = errors.New("no such dataset")
	}
	return d, err
}

func (d *dataset) describe(s *csrc.Scope) {
	if d.layout = layoutNames[s.Layout(s.ListOf(d.id))]; d.layout == virtual {
		d.Dataset = &hdf.Dataset{Type: hdf.DescribeType(s, s.TypeOf(d.id)), Storage: csrc.Storage{Elsewhere: true}}
		d.Shape, _ = s.Extent(s.VirtualSpace(d.id))
		return
	}
	d.Dataset, d.null = hdf.Describe(s, d.id), s.NullSpace(s.SpaceOf(d.id))
	if d.Elsewhere {
		d.layout = external
		return
	}
	var err error
	d.stages, err = h5filter.Stages(d)
	s.Fail(err)
	for _, f := range d.Filters {
		if d.missing == nil && pipeline.Codec(f.ID) == nil && !s.FilterAvailable(f.ID) {
			d.missing = missingFilter(f.ID)
		}
	}
	if d.Chunk != nil && s.Err() == nil {
		if err := s.Try(func() { d.storedChunks = s.CountChunks(d.id) }); err != nil {
			s.Fail(fmt.Errorf("cannot read the chunk index: %w", err))
		}
	}
	d.storedBytes = s.StorageSize(d.id)
}

func missingFilter(id uint16) error {
	return &h5filter.Error{Filter: h5filter.ID(id), Err: fmt.Errorf("%w: it is not in Go, in this libhdf5 or on HDF5_PLUGIN_PATH", h5filter.ErrUnknownFilter)}
}

// close cannot lose anything, since the file is read-only.
func (d *dataset) close() {
	_ = d.do(func(s *csrc.Scope) { s.Close(d.id) })
}

func (d *dataset) do(fn func(*csrc.Scope)) error {
	return csrc.Do(func(s *csrc.Scope) error {
		fn(s)
		return nil
	})
}

// inGo reports whether every filter has a Go version.
func (d *dataset) inGo() bool {
	_, err := pipeline.New(d.Filters, 0)
	return err == nil || len(d.Filters) == 0
}

// elements is a float because a sparse dataset may have more than an int counts.
func elements(shape []int) float64 {
	n := 1.0
	for _, size := range shape {
		n *= float64(size)
	}
	return n
}
