package h5io

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
)

// Attr returns an attribute of a file, group or dataset. If there is none the
// error is [fs.ErrNotExist].
//
// T is a number, bool, string, array or struct, or a slice of them. An array of
// one element reads as a scalar, and a scalar as a slice of one. A slice takes
// any number of dimensions, in row-major order. A number is converted if its
// value stays the same: the int64 3 reads as an int8 or a float32, but 300 is an
// error as an int8.
func Attr[T any](object h5filter.Handle, name string) (T, error) {
	var value T
	target := reflect.ValueOf(&value).Elem()
	var path string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, object)
		path = s.Name(id)
		s.Fail(checkName(name))
		// SetAttr must neither be between its steps, nor find the attribute open.
		s.Exclusive(func() {
			if !s.AttributeExists(id, name) {
				s.Fail(notExist("attribute"))
			}
			s.Fail(s.Try(func() { s.Fail(readValue(s, s.OpenAttribute(id, name), target)) }))
		})
		return nil
	})
	if err != nil {
		var zero T
		return zero, attrError("read", name, path, err)
	}
	return value, nil
}

// AttrNames returns the names of the attributes of a file, group or dataset, sorted.
func AttrNames(object h5filter.Handle) ([]string, error) {
	var names []string
	err := csrc.Do(func(s *csrc.Scope) error {
		names = s.AttributeNames(hdf.ID(s, object))
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("h5io: list attributes: %w", err)
	}
	return names, nil
}

// SetAttr creates or replaces an attribute of a file, group or dataset. If it
// fails, an old value is still there.
//
// T is as for [Attr], or an interface that holds such a value. Slices and
// arrays are stored as arrays, and strings as UTF-8 of variable length, which
// h5py reads as str. In HDF5's oldest format an attribute must be smaller than
// 64 KiB, not counting the text of its strings; a larger one is
// [h5filter.ErrTooLarge].
func SetAttr[T any](object h5filter.Handle, name string, value T) error {
	given := reflect.ValueOf(value)
	if !given.IsValid() {
		return attrError("set", name, "", errors.New("the value is nil"))
	}
	addressable := reflect.New(given.Type()).Elem()
	addressable.Set(given)

	var texts csrc.Texts
	defer texts.Release()
	var path string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, object)
		path = s.Name(id)
		s.Fail(checkName(name))
		stored := storeValue(s, addressable, &texts)
		// A replacement holds two copies for a moment.
		change(s, id, 2*(len(name)+len(stored.data)+texts.Size()), func() { stored.set(s, id, name) })
		return nil
	})
	return attrError("set", name, path, err)
}

func attrError(op, name, path string, err error) error {
	if err == nil {
		return nil
	}
	if path == "" {
		return fmt.Errorf("h5io: %s the attribute %.100q: %w", op, name, err)
	}
	return fmt.Errorf("h5io: %s the attribute %.100q of %q: %w", op, name, path, err)
}

// set makes v an object's attribute.
func (v storedValue) set(s *csrc.Scope, object csrc.ID, name string) {
	s.Fail(v.checkSize(s, object, name))
	if !s.AttributeExists(object, name) {
		s.Fail(v.create(s, object, name))
		return
	}
	overwritten := false
	s.Fail(s.Try(func() { // which closes the old attribute
		old := s.OpenAttribute(object, name)
		if v.fits(s, old) {
			s.WriteAttribute(old, v.transit, v.data)
			overwritten = true
		}
	}))
	if !overwritten {
		v.replace(s, object, name)
	}
}

// fits reports whether an attribute has v's type and shape already.
func (v storedValue) fits(s *csrc.Scope, attribute csrc.ID) bool {
	datatype, space := s.AttributeType(attribute), s.AttributeSpace(attribute)
	shape, _ := s.Extent(space)
	if s.NullSpace(space) || !slices.Equal(shape, v.shape) || !s.EqualTypes(datatype, v.datatype) {
		return false
	}
	// EqualTypes does not compare the encodings of variable-length strings.
	return !v.file.Variable || v.file.Class == codec.String && s.MarkedUTF8(datatype)
}

// replace deletes the old attribute only when the new one has been stored
// under a spare name. Renaming that one is the last resort, because it damages
// the index of an object that tracks the order of its attributes, as netCDF's do.
func (v storedValue) replace(s *csrc.Scope, object csrc.ID, name string) {
	if s.AttributeIsOpen(object, name) { // libhdf5 would write the new value into the old one's memory
		s.Fail(errors.New("the attribute is open through another binding, so its type and shape cannot change"))
	}
	spare := spareName(s, object, name)
	s.Fail(v.create(s, object, spare))
	if err := s.Try(func() { s.DeleteAttribute(object, name) }); err != nil {
		s.DeleteAttribute(object, spare)
		s.Fail(err)
	}
	if v.create(s, object, name) != nil {
		s.RenameAttribute(object, spare, name)
		return
	}
	s.DeleteAttribute(object, spare)
}

// create stores v as a new attribute. If that fails, there is none.
func (v storedValue) create(s *csrc.Scope, object csrc.ID, name string) error {
	created := false
	err := s.Try(func() {
		attribute := s.CreateAttribute(object, name, v.datatype, s.NewSpace(v.shape, v.shape))
		created = s.Err() == nil
		s.WriteAttribute(attribute, v.transit, v.data)
	})
	if err != nil && created {
		_ = s.Try(func() { s.DeleteAttribute(object, name) }) // the first failure says more
	}
	return err
}

// spareName returns a longer name, which none of an object's attributes has.
func spareName(s *csrc.Scope, object csrc.ID, name string) string {
	spare := name + "~"
	for s.AttributeExists(object, spare) {
		spare += "~"
	}
	return spare
}

// checkSize refuses a value that is too large for the format of an object.
// libhdf5 cannot be left to do that: it accepts the last few sizes below its
// limit, and then the object never opens again.
func (v storedValue) checkSize(s *csrc.Scope, object csrc.ID, name string) error {
	const (
		messageLimit   = 64 << 10
		headerBytes    = 64 // the message's fixed fields and alignment, at most
		dimensionBytes = 16
	)
	spare := spareName(s, object, name)
	size := headerBytes + len(spare) + s.EncodedSize(v.datatype) + dimensionBytes*len(v.shape)
	size += grid.Box{Count: v.shape}.Len() * hdf.StoredSize(v.file)
	if size < messageLimit {
		return nil
	}

	// Only a newer format takes an attribute that is well past the limit.
	shape := []int{messageLimit}
	err := s.Try(func() { s.CreateAttribute(object, spare, s.Integer(1, false), s.NewSpace(shape, shape)) })
	if err == nil {
		s.DeleteAttribute(object, spare)
	}
	if csrc.CauseOf(err) == csrc.HeaderFull {
		return fmt.Errorf("%w: it takes about %d bytes, and in this file's format an attribute must be smaller than 64 KiB; "+
			"store it as a dataset", h5filter.ErrTooLarge, size)
	}
	return err
}
