package h5io

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"

	"github.com/h5filter/h5go/csrc"
)

// libhdf5 does not survive a full disk: it cannot write its index, so the file
// may not open again, or may point at chunks that were never written. A writer
// therefore stops while there is still room to close the file.
const (
	closingBytes    = 32 << 10 // what libhdf5 may need at close, whatever was written
	indexEntryBytes = 128      // and for each new chunk,
	maxIndexBytes   = 32 << 20 // up to the size of its metadata cache
	recheckBytes    = 16 << 20 // other writers use the disk too
)

// room tracks how much may be written before the disk is asked again.
type room struct {
	allowance, index int64
}

// reserve fails unless the disk has room for that many more bytes and chunks.
func (t *transfer) reserve(bytes, chunks int) error {
	r, index := &t.room, int64(chunks)*indexEntryBytes
	r.index = min(r.index+index, maxIndexBytes)
	if r.allowance -= int64(bytes) + index; r.allowance >= 0 {
		return nil
	}
	var name string
	var size uint64
	if err := t.do(func(s *csrc.Scope) { name, size = s.FileName(t.id), s.FileSize(s.FileOf(t.id)) }); err != nil {
		return err
	}
	free, cause := freeSpace(name, size)
	spare := free - int64(bytes) - r.index - closingBytes
	if spare < 0 {
		return fmt.Errorf("%w: %d bytes are free, too few to write %d and close the file", cause, max(free, 0), bytes)
	}
	r.allowance = min(spare/2, recheckBytes)
	return nil
}

// freeSpace returns how far a file of that size can grow, and the error that
// would stop it. A file that is not on a disk, or has been renamed, has no bound.
func freeSpace(name string, size uint64) (free int64, cause error) {
	free = math.MaxInt64
	var disk unix.Statfs_t
	if unix.Statfs(name, &disk) == nil && disk.Blocks > 0 {
		blocks := disk.Bavail
		if os.Geteuid() == 0 {
			blocks = disk.Bfree
		}
		free, cause = int64(blocks*uint64(disk.Bsize)), unix.ENOSPC
	}
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) == nil && limit.Cur < math.MaxInt64 && int64(limit.Cur-size) < free {
		free, cause = int64(limit.Cur-size), unix.EFBIG
	}
	return free, cause
}
