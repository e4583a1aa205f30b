package writes

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// reserve takes space for that many bytes past size, without changing the file's
// length. Where the file system cannot do that, only Check guards the file.
func (d Disk) reserve(size, bytes int64) error {
	err := unix.Fallocate(d.descriptor, unix.FALLOC_FL_KEEP_SIZE, size, bytes)
	if err == unix.ENOSPC || err == unix.EDQUOT {
		return fmt.Errorf("%w: the %d bytes that are needed to write and close the file are not free", err, bytes)
	}
	return nil
}

// trim gives back what reserve has taken past the end of the file.
func (d Disk) trim() error {
	if !d.exists() {
		return nil
	}
	var status unix.Stat_t
	if err := unix.Fstat(d.descriptor, &status); err != nil {
		return err
	}
	if status.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil
	}
	return unix.Ftruncate(d.descriptor, status.Size)
}
