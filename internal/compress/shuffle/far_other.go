//go:build !amd64 || purego || noasm

package shuffle

func streamVector(_, _ []byte, _, _ int) (first, end int) { return 0, 0 }

// Prefetch does nothing on this processor.
func Prefetch([]byte) {}
