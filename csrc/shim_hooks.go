//go:build h5filter_hooks

package csrc

/*
#cgo CFLAGS: -DH5F_HOOKS
#include "shim_alloc.h"
*/
import "C"

// LiveBlocks returns the number of C blocks that the shim holds. Like all of this
// file it is for tests, and only builds with the tag h5filter_hooks have it.
func LiveBlocks() int { return int(C.h5f_live_blocks()) }

// FailAllocation makes the shim's nth allocation from now fail, or none if nth
// is 0. It returns what was left of the previous count.
func FailAllocation(nth int) int { return int(C.h5f_fail_allocation(C.long(nth))) }
