//go:build linktest && linktest_static

package main

// Debian's archive, and what it depends on.

// #cgo CFLAGS: -I/usr/include/hdf5/serial
// #cgo LDFLAGS: -l:libhdf5_serial.a -lcrypto -lcurl -lsz -lz -lm -ldl
import "C"
