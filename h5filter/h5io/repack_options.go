package h5io

// repackOptions holds the options that only Repack reads.
type repackOptions struct {
	overwrite bool
	warn      func(name string, reason error)
}

// Overwrite lets [Repack] replace a file that exists, once the copy is complete.
func Overwrite() Option { return func(o *options) { o.repack.overwrite = true } }

// Warnings has [Repack] call fn, on the caller's goroutine, for each dataset whose
// filter is missing or that does not get the storage that the plan gave it, and for
// each object that holds references to nothing.
func Warnings(fn func(name string, reason error)) Option {
	return func(o *options) { o.repack.warn = fn }
}
