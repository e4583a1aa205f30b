package csrc

// #include "shim_alloc.h"
import "C"

import (
	"fmt"
	"syscall"
)

func outOfMemory(what string) error {
	return fmt.Errorf("allocating %s: %w", what, syscall.ENOMEM)
}

// LiveBlocks returns the number of C blocks that the shim holds. It is for tests.
func LiveBlocks() int { return int(C.h5f_live_blocks()) }

// FailAllocation makes the shim's nth allocation from now fail, or none if nth
// is 0. It returns what was left of the previous count. It is for tests.
func FailAllocation(nth int) int { return int(C.h5f_fail_allocation(C.long(nth))) }
