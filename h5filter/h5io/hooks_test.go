//go:build h5filter_hooks

package h5io_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/cgo"
	"slices"
	"syscall"
	"testing"
	"weak"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// watchIDs returns a function that lists the ids that were opened meanwhile and
// are still open. libhdf5 numbers the ids of each kind in order.
func watchIDs(t *testing.T) func() []ID {
	path := filepath.Join(t.TempDir(), "marks.h5")
	marks := func() (ids []ID) {
		OK(t, csrc.Do(func(s *csrc.Scope) error {
			file, space, list := s.CreateFile(path, false), s.NewSpace(nil, nil), s.NewDatasetList()
			datatype := s.CopyType(s.Float(4))
			for _, id := range []csrc.ID{file, space, list, datatype, s.OpenObject(file, "/"), s.CreateDataset(file, "d", datatype, space, list)} {
				ids = append(ids, ID(id))
			}
			return nil
		}))
		return ids
	}
	first := marks()
	return func() (open []ID) {
		for kind, last := range marks() {
			for id := first[kind]; id < last; id++ {
				if Call("H5Iis_valid", id) > 0 {
					open = append(open, id)
				}
			}
		}
		return open
	}
}

// exercise makes every kind of allocation that the shim has.
func exercise(t *testing.T, path string, list []h5filter.Stage) (err error) {
	file, err := h5io.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := h5io.CreateDataset[int32](file, "d", h5io.Layout{Shape: []int{64}, Chunk: []int{32}, Stages: list})
	if err != nil {
		return err
	}
	for _, path := range []h5io.Option{h5io.Workers(1), h5io.ViaLibrary()} {
		got := make([]int32, 40)
		if err := h5io.Write(t.Context(), ds, ramp[int32](40), region(3, 40), path); err != nil {
			return err
		}
		if err := h5io.Read(t.Context(), ds, got, region(3, 40), path); err != nil {
			return err
		}
		Equal(t, got, ramp[int32](40))
	}
	return h5io.Write(t.Context(), ds, []int32{1}, region(0, 1))
}

func TestEveryAllocationMayFail(t *testing.T) {
	Library(t)
	grow := func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, make([]byte, 999)...), nil }
	shrink := func(c *h5filter.Chunk) ([]byte, error) {
		out, err := c.Alloc(len(c.Data) - 999)
		copy(out, c.Data)
		return out, err
	}
	list := slices.Concat(probe(t, grow, shrink), stages(t, "zstd"))
	path, openIDs := filepath.Join(t.TempDir(), "f.h5"), watchIDs(t)
	for nth := 1; ; nth++ {
		csrc.FailAllocation(nth)
		err := exercise(t, path, list)
		if csrc.FailAllocation(0) > 0 { // there were fewer allocations than that
			if OK(t, err); nth < 50 {
				t.Errorf("only %d allocations", nth)
			}
			break
		}
		if err != nil { // Close tries again by itself
			Fails(t, err, syscall.ENOMEM)
		}
		if live := csrc.LiveBlocks(); live != 0 {
			t.Fatalf("failing allocation %d leaves %d blocks", nth, live)
		}
	}
	Equal(t, openIDs(), nil)
}

type numberedError struct{ n [4]int }

func (e *numberedError) Error() string { return fmt.Sprint("failure ", e.n[0]) }

func reachable[T any](pointers []weak.Pointer[T]) (n int) {
	runtime.GC()
	runtime.GC() // sync.Pool lets go at the second
	for _, p := range pointers {
		if p.Value() != nil {
			n++
		}
	}
	return n
}

func TestAMillionCallbacksLeaveNothing(t *testing.T) {
	if !testenv.Isolated(t) {
		return
	}
	const chunks = 500
	total := 1_000_000
	if testing.Short() || testenv.Sanitized {
		total /= 20
	}
	Library(t)
	openIDs, calls := watchIDs(t), 0
	// A token keeps its value reachable: an error, or the filter and what it captured.
	var held []weak.Pointer[numberedError]
	track := func() *numberedError {
		e := &numberedError{[4]int{calls}}
		held = append(held, weak.Make(e))
		return e
	}
	round := func(t *testing.T) {
		captured := track()
		run := func(c *h5filter.Chunk) ([]byte, error) {
			out, err := c.Alloc(len(c.Data))
			switch calls++; {
			case calls%1000 == 0:
				panic(captured)
			case calls%10 == 0:
				return out, track()
			}
			return out, err
		}
		list := probe(t, run, run)
		list[0].Optional = true // so that a write goes on after a failure
		file, _ := File(t, false)
		ds := Spec{Shape: []int{chunks * 16}, Chunk: []int{16}, Stages: list, NoCache: true}.Create(t, file, "d")
		data := make([]byte, chunks*16)
		for end := calls + total/10; calls < end; {
			Fails(t, h5io.Write(t.Context(), ds, data, h5io.ViaLibrary()), nil, "probe")
			Fails(t, h5filter.Do(func() error { return Read(ds, data) }), ErrFailed, "probe")
		}
	}
	t.Run("warm-up", round)
	heap := HeapInUse()
	for range 9 {
		t.Run("round", round)
	}
	const slack = 256 << 10 // far less than the smallest block for each failure
	if grown := HeapInUse() - heap; csrc.LiveBlocks() != 0 || reachable(held) != 0 || grown > slack {
		t.Errorf("after %d calls: %d blocks, %d tokens, and %d more bytes of C heap", calls, csrc.LiveBlocks(), reachable(held), grown)
	}
	Equal(t, openIDs(), nil)

	// The controls: one leak of each kind.
	call, err := csrc.NewCall(false, 0)
	OK(t, err)
	defer call.End()
	defer cgo.NewHandle(track()).Delete()
	space := New(t, "H5Screate", 0)
	Leak(2 * slack)
	if csrc.LiveBlocks() != 1 || reachable(held) != 1 || !slices.Equal(openIDs(), []ID{space}) || heap > 0 && HeapInUse()-heap <= slack {
		t.Error("a deliberate leak went unnoticed")
	}
}
