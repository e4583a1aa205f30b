//go:build !amd64 || purego || noasm

package gotype

var useVector = false

func castEights(_, _ *byte, _ int, _, _ uint, _ *[16]byte, _ bool) bool { return false }

func permuteRecords(_, _ *byte, _, _, _ int, _ *byte, _ int) {
	panic("gotype: there are no vector kernels")
}
