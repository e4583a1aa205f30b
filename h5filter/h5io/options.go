package h5io

import (
	"runtime"
	"slices"

	"github.com/h5filter/h5go/internal/grid"
)

const maxWorkers = 1024

// An Option changes a read, a write or an [Appender].
type Option func(*options)

type options struct {
	region     *grid.Box
	workers    int
	viaLibrary bool
	raw        bool
	progress   func(done, total int64)
	report     *Report
}

func newOptions(opts []Option) options {
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	if o.workers < 1 {
		o.workers = runtime.GOMAXPROCS(0)
	}
	o.workers = min(o.workers, maxWorkers)
	return o
}

// Region selects the box of count elements from start, in place of the whole
// dataset. The slice that is read or written holds just that box.
func Region(start, count []int) Option {
	box := grid.Box{Start: slices.Clone(start), Count: slices.Clone(count)}
	return func(o *options) { o.region = &box }
}

// Workers sets how many goroutines run filters, the caller's included. The
// default, and the meaning of n < 1, is GOMAXPROCS. The file's bytes do not
// depend on it, and the extra memory is a few chunks for each.
func Workers(n int) Option { return func(o *options) { o.workers = n } }

// ViaLibrary uses H5Dread and H5Dwrite, and so runs the filters as callbacks on
// one thread. libhdf5 caches the chunks that it writes: a filter's failure may
// come only from a later call or from Close.
func ViaLibrary() Option { return func(o *options) { o.viaLibrary = true } }

// Raw makes a []byte stand for elements in the file's own datatype and byte
// order, as [ReadBytes] returns them. T must be byte.
func Raw() Option { return func(o *options) { o.raw = true } }

// Progress calls fn, on the caller's goroutine, as the work advances. It counts
// the bytes of the caller's elements. An Appender's total is -1, and fn must not
// call that Appender.
func Progress(fn func(done, total int64)) Option { return func(o *options) { o.progress = fn } }

// WithReport fills r when the work ends, also after an error. An Appender fills
// it at each Flush and at Close. On the way through the library the figures cost
// a flush and a second pass over the stored chunks.
func WithReport(r *Report) Option { return func(o *options) { o.report = r } }

// A Report says how a read or write went.
type Report struct {
	// Direct is true if raw chunks were moved and filtered in parallel, and false
	// if the data went through the library. Reason says why, in words.
	Direct bool
	Reason string
	// RawBytes counts the caller's elements. StoredBytes counts the chunks that
	// hold them, whole, as they are in the file.
	RawBytes, StoredBytes int64
	// Chunks counts those chunks, and Unfiltered the ones among them that are
	// stored without one or more of the dataset's filters. Both are 0 for a
	// dataset without filters; on an MPI file StoredBytes is too.
	Chunks, Unfiltered int64
}
