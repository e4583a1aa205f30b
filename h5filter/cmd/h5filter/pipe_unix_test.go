//go:build unix

package main

import (
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/h5filter/h5go/internal/test/h5test"
)

// fifo returns the path of a pipe that nobody writes to.
func fifo(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "fifo")
	OK(t, syscall.Mkfifo(path, 0o600))
	return path
}
