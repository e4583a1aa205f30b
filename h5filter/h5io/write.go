package h5io

import (
	"context"
	"reflect"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// Write stores data, in row-major order, as a dataset or a [Region] of it. data
// must have just that many elements, and is not changed. Goroutines may write
// different regions at once, even ones that share a chunk.
//
// If an optional stage fails other than by [h5filter.ErrDecline], the chunk is
// stored without it, the write goes on, and that error is returned at the end.
//
// On an MPI file Write is collective: every rank must call it, if need be with
// an empty region.
func Write[T any](ctx context.Context, ds h5filter.Handle, data []T, opts ...Option) error {
	p, err := newPlan(ctx, opWrite, ds, reflect.TypeFor[T](), opts)
	if err != nil {
		return err
	}
	if p.elements.staging != nil {
		return writeStaged(p, data)
	}
	return write(p, gotype.Bytes(data))
}

// write stores src, which must be just the plan's region.
func write(p *plan, src []byte) error {
	defer p.meter.publish()
	if err := p.checkLength(len(src)); err != nil {
		return err
	}
	whole := p.newSpan(p.box, src)
	if p.meter.Direct {
		return writeDirect(p, whole)
	}
	return newLibraryWriter(p).write(whole)
}
