// Package csrc is the module's boundary with C and libhdf5.
//
// It is not for outside use, and no promise of compatibility covers it: use
// packages h5filter and h5io. It is a package so that its C files are vendored
// and rebuilt like any other source.
//
// It has three jobs, and the names of its files show them:
//
//   - shim_: libhdf5 calls a Go filter, on a fresh copy of the chunk.
//   - lib_: Go finds libhdf5 and calls it.
//   - plugin: a Go filter runs inside another program.
package csrc
