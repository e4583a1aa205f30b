package h5io

import (
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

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
		owner := writes.Of(s, parent)
		space, list := l.build(s, datatype, owner.ForSWMR(s))
		if s.UsesMPI(parent) && slices.ContainsFunc(l.Stages, func(st h5filter.Stage) bool { return st.Optional }) {
			s.Fail(errOptionalUnderMPI)
		}
		missing := missingPaths(s, parent, name)
		if len(missing) == 0 {
			s.Fail(fs.ErrExist)
			return -1
		}
		var id csrc.ID = -1
		change(s, parent, len(name), func() {
			for _, group := range missing[:len(missing)-1] {
				s.CreateGroup(parent, group)
			}
			id = s.CreateDataset(parent, name, datatype, space, list)
		})
		return id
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
	if name == "" {
		return nil, datasetError(op, name, nil, errors.New("the dataset's name is empty"))
	}
	d := new(Dataset)
	err := d.handle.openChild(loc, d, func(s *csrc.Scope, parent csrc.ID) csrc.ID {
		id := open(s, parent)
		d.name = s.Name(id)
		return id
	})
	if err != nil {
		return nil, datasetError(op, name, nil, err)
	}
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
