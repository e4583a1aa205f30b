package h5io

import (
	"fmt"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
)

// A File is an open HDF5 file. It is safe for concurrent use. It must be
// closed: Go runs no exit handlers, so a written file that is left open is lost.
type File struct {
	handle handle
	path   string
}

// A FileOption changes how a file is opened.
type FileOption func(*fileOptions)

type fileOptions struct{ writable bool }

// ReadWrite makes [Open] open the file for writing too.
func ReadWrite() FileOption { return func(o *fileOptions) { o.writable = true } }

// Create creates a file or, as os.Create does, truncates it.
func Create(path string, opts ...FileOption) (*File, error) {
	return openFile("create", path, func(s *csrc.Scope) csrc.ID { return s.CreateFile(path) })
}

// Open opens a file, read-only unless an option says otherwise.
func Open(path string, opts ...FileOption) (*File, error) {
	var o fileOptions
	for _, opt := range opts {
		opt(&o)
	}
	return openFile("open", path, func(s *csrc.Scope) csrc.ID { return s.OpenFile(path, o.writable) })
}

func openFile(op, path string, open func(*csrc.Scope) csrc.ID) (*File, error) {
	f := &File{path: path}
	err := csrc.Do(func(s *csrc.Scope) error {
		f.handle.open(s.Keep(open(s)))
		return nil
	})
	if libraryFailure(err).Mentions("file signature not found") {
		err = fmt.Errorf("not an HDF5 file (%w)", err)
	}
	if err != nil {
		return nil, fileError(op, path, err)
	}
	return f, nil
}

// ID returns the file's hid_t, or -1 after Close or H5close.
func (f *File) ID() int64 { return f.handle.current() }

// Close closes the datasets that were opened through f, then flushes and closes
// the file. It returns the failure of a filter that runs only now. A second
// call does nothing.
func (f *File) Close() error {
	if f == nil {
		return nil
	}
	return f.handle.close((*csrc.Scope).FlushFile, func(err error) error { return fileError("close", f.path, err) })
}

// Datasets returns the absolute paths of the datasets in a file, or below a
// group, by name within each group. It follows no soft or external link, and
// enters each group once.
func Datasets(loc h5filter.Handle) ([]string, error) {
	var paths []string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, loc, csrc.File, csrc.Group)
		prefix := strings.TrimSuffix(s.Name(id), "/") + "/"
		for _, link := range s.HardLinks(id) {
			err := s.Try(func() {
				if s.Kind(s.OpenObject(id, link)) == csrc.Dataset {
					paths = append(paths, prefix+link)
				}
			})
			if err != nil {
				return fmt.Errorf("%q: %w", prefix+link, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("h5io: list datasets: %w", err)
	}
	return paths, nil
}
