package h5io

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// A File is an open HDF5 file. It is safe for concurrent use. It must be
// closed: Go runs no exit handlers, so what was not flushed is otherwise lost.
type File struct {
	handle handle
	path   string
	owner  *writes.File // nil if the file is read-only
}

// A FileOption changes how a file is opened.
type FileOption func(*fileOptions)

type fileOptions struct{ csrc.Access }

func newFileOptions(opts []FileOption) (o fileOptions) {
	for _, opt := range opts {
		opt(&o)
	}
	return o
}

// ReadWrite makes [Open] open the file for writing too.
func ReadWrite() FileOption { return func(o *fileOptions) { o.Writable = true } }

// Create creates a file or, as os.Create does, truncates it. It refuses a file
// that a program has open, and leaves that as it is.
func Create(path string, opts ...FileOption) (*File, error) {
	o := newFileOptions(opts)
	o.Writable = true
	return openFile("create", path, o, func(s *csrc.Scope) csrc.ID {
		s.Fail(writes.CheckReplace(path))
		return s.CreateFile(path, o.SWMR)
	})
}

// Open opens a file, read-only unless an option says otherwise.
func Open(path string, opts ...FileOption) (*File, error) {
	o := newFileOptions(opts)
	return openFile("open", path, o, func(s *csrc.Scope) csrc.ID {
		id := s.OpenFile(path, o.Access)
		if o.Writable {
			writes.Of(s, id).Protect(s)
		}
		return id
	})
}

func openFile(op, path string, o fileOptions, open func(*csrc.Scope) csrc.ID) (*File, error) {
	f := &File{path: path}
	f.handle.file = &f.handle
	err := csrc.Do(func(s *csrc.Scope) error {
		id := writes.OpenPrivately(s, func() csrc.ID { return open(s) })
		if o.Writable {
			f.owner = writes.Of(s, id)
		}
		if o.Writable && o.SWMR {
			f.owner.PrepareForSWMR(s)
		}
		f.handle.open(s.Keep(id))
		return nil
	})
	if err != nil {
		return nil, fileError(op, path, explainOpening(err))
	}
	return f, nil
}

// explainOpening adds what libhdf5's own words leave out.
func explainOpening(err error) error {
	switch csrc.CauseOf(err) {
	case csrc.NotHDF5:
		return fmt.Errorf("not an HDF5 file (%w)", err)
	case csrc.OpenForWriting:
		return fmt.Errorf("the file is being written, or its writer was killed; if that used SWMR, "+
			"read it with the option h5io.SWMR, and run h5clear before writing to it again (%w)", err)
	default:
		return err
	}
}

// ID returns the file's hid_t, or -1 after Close or H5close.
func (f *File) ID() int64 { return f.handle.current() }

func (f *File) own() *handle {
	if f == nil {
		return nil
	}
	return &f.handle
}

// Flush stores the rows of every [Appender] in the file, and then flushes it. What
// it covers survives a full disk, and the end of the process between two calls.
// It does not sync the disk, so it does not protect against a loss of power.
func (f *File) Flush() error {
	var rows error
	if f.owner != nil {
		rows = f.owner.StoreRows()
	}
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, f)
		if f.owner != nil {
			f.owner.Flush(s, id)
		}
		return nil
	})
	return errors.Join(rows, fileError("flush", f.path, err))
}

// Close closes all that was opened through f, then flushes and closes the file.
// It returns the failure of a filter that runs only now. When any call returns,
// the file is closed or the error says why not. A second call does nothing else.
func (f *File) Close() error {
	if f == nil {
		return nil
	}
	return f.handle.close(closeSteps{
		before: func(s *csrc.Scope, id csrc.ID) {
			if f.owner != nil {
				f.owner.Finish(s, id)
			}
		},
		staysOpen: func(s *csrc.Scope, id csrc.ID) error {
			if n := s.OpenObjects(id); n > 0 {
				return fmt.Errorf("the file stays open until the %d objects that were opened in it through another binding are closed", n)
			}
			return nil
		},
		describe: func(err error) error { return fileError("close", f.path, err) },
	})
}

// Datasets returns the absolute paths of the datasets in a file, or below a
// group, by name within each group. It follows no soft or external link, and
// enters each group once.
func Datasets(loc h5filter.Handle) ([]string, error) {
	var paths []string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, loc, csrc.File, csrc.Group)
		prefix := strings.TrimSuffix(s.Name(id), "/") + "/"
		for _, entry := range hdf.Walk(context.Background(), s, id) {
			if entry.Err != nil {
				return fmt.Errorf("%q: %w", prefix+entry.Path, entry.Err)
			}
			if entry.Kind == csrc.Dataset {
				paths = append(paths, prefix+entry.Path)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("h5io: list datasets: %w", err)
	}
	return paths, nil
}
