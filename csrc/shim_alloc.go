package csrc

import (
	"fmt"
	"syscall"
)

func outOfMemory(what string) error {
	return fmt.Errorf("allocating %s: %w", what, syscall.ENOMEM)
}
