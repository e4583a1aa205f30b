//go:build !amd64 || purego || noasm

package streamvbyte

var useKernels = false

func encodeSignal(_, _, _ []byte) cursor { return cursor{} }

func decodeSignal(_, _, _ []byte, at cursor) cursor { return at }
