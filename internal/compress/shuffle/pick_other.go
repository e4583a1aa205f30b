//go:build !amd64 || purego || noasm

package shuffle

func pickVector(_, _ []byte, _ int, _ []int) int { return 0 }
