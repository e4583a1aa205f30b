package h5io

import (
	"cmp"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
	"github.com/h5filter/h5go/internal/pipeline"
)

var errOldMask = codec.Unsupportedf("libhdf5 would corrupt a chunk that it rewrites behind an optional filter; " +
	"make the stage mandatory, or write each chunk once")

// A libraryWriter writes spans through H5Dwrite.
type libraryWriter struct {
	*plan
	lengths *lengthChecker
	scratch []byte
	// skipped is the first failure of an optional filter, which does not stop a write.
	skipped error
}

func newLibraryWriter(p *plan) *libraryWriter {
	return &libraryWriter{plan: p, lengths: p.newLengthChecker(p.ctx, p.engine)}
}

// write writes a span within the dataset's present shape.
func (w *libraryWriter) write(sp *span) error {
	writePiece := func(piece grid.Box) error {
		return w.step(sp, piece, func(s *csrc.Scope) bool {
			w.put(s, sp, piece)
			if w.info.Chunk != nil && !w.mpi && s.Library().Before(1, 10, 6) && !s.OldIndex(w.id) {
				// 1.10.5 takes a dataset for empty while its only chunk is in the cache.
				s.StoreCachedChunks(w.id)
			}
			return len(w.info.Filters) > 0 // it is not worth asking whether a chunk was there
		})
	}
	if !w.mpi {
		return cmp.Or(w.eachPiece(sp.box, writePiece), w.skipped)
	}
	// Every rank makes exactly one call, whatever its region.
	if err := writePiece(sp.box); err != nil {
		return w.fail(nil, err)
	}
	w.meter.advance(w.callersBytes(sp.box.Len()))
	return w.skipped
}

// step runs write, which puts a box of a span, as one step of the file's owner.
// write reports whether it may have replaced a stored chunk.
func (w *libraryWriter) step(sp *span, box grid.Box, write func(s *csrc.Scope) bool) error {
	old, overlaps := w.storedPart(sp, box)
	if overlaps {
		if err := w.lengths.check(old); err != nil {
			return err
		}
	}
	return w.do(func(s *csrc.Scope) {
		if overlaps && len(w.info.Filters) > 0 && !w.mpi {
			w.checkRewrites(s, sp, box, old)
		}
		w.owner.Store(s, w.id, w.need(s, box), func() bool { return write(s) })
		if s.Err() == nil { // then only an optional filter can have failed
			w.skipped = cmp.Or(w.skipped, w.fail(nil, s.TakeFilterError()))
		}
	})
}

// storedPart returns a box within the dataset's present shape that touches all the
// stored chunks that box does. A box that adds rows shares only an open layer.
func (w *libraryWriter) storedPart(sp *span, box grid.Box) (part grid.Box, exists bool) {
	if w.op != opAppend {
		return box, true
	}
	part = grid.Whole(sp.shape)
	part.Start[0] = box.Start[0] / w.info.Chunk[0] * w.info.Chunk[0]
	part.Count[0] -= part.Start[0]
	return part, part.Count[0] > 0
}

// checkRewrites looks at the stored chunks in old, which writing a box will replace.
func (w *libraryWriter) checkRewrites(s *csrc.Scope, sp *span, box, old grid.Box) {
	if pipeline.MayDecline(w.info.Filters) && w.countStored(s, old, nil) > 0 {
		s.Fail(errOldMask)
	}
	if w.report != nil && pipeline.Lossy(w.info.Filters) {
		w.meter.Reencoded += int64(w.countStored(s, box, sp.keepsOld))
	}
}

// need returns what writing a box adds to the file at most.
func (w *libraryWriter) need(s *csrc.Scope, box grid.Box) writes.Need {
	elemSize := int64(hdf.StoredSize(w.info.Type))
	switch {
	case w.mpi || w.info.Elsewhere:
		return writes.Need{}
	case w.info.Chunk == nil && s.StorageSize(w.id) > 0:
		return writes.Need{}
	case w.info.Chunk == nil: // the first write gives it all its space
		return writes.Need{Bytes: int64(box.Len()) * elemSize, Gap: int64(grid.Whole(w.info.Shape).Len()-box.Len()) * elemSize}
	}
	chunks := w.tiles(box).Len()
	bytes := int64(chunks) * int64(grid.Box{Count: w.info.Chunk}.Len()) * elemSize
	if len(w.info.Filters) > 0 {
		const worstGrowth = 16 // a filter may add about this part to noise
		bytes += bytes / worstGrowth
	}
	return writes.Need{Bytes: bytes, Chunks: chunks, Cached: w.op != opAppend}
}

// put is H5Dwrite of a box of a span.
func (w *libraryWriter) put(s *csrc.Scope, sp *span, box grid.Box) {
	src := w.asStored(s, sp, box)
	memory, file := w.spaces(s, box, src.box)
	err := s.Try(func() { s.Write(w.id, s.TypeOf(w.id), memory, file, src.data, w.mpi) })
	s.Fail(w.explain(s, err))
}

// asStored returns memory that has a box of a span as the filters get it. A
// conversion is made here because the one inside H5Dwrite leaves padding undefined.
func (w *libraryWriter) asStored(s *csrc.Scope, sp *span, box grid.Box) window {
	e, count := w.elements, box.Len()
	if count == 0 || w.storesAsItIs() {
		return sp.window
	}
	size := count * max(e.size, e.fileSize)
	w.scratch = slices.Grow(w.scratch[:0], size)[:size]
	stored := window{box, w.scratch[:count*e.fileSize]}
	if !e.libraryConverts() {
		w.gatherRows(box, sp.window, stored)
		return stored
	}
	grid.Rows(box, sp.box, box, func(from, to, n int) {
		copy(w.scratch[to*e.size:], sp.data[from*e.size:][:n*e.size])
	})
	s.Convert(e.memoryType(s, w.record), s.TypeOf(w.id), count, w.scratch, make([]byte, size))
	e.filePadding.Zero(stored.data)
	w.rounding.apply(stored.data)
	return stored
}
