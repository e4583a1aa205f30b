package h5io

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// CreateDataset creates a dataset of T, and any groups on its path. If the name
// is taken the error is [fs.ErrExist]: nothing is ever replaced.
//
// Strings get variable length, but for a struct's field with a tag such as
// h5size:"16", which gives it that fixed size in bytes. Filters never see the text
// of a variable-length string, so a dataset of just those takes no stages.
func CreateDataset[T any](loc h5filter.Handle, name string, l Layout) (*Dataset, error) {
	return createOf[T](loc, name, 0, l)
}

// CreateStringDataset is like [CreateDataset], for strings with a fixed size in
// bytes. Shorter ones are padded. Unlike variable-length strings, they are compressed.
func CreateStringDataset(loc h5filter.Handle, name string, size int, l Layout) (*Dataset, error) {
	if size < 1 || size > gotype.MaxStringSize {
		err := fmt.Errorf("the size of a string is %d, and must be from 1 to %d", size, gotype.MaxStringSize)
		return nil, datasetError("create", name, nil, err)
	}
	return createOf[string](loc, name, size, l)
}

func createOf[T any](loc h5filter.Handle, name string, stringSize int, l Layout) (*Dataset, error) {
	goType := reflect.TypeFor[T]()
	if err := gotype.Check(goType); err != nil {
		return nil, datasetError("create", name, nil, err)
	}
	newType := func(s *csrc.Scope) csrc.ID { return gotype.Datatype(s, goType, stringSize) }
	var err error
	if fill, isT := l.Fill.(T); isT && gotype.HoldsStrings(goType) {
		l.Fill, err = fillWithStrings(fill, newType)
	} else {
		l.Fill, err = fillBytes[T](l.Fill)
	}
	if err != nil {
		return nil, datasetError("create", name, nil, err)
	}
	return create(loc, name, l, newType)
}

var errVariableFill = codec.Unsupportedf("a fill value for a type with variable-length data")

// fillWithStrings returns a fill value in the datatype that newType makes.
func fillWithStrings[T any](fill T, newType func(*csrc.Scope) csrc.ID) (stored []byte, err error) {
	err = csrc.Do(func(s *csrc.Scope) error {
		datatype := newType(s)
		file := hdf.DescribeType(s, datatype)
		if file.Variable {
			return errVariableFill
		}
		conversion := gotype.Match(s, gotype.Request{Go: reflect.TypeFor[T](), Writing: true}, datatype, file)
		if conversion == nil {
			return nil
		}
		stored = make([]byte, file.Size)
		return conversion.Convert(stored, gotype.Bytes([]T{fill}), nil)
	})
	return stored, err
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
		space, list := l.build(s, asInChunks(s, datatype, l), owner.ForSWMR(s))
		if s.UsesMPI(parent) && slices.ContainsFunc(l.Stages, func(st h5filter.Stage) bool { return st.Optional }) {
			s.Fail(errOptionalUnderMPI)
		}
		var id csrc.ID = -1
		change(s, parent, len(name), func() {
			makeWay(s, parent, name)
			id = s.CreateDataset(parent, name, datatype, space, list)
		})
		return id
	})
}

// asInChunks returns a type that is like datatype as it lies in a chunk. There,
// variable-length data is only an address, and the layout must suit that.
func asInChunks(s *csrc.Scope, datatype csrc.ID, l Layout) csrc.ID {
	file := hdf.DescribeType(s, datatype)
	if !file.Variable {
		return datatype
	}
	if fill, _ := l.Fill.([]byte); fill != nil {
		s.Fail(errVariableFill)
	}
	if len(l.Stages) > 0 && file.Class != codec.Compound {
		s.Fail(codec.Unsupportedf("stages on the variable-length type %v, whose data filters never see; "+
			"leave them out, or use h5io.CreateStringDataset", file))
	}
	return s.NewString(hdf.StoredSize(file))
}

// OpenDataset opens a dataset. If there is none the error is [fs.ErrNotExist].
func OpenDataset(loc h5filter.Handle, name string) (*Dataset, error) {
	return openDataset("open", loc, name, func(s *csrc.Scope, parent csrc.ID) csrc.ID {
		mustExist(s, parent, name, "dataset")
		return s.OpenDataset(parent, name)
	})
}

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
