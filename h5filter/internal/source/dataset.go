package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// The layouts of a dataset.
const (
	Compact    = "compact"
	Contiguous = "contiguous"
	Chunked    = "chunked"
	Virtual    = "virtual"
	External   = "external"
)

var layoutNames = map[csrc.Layout]string{
	csrc.Compact: Compact, csrc.Contiguous: Contiguous, csrc.Chunked: Chunked, csrc.Virtual: Virtual,
}

// A Dataset is an open dataset and its description. If it is Elsewhere, nothing
// may read it or ask libhdf5 for its shape: that would open other files.
type Dataset struct {
	*hdf.Dataset
	File    *File
	Address uint64
	Layout  string
	Null    bool // the dataspace has no shape
	Stages  []h5filter.Stage
	// Missing names the first filter that neither Go nor libhdf5 has.
	Missing error

	StoredBytes uint64
	Index       *hdf.Index // nil unless the dataset is chunked

	id csrc.ID
}

// OpenEntry opens an entry of Datasets.
func (f *File) OpenEntry(entry hdf.Entry) (*Dataset, error) {
	if entry.Err != nil {
		return nil, entry.Err
	}
	return f.OpenDataset(entry.Path)
}

// OpenDataset opens a dataset. It follows soft links.
func (f *File) OpenDataset(path string) (*Dataset, error) {
	d := &Dataset{File: f}
	err := Do(func(s *csrc.Scope) {
		d.id = s.OpenLocal(f.id, path, f.Access)
		if s.Kind(d.id) != csrc.Dataset {
			s.Fail(errors.New("not a dataset"))
			return
		}
		d.describe(s)
		d.Name = path
		s.Keep(d.id)
	})
	if csrc.CauseOf(err) == csrc.NotFound {
		err = ErrNoDataset
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Dataset) describe(s *csrc.Scope) {
	d.Address = s.Address(d.id)
	d.Layout = layoutNames[s.LayoutOf(d.id)]
	if d.Layout == Virtual {
		d.Dataset = &hdf.Dataset{Type: hdf.DescribeType(s, s.TypeOf(d.id)), Storage: csrc.Storage{Elsewhere: true}}
		d.Shape, d.MaxShape = s.Extent(s.VirtualSpace(d.id))
		return
	}
	d.Dataset = hdf.Describe(s, d.id)
	if slices.Equal(d.Shape, []int{0}) {
		d.Null = s.NullSpace(s.SpaceOf(d.id))
	}
	if d.Elsewhere {
		d.Layout = External
		return
	}
	d.describeFilters(s)
	if d.Chunk != nil {
		err := s.Try(func() { d.Index = hdf.NewIndex(s, d.id, d.Dataset) })
		if err != nil {
			s.Fail(fmt.Errorf("cannot read the chunk index: %w", err))
		}
	}
	d.StoredBytes = s.StorageSize(d.id)
}

func (d *Dataset) describeFilters(s *csrc.Scope) {
	for _, f := range d.Filters {
		params := registry.UserParams(f.ID, f.Params, true)
		d.Stages = append(d.Stages, h5filter.Stage{ID: h5filter.ID(f.ID), Params: params, Optional: f.Optional})
		if d.Missing == nil && pipeline.Codec(f.ID) == nil && !s.FilterAvailable(f.ID) {
			cause := fmt.Errorf("%w: it is not in Go, in this libhdf5 or on HDF5_PLUGIN_PATH", h5filter.ErrUnknownFilter)
			d.Missing = &h5filter.Error{Op: "decode", Filter: h5filter.ID(f.ID), Err: cause}
		}
	}
}

// ID returns the dataset's hid_t.
func (d *Dataset) ID() int64 { return d.id }

// Close closes the dataset. That cannot lose anything, so it returns no error.
func (d *Dataset) Close() {
	_ = Do(func(s *csrc.Scope) { s.Close(d.id) })
}

// StoredChunks returns the number of chunks that have been written.
func (d *Dataset) StoredChunks() int {
	if d.Index == nil {
		return 0
	}
	return d.Index.Len()
}

// Empty reports whether the dataset stores nothing in its file.
func (d *Dataset) Empty() bool { return d.StoredBytes == 0 && d.StoredChunks() == 0 }

// InGo reports whether the dataset has filters, and a Go version of each.
func (d *Dataset) InGo() bool {
	_, err := pipeline.New(d.Filters, 0)
	return err == nil
}

// WrittenBytes returns the size of the elements that have been written, before
// any filter. It is a float because a sparse dataset may have more than an int counts.
func (d *Dataset) WrittenBytes() float64 {
	if d.Empty() {
		return 0
	}
	written := Elements(d.Shape)
	if d.Chunk != nil {
		written = min(written, float64(d.StoredChunks())*Elements(d.Chunk))
	}
	return written * float64(d.Type.Size)
}

// WhyElsewhere says, of a dataset that is Elsewhere, why it is not read.
func (d *Dataset) WhyElsewhere() string {
	if d.Layout == Virtual {
		return "a virtual dataset, whose sources are not opened"
	}
	return "its data is in external files, which are not opened"
}

// Part returns what lies within the dataset of a box of that shape and position.
func (d *Dataset) Part(at, shape []int) grid.Box {
	count := make([]int, len(at))
	for dim := range at {
		count[dim] = min(shape[dim], d.Shape[dim]-at[dim])
	}
	return grid.Box{Start: at, Count: count}
}

// FillWith sets elements to what unwritten ones read as.
func (d *Dataset) FillWith(elements []byte) {
	if d.Fill == nil || d.NeverFills {
		clear(elements)
		return
	}
	filled := copy(elements, d.Fill)
	for filled < len(elements) {
		filled += copy(elements[filled:], elements[:filled])
	}
}

// Elements returns the number of elements in a shape, however many they are.
func Elements(shape []int) float64 {
	n := 1.0
	for _, size := range shape {
		n *= float64(size)
	}
	return n
}

// WithinLimit returns the size of an array that is held in memory as a whole.
func WithinLimit(what string, shape []int, elemSize int) (int, error) {
	size, err := grid.Bytes(shape, elemSize)
	if err != nil || size > codec.Limit() {
		return 0, codec.Unsupportedf("%s is larger than the limit of %d bytes", what, codec.Limit())
	}
	return size, nil
}

// Spec spells a pipeline as h5filter.Parse reads it.
func Spec(stages []h5filter.Stage) string {
	if len(stages) == 0 {
		return registry.NoFilters
	}
	parts := make([]string, len(stages))
	for i, stage := range stages {
		parts[i] = stage.String()
	}
	return strings.Join(parts, "|")
}
