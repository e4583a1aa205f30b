package h5filter_test

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// quoting is an error that reads the chunk only when it is printed.
type quoting []byte

func (q quoting) Error() string { return "saw " + string(q) }

type fault struct {
	act   h5filter.Func
	cause error
	words []string
}

const faultLimit = 1 << 16

var faults = map[string]fault{
	"error": {func(*h5filter.Chunk) ([]byte, error) { return nil, errBoom }, errBoom, nil},
	"error with a result": {func(c *h5filter.Chunk) ([]byte, error) {
		out, _ := c.Alloc(64)
		return out, errBoom
	}, errBoom, nil},
	"error that quotes the chunk": {func(c *h5filter.Chunk) ([]byte, error) {
		return nil, quoting(append(c.Data[:0], "100%s these bytes"...))
	}, nil, []string{"saw 100%s these bytes"}},
	"panic":            {func(c *h5filter.Chunk) ([]byte, error) { return c.Data[:cap(c.Data)+1], nil }, h5filter.ErrPanic, []string{"failure_test.go"}},
	"panic with error": {func(*h5filter.Chunk) ([]byte, error) { panic(errBoom) }, errBoom, []string{"panicked"}},
	"panic with nil":   {func(*h5filter.Chunk) ([]byte, error) { panic(nil) }, h5filter.ErrPanic, nil}, //nolint:govet // that is the case under test
	"nothing":          {func(*h5filter.Chunk) ([]byte, error) { return nil, nil }, nil, []string{"no bytes"}},
	"far too much":     {func(*h5filter.Chunk) ([]byte, error) { return make([]byte, faultLimit+1), nil }, h5filter.ErrTooLarge, nil},
	"decline":          {func(*h5filter.Chunk) ([]byte, error) { return nil, h5filter.ErrDecline }, h5filter.ErrDecline, nil},
}

// faulty registers Invert, which goes on to the fault while *armed.
func faulty(t *testing.T, f fault) (stage h5filter.Stage, armed *bool) {
	setLimit(t, faultLimit)
	armed = new(bool)
	run := func(c *h5filter.Chunk) ([]byte, error) {
		if _, _ = Invert(c); *armed {
			return f.act(c)
		}
		return c.Data, nil
	}
	return Register(t, filterOf(run, run)), armed
}

func (f fault) check(t *testing.T, err error, op string) {
	t.Helper()
	Fails(t, err, f.cause, f.words...)
	if e, ok := errors.AsType[*h5filter.Error](err); !ok || e.Op != op || e.Filter != testID || e.Name != "probe" {
		t.Fatalf("got %#v, want an Error for %s", e, op)
	}
}

func TestFailureLeavesStoredChunksIntact(t *testing.T) {
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			stage, armed := faulty(t, f)
			ds := oneChunk(t, 64, stage)
			roundTrip(t, ds, Noise(64, 1))
			*armed = true
			f.check(t, write(ds, Noise(64, 2)), "encode")
			_, err := read(ds, 64)
			f.check(t, err, "decode")
			_, err = filterOf(f.act, f.act).RunEncode(nil, Noise(64, 2), nil)
			f.check(t, err, "encode")
			*armed = false
			holds(t, ds, Noise(64, 1))
		})
	}
}

func TestOptionalFailureStoresTheChunkRaw(t *testing.T) {
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			stage, armed := faulty(t, f)
			stage.Optional, *armed = true, true
			ds := oneChunk(t, 64, stage)
			if err := write(ds, Noise(64, 1)); name == "decline" {
				OK(t, err)
			} else {
				f.check(t, err, "encode") // which libhdf5 swallowed
			}
			stored, mask := ReadChunk(t, ds, 0)
			if Equal(t, stored, Noise(64, 1)); mask != 1 {
				t.Errorf("the mask is %d", mask)
			}
			holds(t, ds, Noise(64, 1))

			WriteChunk(t, ds, []int{0}, 0, Noise(65, 1))
			file := New(t, "H5Iget_file_id", ds)
			Must(t, "H5Dclose", ds)
			_, err := read(New(t, "H5Dopen2", file, "d", 0), 64)
			f.check(t, err, "decode")
		})
	}
}

