// Package csrc is the module's boundary with C and libhdf5.
//
// It is not for outside use, and no promise of compatibility covers it: use
// packages h5filter and h5io. It is a package so that its C files are vendored
// and rebuilt like any other source.
package csrc
