package h5io

import (
	"context"
	"reflect"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// An Appender adds rows, or frames, to the end of a dataset's first dimension,
// and compresses them in the background. It must be closed, and meanwhile
// nothing else may change the length of that dimension.
//
// After an error, or the end of its context, it drops the rows that it has not
// stored, leaves the dataset at the length of those that it has, and returns
// that error from every method.
type Appender[T any] struct{ stream stream }

// NewAppender returns an Appender for a dataset whose first dimension can grow:
// see [Layout.MaxShape]. It gathers rows until they fill a layer of chunks, so
// its memory is a few such layers for each worker.
func NewAppender[T any](ctx context.Context, ds h5filter.Handle, opts ...Option) (*Appender[T], error) {
	t, err := newTransfer(ctx, opAppend, ds, reflect.TypeFor[T](), opts)
	if err != nil {
		return nil, err
	}
	a := new(Appender[T])
	if err := a.stream.start(t); err != nil {
		return nil, t.fail(nil, err)
	}
	a.stream.leave = adopt(ds, a)
	return a, nil
}

// Append copies in any number of whole rows. A filter's failure may come from a
// later call. Rows that are refused for their length leave the Appender usable.
func (a *Appender[T]) Append(rows []T) error { return a.stream.append(gotype.Bytes(rows)) }

// Flush stores every row so far and flushes the file. After it returns, killing
// the idle process loses nothing. It does not sync the disk.
func (a *Appender[T]) Flush() error { return a.stream.flush(false) }

// Close flushes and ends the Appender, but leaves the dataset open. A second
// call does nothing.
func (a *Appender[T]) Close() error { return a.stream.flush(true) }
