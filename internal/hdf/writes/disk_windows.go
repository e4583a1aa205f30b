package writes

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode"

	"golang.org/x/sys/windows"

	"github.com/h5filter/h5go/csrc"
)

// A Disk is the system's side of an open file. It is valid while the file is open.
type Disk struct {
	// descriptor only tells files apart. It belongs to libhdf5's C runtime, which
	// may not be ours, so no call can take it.
	descriptor int
	// dir is the absolute path of the directory that holds the file, or nil if that is not known.
	dir *uint16
}

// DiskOf returns the Disk of an open file.
func DiskOf(s *csrc.Scope, file csrc.ID) Disk {
	return Disk{descriptor: s.Descriptor(file), dir: directoryOf(s.FileName(file))}
}

// Duplicate returns nil, since no call can take the descriptor.
func (Disk) Duplicate() *os.File { return nil }

// directoryOf returns the absolute path of the directory that holds a file, as Windows
// takes it, or nil.
func directoryOf(path string) *uint16 {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil
	}
	// A link may lead to another disk.
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		path = target
	}
	// The name of a network share must end in a backslash.
	dir, err := windows.UTF16PtrFromString(strings.TrimSuffix(filepath.Dir(path), `\`) + `\`)
	if err != nil {
		return nil
	}
	return dir
}

// room returns how far a file can grow, and the error that would stop it.
func (d Disk) room(_ int64) (free int64, cause error) {
	if d.dir == nil {
		return math.MaxInt64, nil
	}
	var withinQuota uint64
	if err := windows.GetDiskFreeSpaceEx(d.dir, &withinQuota, nil, nil); err != nil {
		return math.MaxInt64, nil
	}
	return int64(min(withinQuota, math.MaxInt64)), syscall.ENOSPC
}

// Modified returns false: Windows need not update a file's time until its writer closes it.
func (Disk) Modified() (time.Time, bool) { return time.Time{}, false }

// OpenPrivately runs open, which returns an object of a file that it may have
// opened. Child processes do not inherit that file: on Windows, Go gives them only
// the handles that it is told to.
func OpenPrivately(s *csrc.Scope, open func() csrc.ID) (object csrc.ID) {
	s.Exclusive(func() { object = open() })
	return object
}

// openUnused opens a file for reading and writing, or returns errInUse. Not every
// libhdf5 locks its files on Windows, but the system knows whether a file is open.
func openUnused(path string) (*os.File, Disk, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, NoDisk, err
	}
	const shareWithNobody = 0
	handle, err := windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE, shareWithNobody,
		nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, NoDisk, errInUse
	}
	if err != nil {
		return nil, NoDisk, err
	}
	return os.NewFile(uintptr(handle), path), Disk{dir: directoryOf(path)}, nil
}

// CheckName returns an error if libhdf5 would give a new file another name than path.
func CheckName(path string) error {
	lib, err := csrc.Bind()
	if err != nil {
		return err
	}
	return checkName(path, lib, windows.GetACP())
}

const utf8CodePage = 65001

// checkName knows the releases that read a path in the system's code page, and not as UTF-8.
func checkName(path string, lib *csrc.Library, codePage uint32) error {
	usesCodePage := lib.Before(1, 10, 6) || !lib.Before(1, 14, 4) && lib.Before(1, 14, 6)
	beyondASCII := strings.ContainsFunc(path, func(r rune) bool { return r > unicode.MaxASCII })
	if usesCodePage && beyondASCII && codePage != utf8CodePage {
		return fmt.Errorf("on Windows, libhdf5 %s garbles a path that is not all ASCII; use 1.14.6 or later", lib.VersionString())
	}
	return nil
}
