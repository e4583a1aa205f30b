package h5io

import (
	"context"
	"reflect"
	"runtime"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// An Appender adds rows, or frames, to the end of a dataset's first dimension,
// and compresses them in the background. It must be closed, and meanwhile
// nothing else may change the length of that dimension.
//
// The dataset's length covers only rows that are wholly stored, at every moment.
// After an error, or the end of its context, it drops the rows that it has not
// stored, leaves the dataset at the length of those that it has, and returns
// that error from every method.
type Appender[T any] struct {
	stream stream
	staged *stagedRows // nil unless the elements are staged
}

// NewAppender returns an Appender for a dataset whose first dimension can grow:
// see [Layout.MaxShape]. It gathers rows until they fill a layer of chunks, so
// it holds at least one such layer, whatever [MaxInFlight] says.
func NewAppender[T any](ctx context.Context, ds h5filter.Handle, opts ...Option) (*Appender[T], error) {
	p, err := newPlan(ctx, opAppend, ds, reflect.TypeFor[T](), opts)
	if err != nil {
		return nil, err
	}
	a := new(Appender[T])
	if err := a.stream.start(p, ds); err != nil {
		return nil, p.fail(nil, err)
	}
	if p.elements.staging != nil {
		a.staged = new(stagedRows)
		// The dataset may close the stream, which knows nothing of the texts.
		runtime.AddCleanup(a, (*csrc.Texts).Release, &a.staged.texts)
	}
	return a, nil
}

// Append copies in any number of whole rows. A filter's failure may come from a
// later call. Rows that are refused for their length, or for a string that cannot
// be stored, leave the Appender usable.
func (a *Appender[T]) Append(rows []T) error {
	if a.staged != nil {
		return a.staged.append(&a.stream, gotype.Bytes(rows))
	}
	return a.stream.append(gotype.Bytes(rows))
}

// Flush stores every row so far and flushes the file. Those rows survive a full
// disk, and the end of the process between two calls. It does not sync the disk.
func (a *Appender[T]) Flush() error { return a.stream.flush() }

// Close flushes and ends the Appender, but leaves the dataset open. A second
// call does nothing.
func (a *Appender[T]) Close() error { return a.stream.Close() }
