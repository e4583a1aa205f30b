package h5io

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/pipeline"
)

// One call of H5Dread or H5Dwrite moves about this much. That bounds the copy
// that a conversion needs, libhdf5's own bookkeeping, and the wait for a cancellation.
const (
	pieceBytes     = 8 << 20
	maxPieceChunks = 1024
)

// tiles cuts a box into its chunks or, without those, into pieces of about that size.
func (t *transfer) tiles(box grid.Box, size int) *grid.Tiling {
	if t.info.Chunk != nil {
		return &grid.Tiling{Region: box, Shape: t.info.Chunk}
	}
	elements := &grid.Tiling{Region: box, Shape: slices.Repeat([]int{1}, len(box.Count))}
	return elements.Grouped(size / t.elemSize)
}

// eachPiece calls move for the pieces of a box, which never split a chunk.
func (t *transfer) eachPiece(box grid.Box, move func(piece grid.Box) error) error {
	pieces := t.tiles(box, pieceBytes)
	if t.info.Chunk != nil {
		pieces = pieces.Grouped(min(pieceBytes/t.elemSize/grid.Box{Count: t.info.Chunk}.Len(), maxPieceChunks))
	}
	var tile grid.Tile
	for i := range pieces.Len() {
		pieces.At(i, &tile)
		if err := t.vet(tile.Part); err != nil {
			return err
		}
		if err := move(tile.Part); err != nil {
			return t.fail(nil, err)
		}
		if err := t.survey(tile.Part); err != nil {
			return t.fail(nil, err)
		}
		t.advance(tile.Part.Len())
		if err := t.stopped(); err != nil {
			return err
		}
	}
	return nil
}

// spaces selects a box in the file, and in memory that holds the box held. It
// also has the callback check the length of what it decodes.
func (t *transfer) spaces(s *csrc.Scope, box, held grid.Box) (memory, file csrc.ID) {
	s.Expect(pipeline.Checkable(t.info.Filters, t.chunkBytes))
	start := slices.Clone(box.Start)
	for d := range start {
		start[d] -= held.Start[d]
	}
	return s.Select(s.NewSpace(held.Count, held.Count), start, box.Count), s.Select(s.SpaceOf(t.id), box.Start, box.Count)
}

func (t *transfer) readViaLibrary(dst []byte) error {
	return t.eachPiece(t.box, func(piece grid.Box) error {
		err := t.readBox(piece, dst, t.box)
		if err == nil || t.info.Chunk == nil || errors.Is(err, h5filter.ErrUnknownFilter) {
			return err
		}
		// libhdf5 does not say which chunk failed, so try them one by one.
		chunks := t.tiles(piece, 0)
		var tile grid.Tile
		for i := range chunks.Len() {
			if chunks.At(i, &tile); t.readBox(tile.Part, dst, t.box) != nil {
				return t.fail(tile.Whole.Start, err)
			}
		}
		return err
	})
}

// readBox reads a box into dst, which holds the box held.
func (t *transfer) readBox(box grid.Box, dst []byte, held grid.Box) error {
	eachRow := func(fn func(row []byte)) {
		grid.Rows(box, held, held, func(at, _, n int) { fn(dst[at*t.elemSize:][:n*t.elemSize]) })
	}
	if t.info.NeverFills { // libhdf5 would leave unwritten elements as they are in dst
		eachRow(func(row []byte) { clear(row) })
	}
	err := t.do(func(s *csrc.Scope) {
		datatype, _ := t.datatypes(s)
		memory, file := t.spaces(s, box, held)
		s.Fail(t.explain(s, s.Try(func() { s.Read(t.id, datatype, memory, file, dst) })))
	})
	if t.goPadding.Any() {
		eachRow(t.goPadding.Zero)
	}
	return err
}

// explain gives a sentinel to the failure of a filter that is not in Go.
func (t *transfer) explain(s *csrc.Scope, err error) error {
	if err == nil {
		return nil
	}
	if missing := t.missingFilter(s); missing != nil {
		return missing
	}
	if failure := libraryFailure(err); failure.Mentions("filter returned failure during read") || failure.Mentions("chunk size is incorrect") {
		return fmt.Errorf("%w: %w", h5filter.ErrCorrupt, err)
	}
	return err
}

func (t *transfer) writeViaLibrary(sp *span) error {
	var scratch []byte
	write := func(piece grid.Box) error {
		if t.info.Chunk != nil && !t.mpi {
			if err := t.reserve(piece.Len()*t.info.Type.Size, t.tiles(piece, 0).Len()); err != nil {
				return err
			}
		}
		return t.do(func(s *csrc.Scope) {
			data, held := t.asStored(s, sp, piece, &scratch)
			memory, file := t.spaces(s, piece, held)
			s.Fail(t.explain(s, s.Try(func() { s.Write(t.id, s.TypeOf(t.id), memory, file, data, t.mpi) })))
			if s.Err() == nil { // then only an optional filter can have failed
				t.skipped = cmp.Or(t.skipped, t.fail(nil, s.TakeFilterError()))
			}
		})
	}
	if !t.mpi {
		return t.eachPiece(sp.Region, write)
	}
	// Every rank makes exactly one call, whatever its region.
	if err := write(sp.Region); err != nil {
		return t.fail(nil, err)
	}
	t.advance(sp.Region.Len())
	return nil
}

// asStored returns memory that has a piece of a span in the file's datatype, with
// zeroed padding, and the box that it holds. The conversion is made here because
// the one inside H5Dwrite leaves padding undefined.
func (t *transfer) asStored(s *csrc.Scope, sp *span, piece grid.Box, scratch *[]byte) ([]byte, grid.Box) {
	count := piece.Len()
	if count == 0 || !t.converts && !t.padding.Any() {
		return sp.data, sp.Region
	}
	size := count * max(t.elemSize, t.info.Type.Size)
	*scratch = slices.Grow((*scratch)[:0], size)
	data := (*scratch)[:size]
	grid.Rows(piece, sp.Region, piece, func(from, to, n int) {
		copy(data[to*t.elemSize:], sp.data[from*t.elemSize:][:n*t.elemSize])
	})
	if t.converts {
		memory, file := t.datatypes(s)
		s.Convert(memory, file, count, data, make([]byte, size))
	}
	data = data[:count*t.info.Type.Size]
	t.padding.Zero(data)
	return data, piece
}
