package h5io

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// A Dataset is an open dataset. It is safe for concurrent use.
type Dataset struct {
	handle handle
	name   string
}

// ID returns the dataset's hid_t, or -1 after Close or H5close.
func (d *Dataset) ID() int64 { return d.handle.current() }

func (d *Dataset) own() *handle {
	if d == nil {
		return nil
	}
	return &d.handle
}

// Shape returns the dataset's current shape: empty for a scalar, and nil if the
// dataset is closed.
func (d *Dataset) Shape() []int {
	var shape []int
	err := csrc.Do(func(s *csrc.Scope) error {
		shape, _ = s.DatasetExtent(hdf.ID(s, d))
		return nil
	})
	if err != nil {
		return nil
	}
	return shape
}

// Close closes the dataset's appenders, and then the dataset. It returns the
// failure of a filter that runs only now; the chunks that failed keep their
// previous contents. Calls that overlap wait, and a later one does nothing.
func (d *Dataset) Close() error {
	if d == nil {
		return nil
	}
	return d.handle.close(closeSteps{
		before: func(s *csrc.Scope, id csrc.ID) {
			records.remove(id)
			if s.AccessOf(s.FileOf(id)).Writable {
				writes.Of(s, id).Settle(s, id)
			}
		},
		describe: func(err error) error { return datasetError("close", d.name, nil, err) },
	})
}

// Extend grows a dataset to a new shape, within its maximum. New elements read
// as the fill value. It refuses to shrink a dimension, which would drop data.
func Extend(ds h5filter.Handle, shape []int) error {
	var name string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, ds, csrc.Dataset)
		name = s.Name(id)
		s.Exclusive(func() { // or two goroutines could shrink it between them
			old, limit := s.DatasetExtent(id)
			s.Fail(checkGrowth(old, shape, limit, s.TypeSize(s.TypeOf(id))))
			if !slices.Equal(old, shape) {
				writes.Of(s, id).Store(s, id, writes.Need{}, func() bool {
					s.SetExtent(id, shape)
					return false
				})
			}
		})
		return nil
	})
	return datasetError("extend", name, nil, err)
}

func checkGrowth(old, shape, limit []int, elemSize int) error {
	if len(shape) != len(old) {
		return fmt.Errorf("the new shape %v must have %d dimensions, as %v has", shape, len(old), old)
	}
	for d := range shape {
		if shape[d] < old[d] {
			return fmt.Errorf("the new shape %v would shrink %v", shape, old)
		}
	}
	return checkShape(shape, limit, elemSize)
}
