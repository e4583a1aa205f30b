package h5io

import (
	"slices"

	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
)

// An Option changes a read, a write or an [Appender].
type Option func(*options)

type options struct {
	region        *grid.Box
	engine        engine.Config
	viaLibrary    bool
	raw           bool
	lossy         bool // conversions of the element type may lose values
	keepBits      *int
	skipUnwritten bool
	progress      func(done, total int64)
	report        *Report
	repack        repackOptions
}

func newOptions(opts []Option) options {
	var o options
	for _, opt := range opts {
		opt(&o)
	}
	return o
}

// Region selects the box of count elements from start, in place of the whole
// dataset. The slice that is read or written holds just that box.
func Region(start, count []int) Option {
	both := slices.Concat(start, count)
	box := grid.Box{Start: slices.Clip(both[:len(start)]), Count: both[len(start):]}
	return func(o *options) { o.region = &box }
}

// Workers sets how many goroutines run filters, the caller's included. The
// default, and the meaning of n < 1, is GOMAXPROCS. The bytes that [Write] and an
// [Appender] leave in a file do not depend on it.
func Workers(n int) Option { return func(o *options) { o.engine.Workers = n } }

// MaxInFlight caps the bytes that the workers and their chunks hold at one time.
// The default, and the meaning of bytes < 1, is 256 MiB. However small the cap, one
// chunk is worked on; however many the workers, only as many run as fit under it.
func MaxInFlight(bytes int) Option { return func(o *options) { o.engine.MaxBytes = bytes } }

// KeepBits rounds floats to n bits of mantissa on their way into the file, as
// netCDF's BitRound does, so that they compress better. The relative error is at
// most 2 to the power of -(n+1), and twice that for the few values that would
// otherwise become infinite. Zero, NaN, infinities and the fill value stay as they
// are, and so does the caller's slice. Readers need no filter for it.
//
// The dataset must hold float32 or float64, and n must not be negative. Reads
// refuse the option.
func KeepBits(n int) Option { return func(o *options) { o.keepBits = &n } }

// SkipUnwritten makes [Blocks] pass over the chunks that were never written, so
// that its time follows the chunks that exist.
func SkipUnwritten() Option { return func(o *options) { o.skipUnwritten = true } }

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
