//go:build linktest && !linktest_static

package main

// #cgo pkg-config: hdf5-serial
import "C"
