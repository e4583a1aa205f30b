package h5io

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/padding"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

var (
	errOptionalUnderMPI = codec.Unsupportedf("an optional stage on an MPI file, where a declined chunk is silently corrupted")
	errCacheUnderMPI    = codec.Unsupportedf("a chunk cache on a writable MPI file, where a collective write leaves it stale; " +
		"open the dataset only with h5io.OpenDataset, or with a cache of 0 bytes (H5Pset_chunk_cache)")
)

// newTransfer checks a request against the dataset, and plans it.
func newTransfer(ctx context.Context, op string, ds h5filter.Handle, goType reflect.Type, opts []Option) (*transfer, error) {
	t := &transfer{options: newOptions(opts), ctx: ctx, op: op, info: new(hdf.Dataset)}
	t.publish()
	err := csrc.Do(func(s *csrc.Scope) error {
		t.id, t.epoch = hdf.ID(s, ds, csrc.Dataset), csrc.Epoch()
		t.info, t.mpi = hdf.Describe(s, t.id), s.UsesMPI(t.id)
		if s.Err() != nil {
			return nil
		}
		s.Fail(t.setType(s, goType))
		s.Fail(t.setRegion())
		if op != opRead {
			s.Fail(t.checkWritable(s))
		} else if t.mpi && len(t.info.Filters) > 0 && s.Writable(s.FileOf(t.id)) && s.CachesChunks(t.id) {
			s.Fail(errCacheUnderMPI)
		}
		if s.Err() == nil {
			t.choosePath(s)
		}
		return nil
	})
	if err == nil {
		err = ctx.Err()
	}
	return t, t.fail(nil, err)
}

func (t *transfer) setType(s *csrc.Scope, goType reflect.Type) error {
	file := t.info.Type
	t.elemSize = file.Size
	switch {
	case file.Variable:
		return errVariable(file)
	case t.raw && goType.Kind() != reflect.Uint8:
		return fmt.Errorf("the Raw option takes bytes, not %v", goType)
	case !t.raw:
		if err := gotype.Check(goType); err != nil {
			return err
		}
		t.goType, t.elemSize, t.goPadding = goType, int(goType.Size()), padding.OfGo(goType)
		memory, stored := t.datatypes(s)
		t.converts = !s.EqualTypes(memory, stored)
	}
	t.padding = padding.Of(file)
	return nil
}

// datatypes returns the types of the elements in the caller's memory and in the file.
func (t *transfer) datatypes(s *csrc.Scope) (memory, file csrc.ID) {
	file = s.TypeOf(t.id)
	if t.goType == nil {
		return file, file
	}
	return gotype.Match(s, t.goType, file, t.info.Type, t.op != opRead), file
}

func (t *transfer) setRegion() (err error) {
	t.box = grid.Whole(t.info.Shape)
	if t.region != nil {
		t.box = *t.region
	}
	if err := t.box.Check(t.info.Shape); err != nil {
		return err
	}
	if _, err := grid.Bytes(t.box.Count, t.info.Type.Size); err != nil {
		return err
	}
	if t.size, err = grid.Bytes(t.box.Count, t.elemSize); err != nil || len(t.info.Filters) == 0 {
		return err
	}
	t.chunkBytes, err = chunkBytes(t.info.Chunk, t.info.Type.Size)
	return err
}

func (t *transfer) checkWritable(s *csrc.Scope) error {
	if !s.Writable(s.FileOf(t.id)) {
		return errors.New("the file is open read-only (see h5io.ReadWrite)")
	}
	for _, f := range t.info.Filters {
		if c := registry.Lookup(f.ID); c != nil && c.Encode == nil {
			return filterError(t.op, f, pipeline.ErrReadOnly)
		}
		if f.Optional && t.mpi {
			return filterError(t.op, f, errOptionalUnderMPI)
		}
	}
	// libhdf5 would skip a missing optional filter in silence.
	return t.missingFilter(s)
}

// missingFilter returns the error for the first filter that nobody has, or nil.
func (t *transfer) missingFilter(s *csrc.Scope) error {
	for _, f := range t.info.Filters {
		if registry.Lookup(f.ID) == nil && !s.FilterAvailable(f.ID) {
			return filterError(t.op, f, registry.Missing(f.ID))
		}
	}
	return nil
}

// choosePath takes the direct path wherever it gives the library's result.
func (t *transfer) choosePath(s *csrc.Scope) {
	pipe, err := pipeline.New(t.info.Filters, t.chunkBytes)
	why := &t.tally.Reason
	switch {
	case t.viaLibrary:
		*why = "the ViaLibrary option was given"
	case t.mpi:
		*why = "the file is open through MPI"
	case t.info.Chunk == nil:
		*why = "the dataset is not chunked"
	case err != nil:
		*why = err.Error()
	case t.converts:
		*why = fmt.Sprintf("the file's %v needs conversion for Go's %v", t.info.Type, t.goType)
		if !t.info.RawEdges && readsPastShortChunks() {
			t.vetter = pipe
		}
	case t.info.RawEdges:
		*why = "the dataset does not filter its edge chunks"
	case t.op != opRead && !t.chooseProbe(s):
		*why = "the dataset's index has room for only one chunk"
	default:
		t.pipe, t.tally.Direct, *why = pipe, true, "every filter has a Go version"
	}
}

// chooseProbe finds a second chunk that is safe to look up, one within the
// dataset if there is any. Past the maximum shape, only a fixed array is unsafe.
func (t *transfer) chooseProbe(s *csrc.Scope) bool {
	d := t.roomForSecondChunk(t.info.Shape)
	if d < 0 {
		d = t.roomForSecondChunk(t.info.MaxShape)
	}
	if d < 0 && s.FixedIndex(t.id) {
		return false
	}
	t.probe = make([]uint64, len(t.info.Chunk))
	t.probe[max(d, 0)] = uint64(t.info.Chunk[max(d, 0)])
	return true
}

// roomForSecondChunk returns the first dimension of shape that is longer than a chunk, or -1.
func (t *transfer) roomForSecondChunk(shape []int) int {
	for d, size := range shape {
		if size == Unlimited || size > t.info.Chunk[d] {
			return d
		}
	}
	return -1
}
