package h5io

import (
	"cmp"
	"context"
	"reflect"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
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
	t, err := newTransfer(ctx, opWrite, ds, reflect.TypeFor[T](), opts)
	if err != nil {
		return err
	}
	defer t.publish()
	src := gotype.Bytes(data)
	if err := t.checkLength(len(src)); err != nil {
		return err
	}
	sp := &span{grid.Tiling{Region: t.box, Shape: t.info.Chunk}, src}
	if t.pipe == nil {
		return cmp.Or(t.writeViaLibrary(sp), t.skipped)
	}
	if sp.Len() > t.batchLen() {
		// Reading a chunk stores it if libhdf5 has it cached, and when that happens
		// among our writes depends on the number of workers.
		if err := t.do(func(s *csrc.Scope) { s.FlushDataset(t.id) }); err != nil {
			return t.fail(nil, err)
		}
	}
	w := newWriter(t, false)
	defer w.engine.stop()
	if err := w.submit(sp); err != nil {
		return err
	}
	return cmp.Or(w.drain(), t.skipped)
}