func TestLateFailure(t *testing.T) {
	f := faults["error"]
	stage, armed := faulty(t, f)
	file, _ := File(t, false)
	ds := Spec{Shape: []int{64}, Chunk: []int{64}, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
	call := func(name string, args ...any) error {
		return h5filter.Do(func() error { return Status(name, args...) })
	}

	*armed = true
	OK(t, write(ds, Noise(64, 1))) // only cached
	f.check(t, call("H5Dflush", ds), "encode")
	f.check(t, call("H5Fflush", file, 0), "encode")
	*armed = false
	OK(t, call("H5Dflush", ds)) // the chunk was kept

	*armed = true
	OK(t, write(ds, Noise(64, 2)))
	err := call("H5Dclose", ds)
	f.check(t, err, "encode")
	Fails(t, err, ErrFailed)
	*armed = false
	holds(t, New(t, "H5Dopen2", file, "d", 0), Noise(64, 1))
}

func TestFailureOnTheFillChunk(t *testing.T) {
	f := faults["error"]
	stage, armed := faulty(t, f)
	*armed = true
	file, _ := File(t, false)
	spec := Spec{Shape: []int{64}, Chunk: []int{32}, Stages: []h5filter.Stage{stage}, Tune: fillEarly(t, 7)}
	ds, err := spec.TryCreate(t, file, "mandatory")
	if f.check(t, err, "encode"); ds >= 0 {
		t.Error("the dataset was created")
	}
	spec.Stages[0].Optional = true
	ds, err = spec.TryCreate(t, file, "optional")
	f.check(t, err, "encode")
	holds(t, ds, bytes.Repeat([]byte{7}, 64))
}

func TestChunkPastTheLimit(t *testing.T) {
	called := false
	stage := Register(t, filterOf(Identity, func(c *h5filter.Chunk) ([]byte, error) {
		called = true
		return c.Data, nil
	}))
	ds := oneChunk(t, 100, stage)
	OK(t, write(ds, Noise(100, 1)))
	setLimit(t, 99)
	_, err := read(ds, 100)
	if Fails(t, err, h5filter.ErrTooLarge, "100", "99"); called {
		t.Error("the filter ran")
	}
	file, _ := File(t, false)
	_, err = Spec{Shape: []int{100}, Chunk: []int{100}, Stages: []h5filter.Stage{stage}}.TryCreate(t, file, "d")
	Fails(t, err, h5filter.ErrTooLarge)
}

func TestGoexitIsReported(t *testing.T) {
	Library(t)
	if testenv.Role() == "" {
		out, err := testenv.Child(t, "exit").CombinedOutput()
		if err == nil || !strings.Contains(string(out), "a filter called runtime.Goexit") {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	ds := oneChunk(t, 8, Register(t, filterOf(func(*h5filter.Chunk) ([]byte, error) {
		runtime.Goexit()
		return nil, nil
	}, Identity)))
	go func() { _ = Write(ds, Noise(8, 1)) }()
	select {} // the panic ends the process
}

// A bare call prints its error stack, with the Go error's text on it. Inside Do nothing is printed.
func TestErrorStack(t *testing.T) {
	version := Library(t).Version
	if role := testenv.Role(); role != "" {
		ds := oneChunk(t, 64, Register(t, filterOf(faults["error that quotes the chunk"].act, Identity)))
		Fails(t, write(ds, Noise(64, 1)), ErrFailed)
		if role == "bare" {
			Fails(t, Write(ds, Noise(64, 1)), ErrFailed)
		}
		return
	}
	if out := testenv.Run(t, testenv.Child(t, "do")); strings.Contains(out, "HDF5-DIAG") {
		t.Errorf("libhdf5 printed:\n%s", out)
	}
	want := "filter 40100 (probe): saw 100%s these bytes"
	lateIn114 := version[0] == 1 && version[1] == 14 && version[2] >= 5
	if lateIn114 || version[0] == 2 && version[1] < 2 { // these discard what a filter pushes
		want = "HDF5-DIAG"
	}
	if out := testenv.Run(t, testenv.Child(t, "bare")); !strings.Contains(out, want) {
		t.Errorf("no %q in:\n%s", want, out)
	}
}
