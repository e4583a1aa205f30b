package repack

import (
	"cmp"
	"errors"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// A creator makes the copy of one dataset, without its data if it can.
type creator struct {
	*repacker
	*task
	s        *csrc.Scope
	datatype csrc.ID
}

// create makes a task's dataset with the wanted storage. If that is nil, or if the
// pipeline refuses the dataset, it gets the storage of the original.
func (r *repacker) create(s *csrc.Scope, t *task, l link, wanted *Storage) {
	c := creator{repacker: r, task: t, s: s}
	c.datatype = r.outputType(s, s.TypeOf(t.src.ID()))
	if t.src.Elsewhere {
		c.leaveToLibrary(l)
		return
	}

	created := wanted != nil && c.createChanged(*wanted)
	switch {
	case created:
	case t.src.Type.Variable:
		c.createVariable()
	case t.rounder != nil:
		s.Fail(c.try(c.originalList()))
	case !c.createSame():
		c.leaveToLibrary(l)
		return
	}
	r.out.add(s, 0, int64(linkBytes+len(l.Name)), func() { s.LinkObject(l.to, l.Child, t.id) })
	if s.Err() == nil {
		c.prepareWriting(created)
	}
}

// originalList returns a copy of the original's creation list.
func (c creator) originalList() csrc.ID {
	d := c.task.src
	list := c.s.ListOf(d.ID())
	if d.File.SharesMessages {
		return c.s.ListLike(list, c.s.CopyType(c.datatype))
	}
	c.s.DropTimes(list)
	return list
}

// try creates the dataset, without a name as yet. It returns a refusal, and fails
// the Scope only if the disk does.
func (c creator) try(list csrc.ID) error {
	s, d := c.s, c.task.src
	c.allocates = 0
	if s.AllocatesAhead(list) {
		c.allocates = int64(d.StoredBytes)
	}
	space := s.SpaceLike(s.SpaceOf(d.ID()))
	if s.Err() != nil {
		return nil
	}
	err := s.Despite(func() {
		c.out.add(s, c.allocates, objectBytes, func() { c.id = s.CreateUnlinked(c.out.id, c.datatype, space, list, d.File.Access) })
	})
	filterErr := s.TakeFilterError() // without err, that of an optional filter on fill values
	if csrc.IsSystemFailure(err) {
		s.Fail(err)
	}
	if err != nil {
		return cmp.Or(filterErr, err)
	}
	// hdf.Describe would ask for the name, and libhdf5 would search the whole file for one.
	stored := s.ListOf(c.id)
	c.dst = &hdf.Dataset{Type: d.Type, Storage: s.Storage(stored), Filters: s.Filters(stored), AllocatesAhead: s.AllocatesAhead(stored)}
	return nil
}

// createChanged reports whether the dataset takes the wanted storage.
func (c creator) createChanged(wanted Storage) bool {
	s := c.s
	list := c.originalList()
	s.RemoveFilters(list)
	s.SetChunk(list, wanted.Chunk)
	s.SetIncremental(list)
	if s.Err() == nil {
		s.Fail(h5filter.Apply(source.Handle(list), wanted.Stages...))
	}
	refusal := c.try(list)
	if badParameters(refusal) {
		s.Fail(refusal)
	}
	if refusal != nil {
		c.outcome.Kept = refusal
		return false
	}
	c.outcome.Stages, c.outcome.Chunk = wanted.Stages, wanted.Chunk
	return true
}

// badParameters reports whether a filter of this module refuses its parameters, as
// it would for any dataset. An author's filter has no set way to say so.
func badParameters(refusal error) bool {
	id, _ := source.FilterOf(refusal)
	filter := registry.Lookup(id)
	aboutDataset := errors.Is(refusal, codec.ErrUnsupported) || errors.Is(refusal, codec.ErrTooLarge)
	return filter != nil && filter.Source == nil && !aboutDataset
}

// createSame reports whether it made a dataset in which the original's stored
// chunks are valid. A filter may be missing or read-only, or set other parameters now.
func (c creator) createSame() bool {
	s, d := c.s, c.task.src
	if _, err := d.ChunkBytes(); err != nil {
		return false // the limit on chunks is ours, and not libhdf5's
	}
	if len(d.Filters) > 0 && d.AllocatesAhead {
		return false // chunks of fill values would be in the way
	}
	if c.try(c.originalList()) != nil || s.Err() != nil {
		return false
	}
	return slices.EqualFunc(c.dst.Filters, d.Filters, func(a, b csrc.Filter) bool {
		return a.ID == b.ID && b.Omitted == 0 && slices.Equal(a.Params, b.Params)
	})
}

// leaveToLibrary has libhdf5 copy a dataset with its data, in one call.
func (c creator) leaveToLibrary(l link) {
	s, d := c.s, c.task.src
	metadata := objectBytes + int64(d.StoredChunks())*entryBytes
	c.out.add(s, int64(d.StoredBytes), metadata, func() { s.CopyStorage(l.to, l.from, l.Child, c.datatype) })
	c.id = s.OpenLocal(l.to, l.Name, d.File.Access)
	c.dst = nil
}

// createVariable keeps as much of the pipeline as can be written here. Such chunks
// hold addresses in the file, so they cannot be copied as they are.
func (c creator) createVariable() {
	s, d := c.s, c.task.src
	var writable []csrc.Filter
	for _, f := range d.Filters {
		if !ReadOnly(f) {
			f.Optional = true // some libraries take no other kind on such a type
			writable = append(writable, f)
		}
	}
	if len(writable) == len(d.Filters) && c.try(c.originalList()) == nil {
		return
	}
	var refusal error
	for _, filters := range [][]csrc.Filter{writable, nil} {
		list := c.originalList()
		s.RemoveFilters(list)
		for _, f := range filters {
			s.AddFilter(list, f)
		}
		refusal = c.try(list)
		if refusal == nil {
			break
		}
	}
	s.Fail(refusal)
	if s.Err() == nil {
		c.outcome.Stages, refusal = h5filter.Stages(source.Handle(c.id))
		s.Fail(refusal)
	}
}

// ReadOnly reports whether a filter can only decode.
func ReadOnly(f csrc.Filter) bool {
	filter := pipeline.Codec(f.ID)
	return filter != nil && filter.Encode == nil
}

// prepareWriting chooses how the new dataset gets its data.
func (c creator) prepareWriting(changed bool) {
	t := c.task
	t.outcome.Rewritten = changed || t.rounder != nil
	if t.rounder != nil {
		t.outcome.KeepBits = &t.rounder.bits
	}
	loses := t.rounder != nil || changed && Lossy(t.dst.Filters)
	t.outcome.Exact = !loses
	if t.dst.Chunk == nil || t.src.Empty() {
		return
	}
	var err error
	t.tile = t.dst.Chunk
	t.tileBytes, err = t.dst.ChunkBytes()
	c.s.Fail(err)
	if t.dst.AllocatesAhead || t.dst.RawEdges {
		return
	}
	t.pipe, _ = pipeline.New(t.dst.Filters, t.tileBytes)
	t.direct = t.pipe != nil || len(t.dst.Filters) == 0
}

// Lossy reports whether any of the filters is known to keep only an approximation.
// Scale-offset is lossless on integers, and only if it may choose the number of bits.
func Lossy(filters []csrc.Filter) bool {
	const integers = 2
	return pipeline.Lossy(filters) || slices.ContainsFunc(filters, func(f csrc.Filter) bool {
		lossless := len(f.Params) >= 2 && f.Params[0] == integers && f.Params[1] == 0
		return f.ID == registry.ScaleOffset && !lossless
	})
}
