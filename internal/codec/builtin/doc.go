// Package builtin holds Go versions of libhdf5's own filters, for reading and
// writing raw chunks outside the library. They are not registered: libhdf5 lets
// nothing replace a filter whose id is below 256.
package builtin
