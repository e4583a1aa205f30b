package h5io

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// A Dataset is an open dataset. It is safe for concurrent use.
type Dataset struct {
	handle handle
	name   string
}

// CreateDataset creates a dataset of T, and any groups on its path. If the name
// is taken the error is [fs.ErrExist]: nothing is ever replaced.
func CreateDataset[T any](loc h5filter.Handle, name string, l Layout) (*Dataset, error) {
	goType := reflect.TypeFor[T]()
	if err := gotype.Check(goType); err != nil {
		return nil, datasetError("create", name, nil, err)
	}
	fill, err := fillBytes[T](l.Fill)
	if err != nil {
		return nil, datasetError("create", name, nil, err)
	}
	l.Fill = fill
	return create(loc, name, l, func(s *csrc.Scope) csrc.ID { return gotype.Datatype(s, goType) })
}

// CreateDatasetLike is like [CreateDataset], with the datatype of another
// dataset. With [LayoutOf] and [Raw] it copies data whose type the program does
// not know.
func CreateDatasetLike(loc h5filter.Handle, name string, like h5filter.Handle, l Layout) (*Dataset, error) {
	return create(loc, name, l, func(s *csrc.Scope) csrc.ID { return s.CopyType(s.TypeOf(hdf.ID(s, like, csrc.Dataset))) })
}

func create(loc h5filter.Handle, name string, l Layout, newType func(*csrc.Scope) csrc.ID) (*Dataset, error) {
	return openDataset("create", loc, name, func(s *csrc.Scope, parent csrc.ID) csrc.ID {
		datatype := newType(s)
		space, list := l.build(s, datatype)
		if s.UsesMPI(parent) && slices.ContainsFunc(l.Stages, func(st h5filter.Stage) bool { return st.Optional }) {
			s.Fail(errOptionalUnderMPI)
		}
		missing := missingPaths(s, parent, name)
		if len(missing) == 0 {
			s.Fail(fs.ErrExist)
			return -1
		}
		for _, group := range missing[:len(missing)-1] {
			s.CreateGroup(parent, group)
		}
		return s.CreateDataset(parent, name, datatype, space, list)
	})
}

// OpenDataset opens a dataset. If there is none the error is [fs.ErrNotExist].
func OpenDataset(loc h5filter.Handle, name string) (*Dataset, error) {
	return openDataset("open", loc, name, func(s *csrc.Scope, parent csrc.ID) csrc.ID {
		if len(missingPaths(s, parent, name)) > 0 {
			s.Fail(errNoDataset{})
		}
		return s.OpenDataset(parent, name)
	})
}

// errNoDataset is fs.ErrNotExist, whose own text would blame the file.
type errNoDataset struct{}

func (errNoDataset) Error() string { return "no such dataset" }
func (errNoDataset) Unwrap() error { return fs.ErrNotExist }

func openDataset(op string, loc h5filter.Handle, name string, open func(*csrc.Scope, csrc.ID) csrc.ID) (*Dataset, error) {
	d := new(Dataset)
	err := csrc.Do(func(s *csrc.Scope) error {
		if name == "" {
			return errors.New("the dataset's name is empty")
		}
		id := open(s, hdf.ID(s, loc, csrc.File, csrc.Group))
		d.name = s.Name(id)
		d.handle.open(s.Keep(id))
		return nil
	})
	if err != nil {
		return nil, datasetError(op, name, nil, err)
	}
	d.handle.leave = adopt(loc, d)
	return d, nil
}

// missingPaths returns the prefixes of path, down to path itself, that do not exist.
func missingPaths(s *csrc.Scope, loc csrc.ID, path string) (missing []string) {
	end := 0
	for part := range strings.SplitSeq(path, "/") {
		end += len(part)
		if part != "" && part != "." && (missing != nil || !s.LinkExists(loc, path[:end])) {
			missing = append(missing, path[:end])
		}
		end++
	}
	return missing
}

// ID returns the dataset's hid_t, or -1 after Close or H5close.
func (d *Dataset) ID() int64 { return d.handle.current() }

// Shape returns the dataset's current shape: empty for a scalar, and nil if the
// dataset is closed.
func (d *Dataset) Shape() []int {
	var shape []int
	err := csrc.Do(func(s *csrc.Scope) error {
		shape, _ = s.Extent(s.SpaceOf(hdf.ID(s, d)))
		return nil
	})
	if err != nil {
		return nil
	}
	return shape
}

// Close closes the dataset's appenders, then flushes and closes it. It returns
// the failure of a filter that runs only now; the chunks that failed keep their
// previous contents. A second call does nothing.
func (d *Dataset) Close() error {
	if d == nil {
		return nil
	}
	flush := func(s *csrc.Scope, id csrc.ID) {
		if !s.UsesMPI(id) { // there libhdf5 refuses, and has nothing to flush
			s.FlushDataset(id)
		}
	}
	return d.handle.close(flush, func(err error) error { return datasetError("close", d.name, nil, err) })
}

// Extend grows a dataset to a new shape, within its maximum. New elements read
// as the fill value. It refuses to shrink a dimension, which would drop data.
func Extend(ds h5filter.Handle, shape []int) error {
	var name string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, ds, csrc.Dataset)
		name = s.Name(id)
		s.Exclusive(func() { // or two goroutines could shrink it between them
			old, limit := s.Extent(s.SpaceOf(id))
			s.Fail(checkGrowth(old, shape, limit, s.TypeSize(s.TypeOf(id))))
			if !slices.Equal(old, shape) {
				s.SetExtent(id, shape)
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
