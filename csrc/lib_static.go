//go:build h5filter_static

package csrc

// #cgo CFLAGS: -DH5F_STATIC
import "C"
