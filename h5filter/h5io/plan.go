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
	"github.com/h5filter/h5go/internal/hdf/writes"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

const (
	opRead   = "read"
	opWrite  = "write"
	opAppend = "append"
)

var (
	errOptionalUnderMPI = codec.Unsupportedf("an optional stage on an MPI file, where a declined chunk is silently corrupted")
	errCacheUnderMPI    = codec.Unsupportedf("a chunk cache on a writable MPI file, where a collective write leaves it stale; " +
		"open the dataset only with h5io.OpenDataset, or with a cache of 0 bytes (H5Pset_chunk_cache)")
)

// A plan is a read or write that has been checked against its dataset: what is
// moved, and which way it goes. Readers and writers carry it out. It holds no id of
// its own, and but for the meter nothing changes it, so workers may read it.
type plan struct {
	options
	target
	ctx      context.Context
	elements *elements
	box      grid.Box
	size     int // of box in the caller's memory, in bytes
	meter    meter

	// These are set for a small read: see cachingReader.
	caches     bool
	firstChunk glance

	// far says that a read does best to write its result past the processor's cache.
	far bool

	// These are set only for writing.
	owner    *writes.File
	chunks   *writes.ChunkWriter // on the direct path
	rounding *rounding           // for KeepBits
}

// newPlan checks a request against the dataset, and chooses its path.
func newPlan(ctx context.Context, op string, ds h5filter.Handle, goType reflect.Type, opts []Option) (*plan, error) {
	p := &plan{options: newOptions(opts), ctx: ctx}
	p.op = op
	p.meter = meter{progress: p.progress, report: p.report}
	p.meter.publish()
	err := csrc.Do(func(s *csrc.Scope) error {
		p.aim(s, ds)
		if s.Err() != nil {
			return nil
		}
		p.elements = p.elementsFor(s, elementKey{goType: goType, raw: p.raw, lossy: p.lossy, writing: op != opRead})
		s.Fail(p.setRegion())
		s.Fail(p.findPipeline())
		if op == opRead {
			p.checkReadable(s)
		} else {
			p.checkWritable(s)
		}
		if s.Err() == nil {
			p.meter.Direct, p.meter.Reason = p.choosePath(s)
		}
		if op == opRead && p.meter.Direct {
			p.planCaching(s)
		}
		return nil
	})
	if err == nil {
		err = ctx.Err()
	}
	return p, p.fail(nil, err)
}

func (p *plan) setRegion() (err error) {
	if p.region != nil {
		p.box = *p.region
	} else {
		p.box = grid.Whole(p.info.Shape)
	}
	if err := p.box.Check(p.info.Shape); err != nil {
		return err
	}
	if _, err := grid.Bytes(p.box.Count, p.info.Type.Size); err != nil {
		return err
	}
	p.size, err = grid.Bytes(p.box.Count, p.elements.size)
	p.meter.total = int64(p.callersBytes(p.box.Len()))
	return err
}

func (p *plan) checkReadable(s *csrc.Scope) {
	if p.keepBits != nil {
		s.Fail(errors.New("the KeepBits option is for writing"))
	}
	if p.mpi && p.access.Writable && len(p.info.Filters) > 0 && s.CachesChunks(p.id) {
		s.Fail(errCacheUnderMPI)
	}
}

func (p *plan) checkWritable(s *csrc.Scope) {
	p.owner = writes.Of(s, p.id)
	for i, f := range p.info.Filters {
		if err := p.checkStage(i); err != nil {
			s.Fail(filterError(p.op, f, err))
		}
	}
	// libhdf5 would skip a missing optional filter in silence.
	s.Fail(p.missingFilter(s))
	if p.keepBits != nil {
		var err error
		p.rounding, err = newRounding(p.info, *p.keepBits)
		s.Fail(err)
	}
}

// checkStage returns why stage i cannot encode.
func (p *plan) checkStage(i int) error {
	f := p.info.Filters[i]
	c := registry.Lookup(f.ID)
	switch {
	case c != nil && c.Encode == nil:
		return pipeline.ErrReadOnly
	case f.Optional && p.mpi:
		return errOptionalUnderMPI
	case c != nil && c.Input == codec.Values: // another program may have made the dataset
		return pipeline.CheckInput(c, p.info.Filters, i, p.info.Type.Size)
	}
	return nil
}

// choosePath takes the direct path wherever it gives the library's result.
func (p *plan) choosePath(s *csrc.Scope) (direct bool, reason string) {
	overruled := p.viaLibrary && p.op != opRead && p.libraryMayKeepOldMask(s, p.box)
	switch {
	case p.viaLibrary && !overruled:
		return false, "the ViaLibrary option was given"
	case p.mpi:
		return false, "the file is open through MPI"
	case p.info.Chunk == nil:
		return false, "the dataset is not chunked"
	case p.pipe == nil:
		return false, p.noPipe.Error()
	case p.elements.libraryConverts() || p.info.Type.Variable:
		return false, fmt.Sprintf("the file's %v needs conversion for Go's %v", p.info.Type, p.elements.goType)
	case p.info.RawEdges:
		return false, "the dataset does not filter its edge chunks"
	case p.op == opRead:
		return true, reasonDirect
	}
	p.chunks = p.owner.NewChunkWriter(s, p.id, p.info, p.chunkBytes)
	switch {
	case p.chunks == nil:
		return false, "the dataset's index has room for only one chunk"
	case overruled:
		return true, "libhdf5 would corrupt a chunk that it rewrites behind an optional filter"
	}
	return true, reasonDirect
}

const reasonDirect = "every filter has a Go version"

// libraryMayKeepOldMask reports whether H5Dwrite of a box may store a chunk again
// while a filter that took it before declines it now, or the reverse. If the size
// stays the same, libhdf5 does not record that.
func (p *plan) libraryMayKeepOldMask(s *csrc.Scope, box grid.Box) bool {
	if p.mpi || !pipeline.MayDecline(p.info.Filters) {
		return false
	}
	return p.op == opAppend || p.countStored(s, box, nil) > 0
}

// checkLength checks that n of the caller's bytes are just the region.
func (p *plan) checkLength(n int) error {
	if n == p.size {
		return nil
	}
	unit, size := "elements", p.elements.size
	if p.raw {
		unit, size = "bytes", 1
	}
	return p.fail(nil, fmt.Errorf("wrong length: the slice has %d %s, and the shape %v takes %d", n/size, unit, p.box.Count, p.size/size))
}

// callersBytes returns what elements take in the caller's own slice.
func (p *plan) callersBytes(elements int) int {
	if p.elements.staging != nil {
		return elements * int(p.elements.goType.Size())
	}
	return elements * p.elements.size
}

// advance counts elements as done. It returns the context's error, unless the work is complete.
func (p *plan) advance(elements int) error {
	p.meter.advance(p.callersBytes(elements))
	if p.meter.complete() {
		return nil
	}
	return p.fail(nil, p.ctx.Err())
}
