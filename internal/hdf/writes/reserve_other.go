//go:build !linux

package writes

// reserve takes no space ahead on this system, so only Check guards the file.
func (Disk) reserve(_, _ int64) error { return nil }

func (Disk) trim() error { return nil }
