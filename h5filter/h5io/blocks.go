package h5io

import (
	"context"
	"iter"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// A Block is a box of a dataset. Its slices are reused: they are valid until
// the loop goes on to the next block.
type Block[T any] struct {
	Start, Count []int
	Data         []T // in row-major order
}

// Blocks iterates over a dataset, or a [Region] of it, in constant memory, while
// the next blocks are decoded in the background. Each block is one chunk, cut
// to the region, and they come in row-major order. A dataset without chunks
// comes in blocks of about 1 MiB.
//
// A chunk that cannot be read yields its Start and Count, no Data and an error,
// and the loop may go on past it. Any other error comes with an empty Block and
// is the last.
func Blocks[T any](ctx context.Context, ds h5filter.Handle, opts ...Option) iter.Seq2[Block[T], error] {
	return func(yield func(Block[T], error) bool) {
		t, err := newTransfer(ctx, opRead, ds, reflect.TypeFor[T](), opts)
		if err == nil {
			err = t.blocks(func(part grid.Box, data []byte, err error) bool {
				return yield(Block[T]{part.Start, part.Count, gotype.Slice[T](data)}, err)
			})
		}
		if err != nil {
			yield(Block[T]{}, err)
		}
	}
}

type blockFunc func(part grid.Box, data []byte, err error) bool

// blocks returns nil if yield ends the loop.
func (t *transfer) blocks(yield blockFunc) error {
	defer t.publish()
	if t.pipe == nil {
		return t.blocksViaLibrary(yield)
	}
	sp := &span{Tiling: grid.Tiling{Region: t.box, Shape: t.info.Chunk}}
	e := newEngine(t, true, func(w *worker, b *batch, i int) error {
		if b.blockErrs[i] == nil {
			sp.At(b.first+i, &w.tile)
			b.blockErrs[i] = w.decode(t, b, i, t.blockOf(b, i, w.tile.Part), w.tile.Part)
		}
		return nil
	})
	return e.readAhead(sp,
		func(first int) (*batch, error) { return t.fetchBlocks(sp, first), nil },
		func(b *batch) (bool, error) { return t.yieldBatch(b, yield) })
}

func (t *transfer) blockOf(b *batch, i int, part grid.Box) []byte {
	return b.blocks[i*t.chunkBytes:][:part.Len()*t.elemSize]
}

// fetchBlocks reads a batch, going on past chunks that it cannot read.
func (t *transfer) fetchBlocks(sp *span, first int) *batch {
	b := t.newBatch(sp, first, nil)
	b.blocks = slices.Grow(b.blocks, b.count*t.chunkBytes)[:b.count*t.chunkBytes]
	b.blockErrs = slices.Grow(b.blockErrs, b.count)[:b.count]
	for i := 0; i < b.count; i++ {
		var err error
		if i, err = t.fetch(b, i); err != nil {
			b.blockErrs[i], b.stored.List[i].Size = err, 0
		}
	}
	return b
}

func (t *transfer) yieldBatch(b *batch, yield blockFunc) (more bool, err error) {
	defer b.release()
	if b.err != nil {
		return false, t.fail(nil, b.err)
	}
	for i, err := range b.blockErrs {
		b.span.At(b.first+i, &b.tile)
		t.countStored(b.stored.List[i : i+1])
		if more, err := t.yieldBlock(b.tile.Part, t.blockOf(b, i, b.tile.Part), err, yield); !more {
			return false, err
		}
	}
	return true, nil
}

func (t *transfer) yieldBlock(part grid.Box, data []byte, failure error, yield blockFunc) (more bool, err error) {
	if err := t.ctx.Err(); err != nil {
		return false, t.fail(nil, err)
	}
	if isClosed(failure) {
		return false, failure
	}
	if failure != nil {
		data = nil
	}
	t.advance(part.Len())
	return yield(part, data, failure), nil
}

func (t *transfer) blocksViaLibrary(yield blockFunc) error {
	tiles := t.tiles(t.box, defaultChunkBytes)
	var tile grid.Tile
	var data []byte
	for i := range tiles.Len() {
		tiles.At(i, &tile)
		size := tile.Part.Len() * t.elemSize
		data = slices.Grow(data[:0], size)[:size]
		err := t.vet(tile.Part)
		if err == nil {
			err = t.readBox(tile.Part, data, tile.Part)
		}
		if err == nil {
			err = t.survey(tile.Part)
		} else if t.info.Chunk != nil {
			err = t.fail(tile.Whole.Start, err)
		}
		if more, err := t.yieldBlock(tile.Part, data, t.fail(nil, err), yield); !more {
			return err
		}
	}
	return nil
}
