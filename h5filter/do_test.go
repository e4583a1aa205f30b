package h5filter_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// failsWithFirstByte fails to encode any chunk that does not start with 0.
func failsWithFirstByte(t *testing.T) h5filter.Stage {
	return Register(t, filterOf(func(c *h5filter.Chunk) ([]byte, error) {
		if c.Data[0] != 0 {
			return nil, fmt.Errorf("%w <%d>", errBoom, c.Data[0])
		}
		return c.Data, nil
	}, Identity))
}

func TestDoPassesErrorsThrough(t *testing.T) {
	file, _ := File(t, false)
	if err := h5filter.Do(func() error { return errBoom }); err != errBoom { //nolint:errorlint // it must not be wrapped
		t.Errorf("got %v", err)
	}
	err := h5filter.Do(func() error { return Status("H5Dopen2", file, "absent", 0) })
	Fails(t, err, ErrFailed, "libhdf5", "absent")
}

func TestDoNests(t *testing.T) {
	ds := oneChunk(t, 1, failsWithFirstByte(t))
	var inner error
	OK(t, h5filter.Do(func() error {
		inner = write(ds, []byte{1})
		return nil
	}))
	Fails(t, inner, errBoom, "<1>")
	Fails(t, h5filter.Do(func() error {
		_, inner, _ = Write(ds, []byte{2}), write(ds, []byte{0}), Write(ds, []byte{3})
		return nil
	}), errBoom, "<2>")
	OK(t, inner)
}

func TestDoSurvivesAPanic(t *testing.T) {
	ds := oneChunk(t, 1, failsWithFirstByte(t))
	func() {
		defer func() { Fails(t, recover().(error), errBoom) }()
		_ = h5filter.Do(func() error { panic(errors.Join(errBoom, Write(ds, []byte{1}))) })
	}()
	done := make(chan error)
	go func() { done <- write(ds, []byte{0}) }()
	OK(t, <-done)
}

func TestEachGoroutineGetsItsOwnError(t *testing.T) {
	ds := oneChunk(t, 1, failsWithFirstByte(t))
	var all sync.WaitGroup
	for g := range 32 {
		all.Go(func() {
			for range 50 {
				err := write(ds, []byte{byte(g)})
				if g == 0 && err != nil || g != 0 && !strings.Contains(fmt.Sprint(err), fmt.Sprintf("<%d>", g)) {
					t.Errorf("goroutine %d got %v", g, err)
					return
				}
			}
		})
	}
	all.Wait()
}

// A callback under a bare call holds libhdf5's lock, so it must never wait for
// one of ours that another goroutine holds on its way into libhdf5.
func TestBareCallsBesideDo(t *testing.T) {
	if !Library(t).ThreadSafe {
		t.Skip("this libhdf5 allows no bare calls from two goroutines")
	}
	churn := func(i int) error { return errors.Join(h5filter.Register(tagger(i)), h5filter.Unregister(tagger(i).ID)) }
	ds := oneChunk(t, 1, Register(t, filterOf(Identity, func(c *h5filter.Chunk) ([]byte, error) {
		return c.Data, h5filter.Do(func() error { return churn(1) })
	})))
	OK(t, write(ds, []byte{0}))
	var all sync.WaitGroup
	for _, job := range []func() error{
		func() error { return Read(ds, make([]byte, 1)) },
		func() error { return write(ds, []byte{0}) },
		func() error { return churn(2) },
	} {
		all.Go(func() {
			for range 100 {
				if err := job(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
}

func TestDoNamesAMissingFilter(t *testing.T) {
	if !testenv.Isolated(t, "HDF5_PLUGIN_PRELOAD=::") {
		return
	}
	file, path := File(t, false)
	ds := Spec{Shape: []int{4}, Chunk: []int{4}, Stages: []h5filter.Stage{zstd.Options{}.Stage()}}.Create(t, file, "d")
	OK(t, write(ds, Noise(4, 1)))
	Must(t, "H5Dclose", ds)
	Must(t, "H5Fclose", file)
	OK(t, h5filter.Unregister(zstd.ID))
	file = New(t, "H5Fopen", path, 1, 0)
	_, reading := read(New(t, "H5Dopen2", file, "d", 0), 4)
	_, creating := Spec{Shape: []int{4}, Chunk: []int{4}, Stages: []h5filter.Stage{zstd.Options{}.Stage()}}.TryCreate(t, file, "new")
	for _, err := range []error{reading, creating} {
		Fails(t, err, h5filter.ErrUnknownFilter, "32015", "zstd", `import _ "github.com/h5filter/h5go/h5filter/zstd"`)
	}
}

func TestFiltersReturnAfterH5close(t *testing.T) {
	if !testenv.Isolated(t, "HDF5_PLUGIN_PRELOAD=::") {
		return
	}
	// A bare call that fails leaves entries on its thread's error stack, and H5close
	// on another thread cannot finish while they are there.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for range 3 {
		roundTrip(t, oneChunk(t, 100, zstd.Options{}.Stage()), Noise(100, 1))
		Must(t, "H5close")
		if Call("H5Zfilter_avail", zstd.ID) > 0 {
			t.Fatal("H5close kept the filter, so this test shows nothing")
		}
	}
}

func TestNoLibrary(t *testing.T) {
	if testenv.Role() == "" {
		testenv.Run(t, testenv.Child(t, "absent", "H5FILTER_LIBHDF5="+filepath.Join(t.TempDir(), "libhdf5.so")))
		return
	}
	// All of this works without one.
	stage := Register(t, filterOf(Invert, Invert))
	_, err := filterOf(Invert, Invert).RunEncode(nil, []byte{1}, nil)
	OK(t, err)
	_, err = h5filter.Parse("shuffle|probe")
	OK(t, err)

	advice, otherLibrary := "apt install libhdf5-dev", "libm.so.6"
	if runtime.GOOS == "windows" {
		advice, otherLibrary = "vcpkg install hdf5", "kernel32.dll"
	}
	Fails(t, h5filter.Apply(ID(1), stage), h5filter.ErrNoLibrary, os.Getenv("H5FILTER_LIBHDF5"), advice)
	t.Setenv("H5FILTER_LIBHDF5", otherLibrary)
	Fails(t, h5filter.Do(func() error { return nil }), h5filter.ErrNoLibrary, otherLibrary)
}

func TestImportOpensNoLibrary(t *testing.T) {
	testenv.Linux(t, "to read /proc")
	if !testenv.Isolated(t) {
		return
	}
	loaded := func() bool {
		maps, err := os.ReadFile("/proc/self/maps")
		if err != nil {
			testenv.Missing(t, "/proc")
		}
		return strings.Contains(string(maps), "libhdf5")
	}
	if Register(t, filterOf(Invert, Invert)); loaded() {
		t.Fatal("libhdf5 was loaded before its first use")
	}
	if Library(t); !loaded() {
		t.Fatal("libhdf5 is not to be seen even after its first use")
	}
}
