package h5io

import (
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// Small chunks travel together, so that each trip into libhdf5 and between
// goroutines carries enough work.
const (
	batchBytes     = 256 << 10
	maxBatchChunks = 256
)

// A tiler numbers some of a dataset's chunks. A *grid.Tiling is one.
type tiler interface {
	Len() int
	At(i int, tile *grid.Tile)
}

// A batch is a run of a tiler's chunks, and their bytes as they are stored. The jobs
// of reading and of writing each build on it.
type batch struct {
	tiles        tiler
	first, count int
	elements     int      // of the region, in these chunks
	offsets      []uint64 // of each chunk
	stored       csrc.Chunks
	// tile is the chunk at hand, for whichever goroutine has the batch.
	tile grid.Tile
}

func (t *target) batchLen() int { return min(max(batchBytes/t.chunkBytes, 1), maxBatchChunks) }

// reset makes b the batch of up to most chunks from number first on, and keeps its
// memory. Of those chunks, fetch will read the wanted ones, or all if that is nil.
func (b *batch) reset(tiles tiler, first, most int, wanted func(*grid.Tile) bool) {
	b.tiles, b.first, b.count = tiles, first, min(most, tiles.Len()-first)
	b.elements, b.offsets = 0, b.offsets[:0]
	b.stored.Reset()
	for i := range b.count {
		tile := b.at(i)
		b.offsets = appendOffset(b.offsets, tile.Whole.Start)
		b.elements += tile.Part.Len()
		b.stored.List = append(b.stored.List, csrc.Chunk{Skip: wanted != nil && !wanted(tile)})
	}
}

func appendOffset(offsets []uint64, position []int) []uint64 {
	for _, n := range position {
		offsets = append(offsets, uint64(n))
	}
	return offsets
}

// at returns chunk i of the batch. The result lasts until the next call.
func (b *batch) at(i int) *grid.Tile {
	b.tiles.At(b.first+i, &b.tile)
	return &b.tile
}

// offset returns the position of chunk i as libhdf5 takes it.
func (b *batch) offset(i int) []uint64 {
	rank := len(b.offsets) / b.count
	return b.offsets[i*rank:][:rank]
}

// fetch reads a batch's wanted chunks from number first on. With an error it
// returns the number of the chunk that it could not read.
func (t *target) fetch(b *batch, first int) (int, error) {
	if !slices.ContainsFunc(b.stored.List[first:], func(c csrc.Chunk) bool { return !c.Skip }) {
		return b.count, nil
	}
	limit := codec.Limit()
	next := first
	err := t.do(func(s *csrc.Scope) { next = s.ReadChunks(t.id, b.offsets, &b.stored, first, limit) })
	if err == nil && next == b.count {
		return next, nil
	}
	next = min(next, b.count-1)
	if err == nil {
		err = codec.TooLarge(b.stored.List[next].Size, limit)
	}
	return next, t.fail(b.at(next).Whole.Start, err)
}

// eachStored shows visit the wanted chunks of a box, a batch at a time.
func (t *target) eachStored(box grid.Box, wanted func(*grid.Tile) bool, visit func(*batch) error) error {
	tiles := t.tiles(box)
	var b batch
	for first := 0; first < tiles.Len(); first += b.count {
		b.reset(tiles, first, t.batchLen(), wanted)
		if _, err := t.fetch(&b, 0); err != nil {
			return err
		}
		if err := visit(&b); err != nil {
			return err
		}
	}
	return nil
}
