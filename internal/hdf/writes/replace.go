package writes

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"syscall"
)

var (
	errInUse    = fmt.Errorf("the file is already open, in this process or another: %w", syscall.EWOULDBLOCK)
	errLiveFile = errors.New("the file is being written with SWMR, or its writer was killed; remove it first if you are sure")
)

// CheckReplace returns the reason, if it can see one, why creating a file at path
// would fail or harm another writer. libhdf5 empties a file before it finds out.
func CheckReplace(path string) error {
	if err := CheckName(path); err != nil {
		return err
	}
	file, disk, err := openUnused(path)
	if errors.Is(err, errInUse) {
		return err
	}
	if err != nil {
		return nil // there is no file, or libhdf5 cannot open it either
	}
	defer file.Close()
	status, err := file.Stat()
	if err != nil {
		return err
	}
	if markedLive(file, status.Size()) {
		return errLiveFile
	}
	// The old contents make room on the disk, but not below the file size limit.
	err = disk.Check(0, closingBytes)
	if errors.Is(err, syscall.ENOSPC) {
		return disk.Check(0, closingBytes-status.Size())
	}
	return err
}

// Signature starts a superblock, and so every HDF5 file that has no user block.
const Signature = "\x89HDF\r\n\x1a\n"

// What follows the Signature (HDF5 File Format Specification, section II.A).
const (
	versionAt     = 8
	flagsAt       = 11
	firstWithSWMR = 3 // the version
	swmrFlag      = 1 << 2
	// A superblock lies at 0 or, after a user block, at a power of two from this on.
	leastUserBlock = 512
)

// markedLive reports whether a file's superblock says that a SWMR writer has it
// open. Such a writer holds no lock.
func markedLive(file *os.File, size int64) bool {
	head := make([]byte, flagsAt+1)
	for at := int64(0); at < size; at = max(2*at, leastUserBlock) {
		if _, err := file.ReadAt(head, at); err != nil {
			return false
		}
		if bytes.HasPrefix(head, []byte(Signature)) {
			return head[versionAt] >= firstWithSWMR && head[flagsAt]&swmrFlag != 0
		}
	}
	return false
}
