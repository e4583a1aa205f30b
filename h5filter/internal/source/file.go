// Package source reads a whole HDF5 file as it is stored, for the work that
// lists, verifies, tunes or repacks it. It never changes the file, and never
// opens another.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// A File is an HDF5 file that is open for reading.
type File struct {
	Path string
	Info fs.FileInfo
	// UserBlock is the length of what comes before HDF5's own bytes.
	UserBlock int64
	// SharesMessages is what csrc.Scope.SharesMessages says.
	SharesMessages bool
	// Live says that the file is marked as being written with SWMR.
	Live bool
	// Access is a list from csrc.Scope.LocalAccess. Making one for each dataset would take too long.
	Access csrc.ID

	id          csrc.ID
	addressSize int
}

// Open opens a file, as a SWMR reader if it is live. Its errors leave the path for the caller to name.
func Open(path string) (*File, error) {
	info, err := statRegular(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Info: info}
	err = f.open()
	if csrc.CauseOf(err) == csrc.OpenForWriting {
		f.Live = true
		err = f.open()
	}
	if csrc.CauseOf(err) == csrc.NotHDF5 {
		err = fmt.Errorf("not an HDF5 file (%w)", err)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func statRegular(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err) // without the path
	case info.IsDir():
		return nil, errors.New("not an HDF5 file: it is a directory")
	case !info.Mode().IsRegular(): // opening a FIFO would wait for a writer
		return nil, errors.New("not an HDF5 file: it is a pipe, socket or device")
	}
	return info, nil
}

func (f *File) open() error {
	return Do(func(s *csrc.Scope) {
		id := writes.OpenPrivately(s, func() csrc.ID { return s.OpenFile(f.Path, csrc.Access{SWMR: f.Live}) })
		f.UserBlock, f.addressSize = s.FileGeometry(id)
		f.SharesMessages = s.SharesMessages(id)
		f.Access = s.Keep(s.LocalAccess())
		f.id = s.Keep(id)
	})
}

// ID returns the file's hid_t.
func (f *File) ID() int64 { return f.id }

// Close closes the file. That cannot lose anything, so it returns no error.
func (f *File) Close() {
	_ = Do(func(s *csrc.Scope) {
		s.Close(f.Access)
		s.Close(f.id)
	})
}

// Entries returns hdf.WalkNearest's entries for the whole file, with absolute paths.
func (f *File) Entries(ctx context.Context) ([]hdf.Entry, error) {
	var entries []hdf.Entry
	err := Do(func(s *csrc.Scope) { entries = hdf.WalkNearest(ctx, s, f.id) })
	for i := range entries {
		entry := &entries[i]
		entry.Path = "/" + entry.Path
		if entry.Err != nil {
			entry.Err = fmt.Errorf("cannot read the object: %w", entry.Err)
		}
	}
	return entries, err
}

// Datasets returns an entry for each dataset, once however many names it has,
// and for each object that cannot be read.
func (f *File) Datasets(ctx context.Context) ([]hdf.Entry, error) {
	entries, err := f.Entries(ctx)
	var datasets []hdf.Entry
	for _, entry := range entries {
		wanted := entry.Kind == csrc.Dataset || entry.Err != nil
		if wanted && !entry.Repeat {
			datasets = append(datasets, entry)
		}
	}
	return datasets, err
}

// Find returns the kind and the address of the object at a path. It follows soft links.
func (f *File) Find(path string) (kind csrc.Kind, address uint64, err error) {
	err = Do(func(s *csrc.Scope) {
		object := s.OpenLocal(f.id, path, f.Access)
		kind, address = s.Kind(object), s.Address(object)
	})
	if csrc.CauseOf(err) == csrc.NotFound {
		err = ErrNoDataset
	}
	return kind, address, err
}

// Do runs fn in a Scope, and returns the Scope's failure.
func Do(fn func(s *csrc.Scope)) error {
	return csrc.Do(func(s *csrc.Scope) error {
		fn(s)
		return nil
	})
}

// Handle is an h5filter.Handle for a bare id.
type Handle csrc.ID

// ID returns the id.
func (h Handle) ID() int64 { return int64(h) }
