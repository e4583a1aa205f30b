// Package hidezstd keeps the libzstd that github.com/DataDog/zstd compiles into a
// program from being exported by it. Importing the package is all it takes.
//
// An ELF linker exports each function of a program that one of its shared
// libraries defines too. A program that links libhdf5 often gets libzstd.so with
// it, through libcurl. Every library and plugin in that process would then call
// the bundled copy in place of its own, or a mixture of the two.
//
// This is not part of package csrc, because a program that does not import our
// zstd filter must stay free to call a shared libzstd.
package hidezstd

//go:generate sh names.sh
