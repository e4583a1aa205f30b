package main

import (
	"os"
	"testing"
)

// fifo returns the path of a device, since a directory cannot hold a pipe on Windows.
func fifo(*testing.T) string { return os.DevNull }
