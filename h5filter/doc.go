// Package h5filter lets a plain Go function be an HDF5 filter.
//
// A filter written in C must free and replace a buffer that libhdf5 allocated.
// A [Func] never sees that buffer. It gets a private copy of the chunk and
// returns any slice; if it fails or panics, libhdf5's data is untouched.
//
// [Register] a [Filter], or import one of the packages below this one. Put it
// into a dataset's pipeline as a [Stage]: with [Apply] on any binding's creation
// list, or through package h5io. [Do] returns the Go error behind a failed call
// of another binding, such as gonum.org/v1/hdf5.
//
// # Finding libhdf5
//
// Building needs cgo but no HDF5 headers. At run time the package uses the
// libhdf5 that is linked into the program, else the file that the variable
// H5FILTER_LIBHDF5 names, else the system's. It needs 1.10.5 or later.
package h5filter
