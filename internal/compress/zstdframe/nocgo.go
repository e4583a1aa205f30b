//go:build !cgo

package zstdframe

// The encoder needs cgo. Without it the build stops in this package, whose message says what to do.
import _ "github.com/h5filter/h5go/csrc"
