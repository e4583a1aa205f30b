package h5io

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/pipeline"
)

// This file has what reading and writing through H5Dread and H5Dwrite share.

// One call of H5Dread or H5Dwrite moves about this much. That bounds the copy
// that a conversion needs, libhdf5's own bookkeeping, and the wait for a cancellation.
const (
	pieceBytes     = 8 << 20
	maxPieceChunks = 1024
)

// pieces cuts a box into pieces of about that many bytes, which never split a chunk.
func (p *plan) pieces(box grid.Box, bytes int) *grid.Tiling {
	elements := bytes / p.elements.size
	if p.info.Chunk == nil {
		single := &grid.Tiling{Region: box, Shape: slices.Repeat([]int{1}, len(box.Count))}
		return single.Grouped(elements)
	}
	chunks := elements / grid.Box{Count: p.info.Chunk}.Len()
	return p.tiles(box).Grouped(min(chunks, maxPieceChunks))
}

// eachPiece calls move for the pieces of a box, and keeps the meter.
func (p *plan) eachPiece(box grid.Box, move func(piece grid.Box) error) error {
	pieces := p.pieces(box, pieceBytes)
	var tile grid.Tile
	for i := range pieces.Len() {
		pieces.At(i, &tile)
		if err := move(tile.Part); err != nil {
			return p.fail(nil, err)
		}
		if err := p.survey(tile.Part); err != nil {
			return p.fail(nil, err)
		}
		if err := p.advance(tile.Part.Len()); err != nil {
			return err
		}
	}
	return nil
}

// survey adds the chunks of a box to the report, if one is wanted. The way through
// the library does not tell how they are stored.
func (p *plan) survey(box grid.Box) error {
	if p.report == nil || p.mpi {
		return nil
	}
	if len(p.info.Filters) == 0 {
		p.meter.StoredBytes += int64(box.Len() * p.info.Type.Size)
		return nil
	}
	return p.eachStored(box, nil, func(b *batch) error {
		p.meter.countStored(b.stored.List, p.info.AllSkipped())
		return nil
	})
}

// spaces selects a box in the file, and in memory that holds the box held. It
// also has the callback check the length of what it decodes.
func (t *target) spaces(s *csrc.Scope, box, held grid.Box) (memory, file csrc.ID) {
	s.Expect(pipeline.Checkable(t.info.Filters, t.chunkBytes))
	start := slices.Clone(box.Start)
	for d := range start {
		start[d] -= held.Start[d]
	}
	memory = s.Select(s.NewSpace(held.Count, held.Count), start, box.Count)
	file = s.Select(s.SpaceOf(t.id), box.Start, box.Count)
	return memory, file
}

// explain gives a sentinel to the failure of a filter that is not in Go.
func (t *target) explain(s *csrc.Scope, err error) error {
	if err == nil {
		return nil
	}
	if missing := t.missingFilter(s); missing != nil {
		return missing
	}
	if csrc.CauseOf(err) == csrc.FilterFailed {
		return fmt.Errorf("%w: %w", h5filter.ErrCorrupt, err)
	}
	return err
}
