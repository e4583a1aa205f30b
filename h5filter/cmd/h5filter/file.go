package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// A file is an HDF5 file that is open for reading.
type file struct {
	*h5io.File
	size int64
}

// openFile's errors leave the path for the caller to name.
func openFile(path string) (*file, error) {
	info, err := os.Stat(path)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, e.Err
	}
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("not an HDF5 file: it is a directory")
	case !info.Mode().IsRegular(): // opening a FIFO would wait for a writer
		return nil, errors.New("not an HDF5 file: it is a pipe, socket or device")
	}
	f, err := h5io.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return &file{f, info.Size()}, nil
}

// An entry is a dataset's path or, with err, that of an object that cannot be read.
type entry struct {
	path string
	err  error
}

// entries lists each dataset once, however many names it has. It follows only
// hard links and, unlike h5io.Datasets, goes on past a damaged object.
func (f *file) entries(ctx context.Context) []entry {
	var list []entry
	seen := map[uint64]bool{}
	var visit func(path string)
	visit = func(path string) {
		isDataset, children, err := f.look(path + "/")
		if isDataset || err != nil {
			list = append(list, entry{max(path, "/"), err})
		}
		// All of a group's links are claimed first, so that a link back to the
		// root, whose address is unknown, finds nothing new there.
		var fresh []string
		for _, child := range children {
			if !seen[child.Address] {
				seen[child.Address], fresh = true, append(fresh, child.Name)
			}
		}
		for _, name := range fresh {
			if ctx.Err() == nil {
				visit(path + "/" + name)
			}
		}
	}
	visit("")
	return list
}

func (f *file) look(path string) (isDataset bool, children []csrc.Child, err error) {
	err = csrc.Do(func(s *csrc.Scope) error {
		id := s.OpenLocal(f.ID(), path)
		kind := s.Kind(id)
		if isDataset = kind == csrc.Dataset; kind == csrc.Group {
			children = s.Children(id)
		}
		return nil
	})
	if err != nil {
		err = fmt.Errorf("cannot read the object: %w", err)
	}
	return isDataset, children, err
}

// open opens an entry's dataset.
func (f *file) open(e entry) (*dataset, error) {
	if e.err != nil {
		return nil, e.err
	}
	return f.openDataset(e.path)
}
