package h5io

import (
	"context"
	"iter"
	"reflect"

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
// comes in blocks of about 1 MiB. See also [SkipUnwritten].
//
// A chunk that cannot be read yields its Start and Count, no Data and an error,
// and the loop may go on past it. Any other error comes with an empty Block and
// is the last.
func Blocks[T any](ctx context.Context, ds h5filter.Handle, opts ...Option) iter.Seq2[Block[T], error] {
	return func(yield func(Block[T], error) bool) {
		p, err := newPlan(ctx, opRead, ds, reflect.TypeFor[T](), opts)
		if err == nil {
			err = readBlocksOf(p, func(part grid.Box, data []T, err error) bool {
				return yield(Block[T]{part.Start, part.Count, data}, err)
			})
		}
		if err != nil {
			yield(Block[T]{}, err)
		}
	}
}

// readBlocksOf is readBlocks for elements of T.
func readBlocksOf[T any](p *plan, yield func(part grid.Box, data []T, err error) bool) error {
	if p.elements.staging != nil {
		return readStagedBlocks(p, yield)
	}
	return readBlocks(p, func(part grid.Box, data []byte, err error) bool {
		return yield(part, gotype.Slice[T](data), err)
	})
}
