package gotype

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/internal/codec"
)

// MaxStringSize is the size of the longest fixed-length string that can be created.
const MaxStringSize = 1 << 24

// sizeTag is the key of the struct tag that gives a field's strings a fixed length.
const sizeTag = "h5size"

// A field is a member of a struct, or half of a complex number.
type field struct {
	names      []string // the first is the one to store
	offset     int
	typ        reflect.Type
	stringSize int // 0 for variable length
}

// The names of the halves of a complex number. h5py's come first.
var (
	realNames      = []string{"r", "real", "re"}
	imaginaryNames = []string{"i", "imag", "im"}
)

func isComplex(t reflect.Type) bool {
	return t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128
}

func isComposite(t reflect.Type) bool { return t.Kind() == reflect.Struct || isComplex(t) }

// fields returns the parts of a struct or a complex number, without blank fields.
func fields(t reflect.Type) []field {
	if isComplex(t) {
		half := halfOf(t)
		return []field{
			{names: realNames, typ: half},
			{names: imaginaryNames, typ: half, offset: int(half.Size())},
		}
	}
	var list []field
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		stringSize, _ := strconv.Atoi(f.Tag.Get(sizeTag)) // Check refuses a bad one
		list = append(list, field{names: namesOf(f), offset: int(f.Offset), typ: f.Type, stringSize: stringSize})
	}
	return list
}

// halfOf returns the type of a complex number's real part.
func halfOf(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Complex64 {
		return reflect.TypeFor[float32]()
	}
	return reflect.TypeFor[float64]()
}

// namesOf returns the name to store a field under, and then its whole tag,
// which gonum.org/v1/hdf5 takes as the name.
func namesOf(f reflect.StructField) []string {
	tag := string(f.Tag)
	name := f.Tag.Get("h5")
	if name == "" && !strings.Contains(tag, `:"`) {
		name = tag
	}
	if name == "" {
		name = f.Name
	}
	return []string{name, tag}
}

// findMember returns the index of the member with one of the names, or -1. It
// prefers an exact name to one in another letter case.
func findMember(members []codec.Member, names []string) int {
	exact := slices.IndexFunc(members, func(m codec.Member) bool { return slices.Contains(names, m.Name) })
	if exact >= 0 {
		return exact
	}
	return slices.IndexFunc(members, func(m codec.Member) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, m.Name) })
	})
}

// ArrayOf flattens nested arrays. Any other type has no dims, and is its own elem.
func ArrayOf(t reflect.Type) (dims []int, elem reflect.Type) {
	for elem = t; elem.Kind() == reflect.Array; elem = elem.Elem() {
		dims = append(dims, elem.Len())
	}
	return dims, elem
}

// HoldsStrings reports whether t is a string, or an array or struct with one in it.
// Such values hold pointers, so they must never be copied or cleared as bytes.
func HoldsStrings(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String:
		return true
	case reflect.Array:
		return HoldsStrings(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if HoldsStrings(f.Type) {
				return true
			}
		}
	}
	return false
}

// Check reports why t is not a number, bool or string, or an array or struct of them.
func Check(t reflect.Type) error {
	_, isNumber := goNumber(t)
	switch {
	case isNumber || isComplex(t) || t.Kind() == reflect.String:
		return nil
	case t.Size() == 0 || t.Kind() == reflect.Struct && len(fields(t)) == 0:
		return codec.Unsupportedf("the Go type %v holds no value", t)
	case t.Kind() == reflect.Array:
		return Check(t.Elem())
	case t.Kind() != reflect.Struct:
		return codec.Unsupportedf("the Go type %v is not a number, bool or string, or an array or struct of them", t)
	}
	for f := range t.Fields() {
		if err := checkField(f); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

func checkField(f reflect.StructField) error {
	if f.Name == "_" && f.Type.Size() == 0 {
		return nil
	}
	if f.Name == "_" && HoldsStrings(f.Type) {
		// A blank field is padding, whose bytes are overwritten.
		return codec.Unsupportedf("a blank field cannot hold a string")
	}
	if text, tagged := f.Tag.Lookup(sizeTag); tagged {
		size, err := strconv.Atoi(text)
		if err != nil || size < 1 || size > MaxStringSize {
			return fmt.Errorf("the tag %s:%q must be a number from 1 to %d", sizeTag, text, MaxStringSize)
		}
		if _, elem := ArrayOf(f.Type); elem.Kind() != reflect.String {
			return fmt.Errorf("the tag %s is for strings, not for %v", sizeTag, f.Type)
		}
	}
	return Check(f.Type)
}
