package h5io

import (
	"context"
	"fmt"
	"reflect"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// maxReadBytes keeps a small file that claims a vast shape from ending the process.
const maxReadBytes int64 = 4 << 30

// Read fills dst with a dataset, or a [Region] of it, in row-major order. dst
// must have just that many elements.
func Read[T any](ctx context.Context, ds h5filter.Handle, dst []T, opts ...Option) error {
	t, err := newTransfer(ctx, opRead, ds, reflect.TypeFor[T](), opts)
	if err != nil {
		return err
	}
	return t.read(gotype.Bytes(dst))
}

// ReadBytes returns a dataset, or a [Region] of it, in the file's own datatype.
// It refuses more than 4 GiB with [h5filter.ErrTooLarge]; [Read] and [Blocks]
// with [Raw] have no such limit.
func ReadBytes(ctx context.Context, ds h5filter.Handle, opts ...Option) ([]byte, error) {
	t, err := newTransfer(ctx, opRead, ds, reflect.TypeFor[byte](), append([]Option{Raw()}, opts...))
	if err != nil {
		return nil, err
	}
	if int64(t.size) > maxReadBytes {
		return nil, t.fail(nil, fmt.Errorf("%w: %d bytes, and ReadBytes allocates at most %d; use a Region, Read or Blocks",
			h5filter.ErrTooLarge, t.size, maxReadBytes))
	}
	dst := make([]byte, t.size)
	if err := t.read(dst); err != nil {
		return nil, err
	}
	return dst, nil
}

func (t *transfer) read(dst []byte) error {
	defer t.publish()
	if err := t.checkLength(len(dst)); err != nil {
		return err
	}
	if t.pipe == nil {
		return t.readViaLibrary(dst)
	}
	sp := &span{grid.Tiling{Region: t.box, Shape: t.info.Chunk}, dst}
	e := newEngine(t, false, func(w *worker, b *batch, i int) error {
		sp.At(b.first+i, &w.tile)
		return w.decode(t, b, i, dst, sp.Region)
	})
	return e.readAhead(sp, func(first int) (*batch, error) {
		b := t.newBatch(sp, first, nil)
		_, err := t.fetch(b, 0)
		return b, err
	}, t.finishRead)
}

func (t *transfer) finishRead(b *batch) (more bool, err error) {
	defer b.release()
	if b.err != nil {
		return false, t.fail(nil, b.err)
	}
	t.countStored(b.stored.List)
	t.advance(b.elements)
	err = t.stopped()
	return err == nil, err
}
