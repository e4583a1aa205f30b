package h5test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// ErrFailed is all that a bare call says about its failure.
var ErrFailed = errors.New("code -1")

// Status is Call with the result as an error.
func Status(name string, args ...any) error {
	if Call(name, args...) < 0 {
		return ErrFailed
	}
	return nil
}

// File creates a file in the test's directory, in the oldest or the latest format.
func File(t testing.TB, latest bool) (file ID, path string) {
	t.Helper()
	lib := Library(t)
	access := New(t, "H5Pcreate", Global("H5P_CLS_FILE_ACCESS_ID_g"))
	newest := 5 // H5F_LIBVER_LATEST
	if lib.Version[0] == 1 {
		newest = lib.Version[1]/2 - 3
	}
	oldest := 0
	if latest {
		oldest = newest
	}
	Must(t, "H5Pset_libver_bounds", access, oldest, newest)
	path = filepath.Join(t.TempDir(), "test file é.h5")
	const truncate = 2
	return New(t, "H5Fcreate", path, truncate, 0, access), path
}

// Spec describes a dataset.
type Spec struct {
	Type                   ID // uint8 if 0
	Shape, MaxShape, Chunk []int
	Stages                 []h5filter.Stage // set unchecked
	Tune                   func(list ID)    // further changes to the creation list
	NoCache                bool             // filters run within H5Dwrite
}

// List returns the spec's creation list.
func (s Spec) List(t testing.TB) ID {
	t.Helper()
	Library(t)
	list := New(t, "H5Pcreate", Global("H5P_CLS_DATASET_CREATE_ID_g"))
	if s.Chunk != nil {
		Must(t, "H5Pset_chunk", list, len(s.Chunk), s.Chunk)
	}
	for _, stage := range s.Stages {
		Must(t, "H5Pset_filter", list, stage.ID, stage.Optional, len(stage.Params), stage.Params)
	}
	if s.Tune != nil {
		s.Tune(list)
	}
	return list
}

// TryCreate creates the dataset inside h5filter.Do, and closes it at the end of the test.
func (s Spec) TryCreate(t testing.TB, loc h5filter.Handle, name string) (ds ID, err error) {
	t.Helper()
	list, space := s.List(t), New(t, "H5Screate_simple", len(s.Shape), s.Shape, s.MaxShape)
	if s.Type == 0 {
		s.Type = Global("H5T_NATIVE_UINT8_g")
	}
	access := New(t, "H5Pcreate", Global("H5P_CLS_DATASET_ACCESS_ID_g"))
	if s.NoCache {
		// The last argument is a double, which Call cannot pass, so set the property.
		Must(t, "H5Pset", access, "rdcc_nbytes", new(uint64))
	}
	err = h5filter.Do(func() error {
		if ds = Open("H5Dcreate2", loc, name, s.Type, space, 0, list, access); ds < 0 {
			return ErrFailed
		}
		return nil
	})
	closeLater(t, ds)
	return ds, err
}

// Create is TryCreate, and fails the test on an error.
func (s Spec) Create(t testing.TB, loc h5filter.Handle, name string) ID {
	t.Helper()
	ds, err := s.TryCreate(t, loc, name)
	if err != nil {
		t.Fatal(err)
	}
	return ds
}

// Write writes a whole dataset, in its own datatype, with a bare H5Dwrite.
func Write(ds h5filter.Handle, data any) error { return transfer("H5Dwrite", ds, data) }

// Read reads a whole dataset, in its own datatype, with a bare H5Dread.
func Read(ds h5filter.Handle, data any) error { return transfer("H5Dread", ds, data) }

func transfer(function string, ds h5filter.Handle, data any) error {
	datatype := Open("H5Dget_type", ds)
	defer Call("H5Tclose", datatype)
	return Status(function, ds, datatype, 0, 0, 0, data)
}

// WriteChunk stores raw bytes as a chunk.
func WriteChunk(t testing.TB, ds h5filter.Handle, offset []int, mask uint32, data []byte) {
	t.Helper()
	Must(t, "H5Dwrite_chunk", ds, 0, mask, offset, len(data), data)
}

// ReadChunk returns a chunk as it is stored, or nothing if it was never written.
func ReadChunk(t testing.TB, ds h5filter.Handle, offset ...int) (data []byte, mask uint32) {
	t.Helper()
	offsets := make([]uint64, len(offset))
	for d, n := range offset {
		offsets[d] = uint64(n)
	}
	chunks := csrc.Chunks{List: make([]csrc.Chunk, 1)}
	err := csrc.Do(func(s *csrc.Scope) error {
		s.ReadChunks(ds.ID(), offsets, &chunks, 0, 1<<30)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return chunks.Bytes(0), chunks.List[0].Mask
}

// Register registers a filter for the length of the test, and returns its stage.
// Call it before creating datasets, so that they are closed first.
func Register(t testing.TB, f h5filter.Filter) h5filter.Stage {
	t.Helper()
	if err := h5filter.Register(f); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h5filter.Unregister(f.ID); err != nil {
			t.Error(err)
		}
	})
	return h5filter.Stage{ID: f.ID}
}

// Identity is a Func that changes nothing.
func Identity(c *h5filter.Chunk) ([]byte, error) { return c.Data, nil }

// Invert is a Func that inverts every bit in place, and so undoes itself.
func Invert(c *h5filter.Chunk) ([]byte, error) {
	for i := range c.Data {
		c.Data[i] ^= 0xff
	}
	return c.Data, nil
}
