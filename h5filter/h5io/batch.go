package h5io

import (
	"slices"
	"sync"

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

// A span is a region, cut into chunks, and the memory that holds its elements.
type span struct {
	grid.Tiling
	data []byte
}

// A batch is a run of a span's chunks.
type batch struct {
	span         *span
	first, count int
	elements     int      // of the region, in these chunks
	offsets      []uint64 // of each chunk

	stored  csrc.Chunks // as they were read
	encoded csrc.Chunks // as they will be written
	skipped error       // the first failure of an optional filter

	blocks    []byte  // the decoded parts, if the span has no memory of its own
	blockErrs []error // one for each of them

	err  error
	done chan struct{}
	tile grid.Tile // scratch for the goroutine that owns the engine
}

var batches = sync.Pool{New: func() any { return &batch{done: make(chan struct{}, 1)} }}

func (t *transfer) batchLen() int { return min(max(batchBytes/t.chunkBytes, 1), maxBatchChunks) }

// newBatch returns the batch of a span that starts at chunk number first. Of
// its chunks, fetch will read those that are wanted, or all if that is nil.
func (t *transfer) newBatch(sp *span, first int, wanted func(*grid.Tile) bool) *batch {
	b := batches.Get().(*batch)
	b.span, b.first, b.count = sp, first, min(t.batchLen(), sp.Len()-first)
	for i := range b.count {
		sp.At(first+i, &b.tile)
		for _, offset := range b.tile.Whole.Start {
			b.offsets = append(b.offsets, uint64(offset))
		}
		b.elements += b.tile.Part.Len()
		b.stored.List = append(b.stored.List, csrc.Chunk{Skip: wanted != nil && !wanted(&b.tile)})
	}
	return b
}

// last reports whether the batch ends its span.
func (b *batch) last() bool { return b.first+b.count == b.span.Len() }

// origin returns the position of chunk i, or nil if i is past the batch.
func (b *batch) origin(i int) []int {
	if i >= b.count {
		return nil
	}
	b.span.At(b.first+i, &b.tile)
	return b.tile.Whole.Start
}

func (b *batch) release() {
	select {
	case <-b.done:
	default:
	}
	clear(b.blockErrs)
	*b = batch{
		offsets: b.offsets[:0], blocks: b.blocks[:0], blockErrs: b.blockErrs[:0], done: b.done, tile: b.tile,
		stored:  csrc.Chunks{List: b.stored.List[:0], Data: b.stored.Data[:0]},
		encoded: csrc.Chunks{List: b.encoded.List[:0], Data: b.encoded.Data[:0]},
	}
	batches.Put(b)
}

// fetch reads the batch's wanted chunks from number first on. With an error it
// returns the number of the chunk that it could not read.
func (t *transfer) fetch(b *batch, first int) (int, error) {
	if !slices.ContainsFunc(b.stored.List[first:], func(c csrc.Chunk) bool { return !c.Skip }) {
		return b.count, nil
	}
	limit := codec.Limit()
	err := t.do(func(s *csrc.Scope) { first = s.ReadChunks(t.id, b.offsets, &b.stored, first, limit) })
	if err == nil && first < b.count {
		err = codec.TooLarge(b.stored.List[first].Size, limit)
	}
	if err != nil {
		return min(first, b.count-1), t.fail(b.origin(first), err)
	}
	return first, nil
}
