package h5io

import (
	"errors"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// SWMR is for a live file, which one process writes while others read it: HDF5's
// "single writer, multiple readers".
//
// With [Create] or [ReadWrite] it prepares the file for [File.StartSWMR], and the
// file then needs HDF5 1.10 or later. With a plain [Open] it follows a live file,
// or reads one whose writer was killed.
func SWMR() FileOption { return func(o *fileOptions) { o.SWMR = true } }

// StartSWMR makes the file live until it is closed: other processes may now open
// it with [SWMR], and see the rows that each Flush has covered. Groups, datasets,
// links and attributes must be created before.
func (f *File) StartSWMR() error {
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, f)
		switch {
		case s.Err() != nil:
			return nil
		case f.owner == nil:
			return writes.ErrReadOnly
		case !f.owner.ForSWMR(s):
			return errors.New("the file was not created or opened with the option h5io.SWMR")
		}
		f.owner.Flush(s, id)
		s.StartSWMR(id)
		return nil
	})
	return fileError("start SWMR in", f.path, err)
}

// Refresh catches up with the writer of a live file: [Dataset.Shape] and reads then
// cover the rows that it has flushed. In any other file it does nothing.
func (d *Dataset) Refresh() error {
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, d)
		if access := s.AccessOf(s.FileOf(id)); access.SWMR && !access.Writable {
			s.Refresh(id)
		}
		return nil
	})
	return datasetError("refresh", d.name, nil, err)
}
