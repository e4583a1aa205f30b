package h5io

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// A valueForm is a Go type taken apart as an attribute: the slice and the
// arrays on its outside give the shape, and what they hold is the element.
type valueForm struct {
	isSlice bool
	dims    []int // of the arrays
	elem    reflect.Type
}

func formOf(t reflect.Type) (valueForm, error) {
	form := valueForm{isSlice: t.Kind() == reflect.Slice}
	if form.isSlice {
		t = t.Elem()
	}
	form.dims, form.elem = gotype.ArrayOf(t)
	return form, gotype.Check(t)
}

// rows returns the length of the slice that holds an attribute of that shape,
// or 1 for a form without a slice. Dimensions of length 1 are ignored, and a
// slice takes all those that the arrays leave.
func (f valueForm) rows(shape []int) (n int, fits bool) {
	isOne := func(n int) bool { return n == 1 }
	inFile := slices.DeleteFunc(slices.Clone(shape), isOne)
	inGo := slices.DeleteFunc(slices.Clone(f.dims), isOne)
	outer := len(inFile) - len(inGo)
	if outer < 0 || outer > 0 && !f.isSlice || !slices.Equal(inFile[outer:], inGo) {
		return 0, false
	}
	return grid.Box{Count: inFile[:outer]}.Len(), true
}

// align returns the Go type that stands for one element of the file's type, and
// the attribute's whole shape, with the dimensions of an array type.
func (f *valueForm) align(file codec.Type, shape []int) (reflect.Type, []int) {
	base := file
	if file.Class == codec.Array {
		base = *file.Elem
	}
	if last := len(f.dims) - 1; last >= 0 {
		innermost := reflect.ArrayOf(f.dims[last], f.elem)
		if gotype.StandsForBytes(innermost, base) {
			f.dims, f.elem = f.dims[:last], innermost
		}
	}
	element := f.elem
	for _, n := range slices.Backward(file.Dims) {
		element = reflect.ArrayOf(n, element)
	}
	return element, slices.Concat(shape, file.Dims)
}

// readValue sets target to the value of an attribute.
func readValue(s *csrc.Scope, attribute csrc.ID, target reflect.Value) error {
	form, err := formOf(target.Type())
	if err != nil {
		return err
	}
	datatype := s.AttributeType(attribute)
	file := hdf.DescribeType(s, datatype)
	space, _ := s.Extent(s.AttributeSpace(attribute))
	if s.Err() != nil {
		return nil
	}
	if _, err := grid.Bytes(space, file.Size); err != nil {
		return err
	}
	count := grid.Box{Count: space}.Len()
	if count == 0 {
		// netCDF and PyTables store an empty string as no element at all.
		if form.isSlice || target.Kind() == reflect.String && file.Class == codec.String {
			return nil
		}
		return fmt.Errorf("the attribute is an empty %v, not Go's %v", file, target.Type())
	}

	element, shape := form.align(file, space)
	rows, fits := form.rows(shape)
	if !fits {
		return fmt.Errorf("wrong length: the attribute has the shape %v, which Go's %v does not hold", shape, target.Type())
	}
	conversion := gotype.Match(s, gotype.Request{Go: element, Loss: gotype.RefuseValues}, datatype, file)
	if conversion == nil {
		return nil
	}
	transit := conversion.Transit(s, datatype)
	data := make([]byte, count*conversion.TransitSize)
	if file.Variable && s.Err() == nil {
		defer s.Reclaim(transit, count, data)
	}
	s.ReadAttribute(attribute, transit, data)
	if s.Err() != nil {
		return nil
	}
	if form.isSlice {
		target.Set(reflect.MakeSlice(target.Type(), rows, rows))
	}
	return conversion.Convert(gotype.Memory(target), data, nil)
}

// A storedValue is a Go value made ready to be an attribute. Its ids belong to a Scope.
type storedValue struct {
	shape             []int
	file              codec.Type
	datatype, transit csrc.ID
	data              []byte // in the transit type
}

// storeValue converts a value, which has an address. Its strings go into texts.
func storeValue(s *csrc.Scope, value reflect.Value, texts *csrc.Texts) (v storedValue) {
	form, err := formOf(value.Type())
	if err != nil {
		s.Fail(err)
		return v
	}
	v.shape = form.dims
	if form.isSlice {
		v.shape = slices.Concat([]int{value.Len()}, form.dims)
	}
	v.datatype = gotype.Datatype(s, form.elem, 0)
	v.file = hdf.DescribeType(s, v.datatype)
	conversion := gotype.Match(s, gotype.Request{Go: form.elem, Writing: true}, v.datatype, v.file)
	if conversion == nil {
		return v
	}
	v.transit = conversion.Transit(s, v.datatype)
	v.data = make([]byte, grid.Box{Count: v.shape}.Len()*conversion.TransitSize)
	s.Fail(conversion.Convert(v.data, gotype.Memory(value), texts))
	return v
}
