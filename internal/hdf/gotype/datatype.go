package gotype

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// field is a member of a struct, or half of a complex number.
type field struct {
	names  []string // the first is the one to store
	offset int
	typ    reflect.Type
}

func isComposite(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128
}

func fields(t reflect.Type) (list []field) {
	if t.Kind() != reflect.Struct { // a complex number, with h5py's names first
		half := reflect.TypeFor[float64]()
		if t.Kind() == reflect.Complex64 {
			half = reflect.TypeFor[float32]()
		}
		return []field{{[]string{"r", "real"}, 0, half}, {[]string{"i", "imag"}, int(half.Size()), half}}
	}
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		// gonum.org/v1/hdf5 takes a field's whole tag as its name.
		names := []string{f.Name, string(f.Tag)}
		if name := f.Tag.Get("h5"); name != "" {
			names[0] = name
		} else if f.Tag != "" && !strings.Contains(string(f.Tag), `:"`) {
			names[0] = string(f.Tag)
		}
		list = append(list, field{names, int(f.Offset), f.Type})
	}
	return list
}

// arrayOf flattens nested arrays.
func arrayOf(t reflect.Type) (dims []int, elem reflect.Type) {
	for elem = t; elem.Kind() == reflect.Array; elem = elem.Elem() {
		dims = append(dims, elem.Len())
	}
	return dims, elem
}

// number returns the class and sign of an integer or a float.
func number(t reflect.Type) (class codec.Class, signed, ok bool) {
	switch k := t.Kind(); {
	case k >= reflect.Int && k <= reflect.Int64:
		return codec.Integer, true, true
	case k >= reflect.Uint && k <= reflect.Uint64:
		return codec.Integer, false, true
	case k == reflect.Float32 || k == reflect.Float64:
		return codec.Float, true, true
	}
	return 0, false, false
}

// Check reports why t is not a number, or an array or struct of them.
func Check(t reflect.Type) error {
	_, _, isNumber := number(t)
	switch {
	case isNumber:
		return nil
	case t.Size() == 0 || t.Kind() == reflect.Struct && len(fields(t)) == 0:
		return codec.Unsupportedf("the Go type %v holds no value", t)
	case t.Kind() == reflect.Array:
		return Check(t.Elem())
	case isComposite(t):
		return checkFields(t)
	}
	return codec.Unsupportedf("the Go type %v is not a number, or an array or struct of numbers", t)
}

func checkFields(t reflect.Type) error {
	if t.Kind() != reflect.Struct {
		return nil
	}
	// Blank fields too: their bytes are overwritten, so they may hold no pointer.
	for f := range t.Fields() {
		if f.Name == "_" && f.Type.Size() == 0 {
			continue
		}
		if err := Check(f.Type); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

// Datatype returns the HDF5 type with the layout of t, which Check has accepted.
func Datatype(s *csrc.Scope, t reflect.Type) csrc.ID {
	switch class, signed, _ := number(t); {
	case t.Kind() == reflect.Array:
		dims, elem := arrayOf(t)
		return s.NewArray(Datatype(s, elem), dims)
	case isComposite(t):
		compound := s.NewCompound(int(t.Size()))
		for _, f := range fields(t) {
			s.AddMember(compound, f.names[0], f.offset, Datatype(s, f.typ))
		}
		return compound
	case class == codec.Float:
		return s.Float(int(t.Size()))
	default:
		return s.Integer(int(t.Size()), signed)
	}
}
