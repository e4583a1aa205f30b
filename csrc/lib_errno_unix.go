//go:build unix

package csrc

import "syscall"

// errnoOf returns the error that C's errno stands for in one of libhdf5's messages.
func errnoOf(number int, _ string) syscall.Errno { return syscall.Errno(number) }
