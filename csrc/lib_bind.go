package csrc

// #include "lib_bind.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"
)

// ErrNoLibrary is h5filter.ErrNoLibrary.
var ErrNoLibrary = errors.New("no usable libhdf5")

// Library describes the libhdf5 in use.
type Library struct {
	Path       string
	Version    [3]int
	ThreadSafe bool
	Parallel   bool // built with MPI
}

var (
	binding sync.Mutex
	bound   atomic.Pointer[Library]
)

// Bind finds libhdf5 on first use. A failed search is tried again next time.
func Bind() (*Library, error) {
	return bindOnce(func() error {
		if inPlugin {
			return errors.New("a plugin learns of its libhdf5 only after its init functions have run")
		}
		if C.h5f_linked() {
			return bindLinked()
		}
		if name := os.Getenv("H5FILTER_LIBHDF5"); name != "" {
			return bindNamed(name)
		}
		return bindInstalled()
	})
}

func bindOnce(fillTable func() error) (*Library, error) {
	if lib := bound.Load(); lib != nil {
		return lib, nil
	}
	binding.Lock()
	defer binding.Unlock()
	if lib := bound.Load(); lib != nil {
		return lib, nil
	}
	if err := fillTable(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoLibrary, err)
	}
	keepFromClosingAtExit()
	lib := describeLibrary()
	if lib.Before(1, 10, 5) {
		return nil, fmt.Errorf("%w: %s is version %s; install 1.10.5 or later", ErrNoLibrary, lib.Path, lib.VersionString())
	}
	bound.Store(lib)
	return lib, nil
}

// Before reports whether the library is older than the given version.
func (l *Library) Before(major, minor, release int) bool {
	return cmp.Or(l.Version[0]-major, l.Version[1]-minor, l.Version[2]-release) < 0
}

// Library returns the libhdf5 in use.
func (s *Scope) Library() *Library { return bound.Load() }

// VersionString returns the version as "1.14.6".
func (l *Library) VersionString() string {
	return fmt.Sprintf("%d.%d.%d", l.Version[0], l.Version[1], l.Version[2])
}

func describeLibrary() *Library {
	var major, minor, release C.uint
	var safe C.hbool_t
	C.h5f_H5get_libversion(&major, &minor, &release)
	C.h5f_H5is_library_threadsafe(&safe)
	return &Library{
		Path:       libraryPath(unsafe.Pointer(C.h5f_lib.H5Zregister)),
		Version:    [3]int{int(major), int(minor), int(release)},
		ThreadSafe: bool(safe),
		Parallel:   C.h5f_lib.H5Fget_mpi_atomicity != nil && C.h5f_lib.H5Pset_dxpl_mpio != nil,
	}
}

// bindLinked never turns to another library: the ids of two would collide.
func bindLinked() error {
	if missing := C.h5f_bind_linked(); missing != nil {
		return fmt.Errorf("the libhdf5 linked into this program lacks %s; if it is a static library, "+
			"build with -tags h5filter_static, and otherwise link 1.10.5 or later", C.GoString(missing))
	}
	return nil
}

func bindNamed(name string) error {
	handle, why := openLibrary(name)
	if handle == nil {
		return fmt.Errorf("H5FILTER_LIBHDF5: %s; point it at libhdf5's shared library, or unset it and %s", why, installAdvice)
	}
	return bindHandle(name, handle)
}

func bindHandle(name string, handle unsafe.Pointer) error {
	if missing := C.h5f_bind_handle(handle); missing != nil {
		return fmt.Errorf("%s lacks %s, so it is not libhdf5 1.10.5 or later", name, C.GoString(missing))
	}
	return nil
}

// bindInstalled prefers a library that the process has already loaded.
func bindInstalled() error {
	names := libraryNames()
	for _, name := range names {
		handle := loadedLibrary(name)
		if handle != nil {
			return bindHandle(name, handle)
		}
	}

	var broken string
	for _, name := range names {
		handle, why := openLibrary(name)
		if handle != nil {
			return bindHandle(name, handle)
		}
		if broken == "" && isThere(name, why) {
			broken = fmt.Sprintf(" (%s is there, but: %s)", name, why)
		}
	}
	return fmt.Errorf("none was found%s; %s, or set H5FILTER_LIBHDF5 to its path", broken, installAdvice)
}

// Symbol returns the address of any symbol of a shared libhdf5, or nil. Tests
// use it to act as another binding.
func Symbol(name string) unsafe.Pointer {
	if _, err := Bind(); err != nil {
		return nil
	}
	return C.h5f_symbol(cString(name))
}

// cString returns s, terminated, in Go memory: C may use it for one call.
func cString(s string) *C.char {
	return (*C.char)(unsafe.Pointer(&append([]byte(s), 0)[0]))
}
