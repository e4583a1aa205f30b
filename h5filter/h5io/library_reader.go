package h5io

import (
	"cmp"
	"errors"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
)

// A libraryReader reads a region through H5Dread.
type libraryReader struct {
	*plan
	lengths *lengthChecker
	scratch []byte
}

func newLibraryReader(p *plan) *libraryReader {
	return &libraryReader{plan: p, lengths: p.newLengthChecker(p.ctx, p.engine)}
}

func (r *libraryReader) read(data []byte) error {
	dst := window{r.box, data}
	return r.eachPiece(r.box, func(piece grid.Box) error { return r.readPiece(piece, dst) })
}

// readPiece reads a box into dst. A failure names the chunk, if it has one.
func (r *libraryReader) readPiece(piece grid.Box, dst window) error {
	err := r.readChecked(piece, dst)
	if err == nil || r.info.Chunk == nil || errors.Is(err, h5filter.ErrUnknownFilter) || r.ctx.Err() != nil {
		return err
	}
	// libhdf5 does not say which chunk failed, so try them one by one.
	chunks := r.tiles(piece)
	var tile grid.Tile
	for i := range chunks.Len() {
		chunks.At(i, &tile)
		err := r.readChecked(tile.Part, dst)
		if errors.Is(err, h5filter.ErrCorrupt) && r.readShortEdge(chunks, i, dst) {
			continue
		}
		if err != nil {
			return r.fail(tile.Whole.Start, err)
		}
	}
	return nil
}

func (r *libraryReader) readChecked(box grid.Box, dst window) error {
	if err := r.lengths.check(box); err != nil {
		return err
	}
	err := r.readConverted(box, dst)
	if err != nil && r.info.Elsewhere {
		return cmp.Or(r.lengths.missingFilterOfSources(box), err)
	}
	return err
}

// readConverted has Go convert the elements where it can, as on the direct path.
func (r *libraryReader) readConverted(box grid.Box, dst window) error {
	e := r.elements
	if e.converter == nil {
		err := r.readAs(box, dst, e.size, func(s *csrc.Scope) csrc.ID { return e.memoryType(s, r.record) })
		if e.goPadding.Any() {
			eachRow(box, dst, e.size, e.goPadding.Zero)
		}
		return err
	}
	size := box.Len() * e.fileSize
	r.scratch = slices.Grow(r.scratch[:0], size)[:size]
	if err := r.readRaw(box, window{box, r.scratch}); err != nil {
		return err
	}
	decoder{r.plan}.place(&grid.Tile{Whole: box, Part: box}, r.scratch, dst)
	return nil
}

// readRaw reads a box in the file's own datatype.
func (t *target) readRaw(box grid.Box, dst window) error {
	return t.readAs(box, dst, t.info.Type.Size, func(s *csrc.Scope) csrc.ID { return s.TypeOf(t.id) })
}

// readAs is H5Dread into elements of that size and datatype.
func (t *target) readAs(box grid.Box, dst window, elemSize int, datatype func(*csrc.Scope) csrc.ID) error {
	if t.info.NeverFills { // libhdf5 would leave unwritten elements as they are in dst
		eachRow(box, dst, elemSize, func(row []byte) { clear(row) })
	}
	return t.do(func(s *csrc.Scope) {
		memoryType := datatype(s)
		memory, file := t.spaces(s, box, dst.box)
		err := s.Try(func() { s.Read(t.id, memoryType, memory, file, dst.data) })
		// libhdf5 refuses to read a dataset that has neither data nor a fill value.
		if csrc.CauseOf(err) == csrc.NotFound && t.info.NeverFills && s.StorageSize(t.id) == 0 {
			return
		}
		s.Fail(t.explain(s, err))
	})
}

// eachRow calls fn for the runs of a box in a window.
func eachRow(box grid.Box, w window, elemSize int, fn func(row []byte)) {
	grid.Rows(box, w.box, w.box, func(at, _, n int) { fn(w.data[at*elemSize:][:n*elemSize]) })
}

// readShortEdge reads chunk i in Go, and reports whether that worked. A chunk that
// ends at the dataset's edge is sound, but not for libhdf5's hands.
func (r *libraryReader) readShortEdge(chunks *grid.Tiling, i int, dst window) bool {
	if r.pipe == nil || r.info.RawEdges || r.info.Type.Variable || r.mpi {
		return false
	}
	var b batch
	b.reset(chunks, i, 1, nil)
	if _, err := r.fetch(&b, 0); err != nil || r.neededBytes(b.at(0)) == r.chunkBytes {
		return false
	}
	chunk, err := r.decodeWhole(new(engine.Worker), b.at(0), b.stored.Bytes(0), b.stored.List[0].Mask)
	if err != nil {
		return false
	}
	converted, err := r.convertFromFile(chunk)
	if err != nil {
		return false
	}
	size := r.elements.size
	grid.Rows(b.tile.Part, b.tile.Whole, dst.box, func(from, to, n int) {
		copy(dst.data[to*size:], converted[from*size:][:n*size])
	})
	return true
}

// convertFromFile returns elements of the file's datatype as the caller's, in new memory.
func (p *plan) convertFromFile(src []byte) ([]byte, error) {
	e := p.elements
	count := len(src) / e.fileSize
	if !e.libraryConverts() {
		dst := make([]byte, count*e.size)
		e.fromFile(dst, src)
		return dst, nil
	}
	dst := make([]byte, count*max(e.size, e.fileSize))
	copy(dst, src)
	err := p.do(func(s *csrc.Scope) {
		s.Convert(s.TypeOf(p.id), e.memoryType(s, p.record), count, dst, make([]byte, len(dst)))
	})
	dst = dst[:count*e.size]
	e.goPadding.Zero(dst)
	return dst, err
}
