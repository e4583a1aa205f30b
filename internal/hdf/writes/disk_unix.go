//go:build unix

package writes

import (
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/h5filter/h5go/csrc"
)

// A Disk is the system's side of an open file. It is valid while the file is open.
type Disk struct {
	descriptor int
}

// DiskOf returns the Disk of an open file.
func DiskOf(s *csrc.Scope, file csrc.ID) Disk { return Disk{descriptor: s.Descriptor(file)} }

// room returns how far a file of that size can grow, and the error that would stop it.
func (d Disk) room(size int64) (free int64, cause error) {
	free = math.MaxInt64
	var disk unix.Statfs_t
	// Some file systems that are not on a disk report no blocks at all.
	if unix.Fstatfs(d.descriptor, &disk) == nil && disk.Blocks > 0 {
		// Root may get more than Bavail, but never all of Bfree.
		free, cause = int64(disk.Bavail*uint64(disk.Bsize)), unix.ENOSPC
	}
	var limit syscall.Rlimit // package unix would allocate it, on arm64
	if syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return free, cause
	}
	if belowLimit := int64(limit.Cur) - size; belowLimit < free {
		return belowLimit, unix.EFBIG
	}
	return free, cause
}

// Modified returns the time of the file's last change, or false if it has none.
func (d Disk) Modified() (time.Time, bool) {
	var status unix.Stat_t
	if !d.exists() || unix.Fstat(d.descriptor, &status) != nil {
		return time.Time{}, false
	}
	return time.Unix(status.Mtim.Unix()), true
}

// Duplicate returns a handle on the file that stays valid when libhdf5 closes its
// own, or nil if there is none to be had. Its owner must close it.
func (d Disk) Duplicate() *os.File {
	if !d.exists() {
		return nil
	}
	descriptor, err := unix.FcntlInt(uintptr(d.descriptor), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(descriptor), "the HDF5 file")
}

// OpenPrivately runs open, which returns an object of a file that it may have
// opened, and keeps child processes from inheriting that file. They would hold its
// lock for as long as they live.
func OpenPrivately(s *csrc.Scope, open func() csrc.ID) (object csrc.ID) {
	s.Exclusive(func() {
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		object = open()
		s.Fail(s.Try(func() {
			if disk := DiskOf(s, s.FileOf(object)); disk.exists() {
				unix.CloseOnExec(disk.descriptor)
			}
		}))
	})
	return object
}

// openUnused opens a file for reading and writing, or returns errInUse.
func openUnused(path string) (*os.File, Disk, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, NoDisk, err
	}
	disk := Disk{descriptor: int(file.Fd())}
	if disk.lockedByOthers() {
		_ = file.Close() // nothing was written
		return nil, NoDisk, errInUse
	}
	return file, disk, nil
}

// CheckName returns an error if libhdf5 would give a new file another name than
// path. That happens only on Windows.
func CheckName(_ string) error { return nil }

// lockedByOthers reports whether anyone holds the lock that libhdf5 takes on an open file.
func (d Disk) lockedByOthers() bool {
	err := unix.Flock(d.descriptor, unix.LOCK_EX|unix.LOCK_NB)
	if err == nil {
		_ = unix.Flock(d.descriptor, unix.LOCK_UN) // closing would do it too, but for a child that is just starting
	}
	return err == unix.EWOULDBLOCK
}
