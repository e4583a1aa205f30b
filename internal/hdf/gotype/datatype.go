package gotype

import (
	"reflect"

	"github.com/h5filter/h5go/csrc"
)

// booleans are the members of the enum that h5py stores a bool as.
var booleans = []csrc.EnumMember{{Name: "FALSE", Value: []byte{0}}, {Name: "TRUE", Value: []byte{1}}}

// Datatype returns the HDF5 type that stores t, which Check has accepted. If t
// is a string, or an array of them, stringSize is their size in the file, and 0
// means variable length. A type that holds no strings keeps Go's layout.
func Datatype(s *csrc.Scope, t reflect.Type, stringSize int) csrc.ID {
	switch {
	case t.Kind() == reflect.String:
		return s.NewString(stringSize)
	case t.Kind() == reflect.Bool:
		return s.NewEnum(s.Integer(1, true), booleans)
	case t.Kind() == reflect.Array:
		dims, elem := ArrayOf(t)
		return s.NewArray(Datatype(s, elem, stringSize), dims)
	case isComposite(t):
		return compoundOf(s, t)
	}
	n, _ := goNumber(t)
	return n.datatype(s)
}

func compoundOf(s *csrc.Scope, t reflect.Type) csrc.ID {
	var members []csrc.Member
	for _, f := range fields(t) {
		datatype := Datatype(s, f.typ, f.stringSize)
		members = append(members, csrc.Member{Name: f.names[0], Offset: f.offset, Type: datatype})
	}
	size := int(t.Size())
	if HoldsStrings(t) { // a stored string is not the size of Go's, so the members are packed
		size = 0
		for i := range members {
			members[i].Offset = size
			size += s.TypeSize(members[i].Type)
		}
	}
	return newCompound(s, size, members)
}

func newCompound(s *csrc.Scope, size int, members []csrc.Member) csrc.ID {
	compound := s.NewCompound(size)
	for _, m := range members {
		s.AddMember(compound, m.Name, m.Offset, m.Type)
	}
	return compound
}
