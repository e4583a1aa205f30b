package repack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
)

// The Op of an *h5filter.Error says which side failed.
const (
	opRead  = "repack"
	OpWrite = "write the copy of"
)

// A task is one dataset on its way.
type task struct {
	src     *source.Dataset
	reader  *source.Reader
	outcome Outcome
	rounder *rounder // nil unless values are rounded

	id  csrc.ID
	dst *hdf.Dataset // nil if libhdf5 has copied the data already
	// tile is the shape in which the copy is written, and tileBytes its size.
	tile      []int
	tileBytes int
	// direct says that whole chunks are stored as they are or, with pipe, as
	// that encodes them. Otherwise libhdf5 is given the elements.
	direct bool
	pipe   *pipeline.Pipeline
	// allocates is the space that the first write takes all at once.
	allocates int64

	// users counts the jobs in flight, and one for as long as more may come.
	users   int
	skipped error // the first failure of an optional stage
}

func (t *task) readError(at []int, err error) error {
	if t.src.Chunk == nil {
		at = nil
	}
	return source.Blame(opRead, t.src.Name, at, err)
}

func (t *task) writeError(at []int, err error) error {
	return source.Blame(OpWrite, t.src.Name, at, err)
}

// copyDataset creates a dataset's copy, and sends its data on the way.
func (r *repacker) copyDataset(entry hdf.Entry, l link) error {
	d, err := r.src.OpenDataset(entry.Path)
	if err != nil {
		return err
	}
	defer d.Close()
	t := &task{src: d, users: 1}
	t.outcome = Outcome{Name: d.Name, Address: d.Address, Exact: true, Before: d.StoredBytes, Storage: Storage{Stages: d.Stages, Chunk: d.Chunk}}
	if d.Missing != nil {
		r.warn(d.Name, d.Missing)
	}
	wanted, err := r.plan(t)
	if err != nil {
		return err
	}

	copied := r.record(entry, l.path)
	err = source.Do(func(s *csrc.Scope) {
		s.Fail(t.writeError(nil, s.Despite(func() { r.create(s, t, l, wanted) })))
		r.hold(s, t.id)
		r.copyAnnotations(s, copied, t.id, d.ID())
	})
	if err != nil {
		return err
	}
	if t.rounder != nil {
		r.postpone(copied, func(s *csrc.Scope) { r.recordRounding(s, r.open(s, copied.to), t.rounder.bits) })
	}
	if t.dst != nil && source.Holds(d.Type, source.IsReference) {
		return r.postponeData(t, copied)
	}
	return r.copyData(t)
}

// plan returns the storage that a dataset is to get, or nil if it keeps its own.
func (r *repacker) plan(t *task) (*Storage, error) {
	d := t.src
	wanted, err := r.Plan(d)
	if err != nil {
		return nil, err
	}
	if wanted.Chunk == nil {
		wanted.Chunk = d.Chunk
	}
	if wanted.KeepBits != nil && !d.Elsewhere && d.Missing == nil {
		t.rounder, err = newRounder(d, *wanted.KeepBits)
		if err != nil {
			return nil, err
		}
	}
	changes := !slices.Equal(wanted.Chunk, d.Chunk) || !slices.EqualFunc(wanted.Stages, d.Stages, sameStage)
	if changes {
		t.outcome.Kept = Unchangeable(d)
	}
	if !changes || t.outcome.Kept != nil {
		return nil, nil
	}
	if wanted.Chunk == nil {
		wanted.Chunk = grid.Fit(d.Shape, source.TileBytes/d.Type.Size)
	}
	return &wanted, checkChunk(d, wanted.Chunk)
}

func sameStage(a, b h5filter.Stage) bool {
	return a.ID == b.ID && a.Optional == b.Optional && slices.Equal(a.Params, b.Params)
}

// Unchangeable returns why a dataset must keep its storage, or nil.
func Unchangeable(d *source.Dataset) error {
	switch {
	case d.Elsewhere:
		return errors.New(d.WhyElsewhere())
	case d.Missing != nil:
		return d.Missing
	case d.Type.Variable:
		return errors.New("it holds variable-length data or references")
	case len(d.Shape) == 0:
		return errors.New("a scalar cannot have chunks")
	case d.Chunk == nil && slices.Contains(d.Shape, 0):
		return errors.New("it has no elements")
	}
	return nil
}

func checkChunk(d *source.Dataset, chunk []int) error {
	if slices.Equal(chunk, d.Chunk) {
		return nil
	}
	if len(chunk) != len(d.Shape) || slices.Min(chunk) < 1 {
		return fmt.Errorf("the chunk shape %v must have %d positive sizes", chunk, len(d.Shape))
	}
	for dim, limit := range d.MaxShape {
		if limit > 0 && chunk[dim] > limit {
			return fmt.Errorf("the chunk shape %v is past the maximum shape %v", chunk, d.MaxShape)
		}
	}
	_, err := hdf.ChunkBytes(chunk, d.Type.Size)
	return err
}

// postponeData closes a dataset of references, and opens it again when their targets exist.
func (r *repacker) postponeData(t *task, copied *object) error {
	name := t.src.Name
	r.postponed = append(r.postponed, func() error {
		d, err := r.src.OpenDataset(name)
		if err != nil {
			return t.readError(nil, err)
		}
		defer d.Close()
		t.src = d
		err = source.Do(func(s *csrc.Scope) { t.id = r.hold(s, r.open(s, copied.to)) })
		if err != nil {
			return t.writeError(nil, err)
		}
		return t.readError(nil, r.copyData(t))
	})
	return source.Do(func(s *csrc.Scope) { r.release(s, t.id) })
}

// copyData returns when all of a dataset has been read. Its last jobs may still be in flight.
func (r *repacker) copyData(t *task) error {
	if t.dst == nil || t.src.Empty() {
		r.advance(float64(t.src.StoredBytes))
		return r.leave(t)
	}
	var err error
	t.reader, err = t.src.NewReader()
	if err != nil {
		return err
	}
	if t.dst.Chunk == nil {
		t.tile, t.tileBytes = t.reader.Tile, t.reader.TileBytes
	}
	switch {
	case t.src.Type.Variable:
		err = r.copyVariable(t)
	case !t.outcome.Rewritten && len(t.src.Filters) > 0:
		err = r.copyStored(t)
	case slices.Equal(t.tile, t.reader.Tile):
		err = r.convert(t)
	default:
		err = r.rechunk(t)
	}
	if err != nil {
		return err
	}
	return r.leave(t)
}

// leave ends one use of a task. The last one closes the copy and reports on it.
func (r *repacker) leave(t *task) error {
	t.users--
	if t.users > 0 {
		return nil
	}
	err := source.Do(func(s *csrc.Scope) {
		if r.Done != nil && !t.src.Elsewhere {
			t.outcome.After = s.StorageSize(t.id)
		}
		r.release(s, t.id)
	})
	if err != nil {
		return t.writeError(nil, err)
	}
	if t.skipped != nil {
		r.warn(t.src.Name, t.skipped)
	}
	if r.Done != nil {
		r.Done(t.outcome)
	}
	return nil
}
