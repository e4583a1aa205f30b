// Package h5io reads and writes HDF5 datasets, running their filters on every core.
//
// libhdf5 runs filters on one thread, under its global lock. [Read], [Write],
// [Blocks] and the [Appender] move raw chunks instead, and encode or decode them
// in parallel. Where that cannot give the same result they go through the
// library, and a [Report] says which way they went and why. Either way libhdf5
// is called only on the caller's goroutine, and prints nothing.
//
// It also has the metadata that a pipeline needs: see [CreateGroup], [Members],
// [CreateSoftLink], [Attr] and [SetAttr]. It is not a full binding. For the rest,
// open the file with another one, such as gonum.org/v1/hdf5, and pass its handles
// to this package.
//
// # Element types
//
// T is an integer, a float, a complex number, a bool, a string, or an array or
// struct of them. A struct's fields are matched with the file's members by name,
// which the tag h5:"name" changes; a read may leave members out. A string stands
// for one of fixed or variable length, and for the name of an enum's value. Byte
// arrays also stand for fixed-length strings and opaque types, and integers for
// enums and bitfields.
//
// Elements are converted wherever no value can be lost, as from int16 to float32.
// Any other conversion needs [AllowLoss]. Padding is written and read as zeros.
//
// # Errors
//
// An error about a dataset is an [h5filter.Error], which names the chunk and the
// filter where they are known. After a failed read the destination's contents
// are undefined. After a failed write some chunks are new and the others old.
package h5io
