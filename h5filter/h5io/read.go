package h5io

import (
	"context"
	"fmt"
	"reflect"

	"github.com/h5filter/h5go/csrc/pages"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// maxReadBytes keeps a small file that claims a vast shape from ending the process.
const maxReadBytes int64 = 4 << 30

// Read fills dst with a dataset, or a [Region] of it, in row-major order. dst
// must have just that many elements.
func Read[T any](ctx context.Context, ds h5filter.Handle, dst []T, opts ...Option) error {
	if o := newOptions(opts); ctx.Err() == nil {
		if done, err := readKept(ds, reflect.TypeFor[T](), gotype.Bytes(dst), &o); done {
			return err
		}
	}
	p, err := newPlan(ctx, opRead, ds, reflect.TypeFor[T](), opts)
	if err != nil {
		return err
	}
	if p.elements.staging != nil {
		return readStaged(p, dst)
	}
	return read(p, gotype.Bytes(dst))
}

// ReadBytes returns a dataset, or a [Region] of it, in the file's own datatype.
// It refuses more than 4 GiB with [h5filter.ErrTooLarge]; [Read] and [Blocks]
// with [Raw] have no such limit.
func ReadBytes(ctx context.Context, ds h5filter.Handle, opts ...Option) ([]byte, error) {
	p, err := newPlan(ctx, opRead, ds, reflect.TypeFor[byte](), append([]Option{Raw()}, opts...))
	if err != nil {
		return nil, err
	}
	if int64(p.size) > maxReadBytes {
		return nil, p.fail(nil, fmt.Errorf("%w: %d bytes, and ReadBytes allocates at most %d; use a Region, Read or Blocks",
			h5filter.ErrTooLarge, p.size, maxReadBytes))
	}
	dst := pages.Make(p.size)
	if err := read(p, dst); err != nil {
		return nil, err
	}
	return dst, nil
}

// read fills dst, which must be just the plan's region.
func read(p *plan, dst []byte) error {
	defer p.meter.publish()
	if err := p.checkLength(len(dst)); err != nil {
		return err
	}
	if p.meter.Direct {
		// The system clears a new page into the cache, and there plain stores are faster.
		p.far = len(dst) >= farBytes && pages.Touched(dst)
		return reader{p}.read(dst)
	}
	return newLibraryReader(p).read(dst)
}
