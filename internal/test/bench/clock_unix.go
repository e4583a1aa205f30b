//go:build unix

package main

import (
	"syscall"
	"time"
)

// processorTime returns how long this process has run on all processors together.
func processorTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}
