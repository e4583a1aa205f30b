//go:build !cgo

package csrc

// The compiler's complaint about this line is the message that the user reads.
const _ int = "h5filter needs cgo: install a C compiler and set CGO_ENABLED=1"
