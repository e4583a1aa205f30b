package gotype

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// Match returns the HDF5 type with the layout of t that stands for a dataset's
// type, given as an id and its description. It fails the Scope unless every
// value survives the trip: to the file if writing, and from it otherwise.
func Match(s *csrc.Scope, t reflect.Type, id csrc.ID, file codec.Type, writing bool) csrc.ID {
	m := matcher{s, writing}
	memory, err := m.match(t, id, file)
	if err != nil {
		s.Fail(fmt.Errorf("wrong type: %w", err))
	}
	return memory
}

type matcher struct {
	s       *csrc.Scope
	writing bool
}

func (m matcher) match(t reflect.Type, id csrc.ID, file codec.Type) (csrc.ID, error) {
	dims, elem := arrayOf(t)
	class, signed, isNumber := number(elem)
	sameSize := int(t.Size()) == file.Size
	switch scalar := isNumber && dims == nil; {
	case file.Class == codec.Array && slices.Equal(dims, file.Dims):
		base, err := m.match(elem, m.s.BaseType(id), *file.Elem)
		if err != nil {
			return -1, err
		}
		return m.s.NewArray(base, dims), nil
	case file.Class == codec.Compound && isComposite(t):
		return m.compound(t, id, file)
	case file.Class == codec.String || file.Class == codec.Opaque:
		if !file.Variable && sameSize && isNumber && elem.Size() == 1 {
			return m.s.CopyType(id), nil
		}
	case file.Class == codec.Enum || file.Class == codec.Bitfield:
		if scalar && sameSize && class == codec.Integer && signed == file.Signed {
			return m.s.NativeType(id), nil
		}
	case file.Class == codec.Complex:
		if sameSize && isComposite(t) && t.Kind() != reflect.Struct {
			return m.s.NativeType(id), nil
		}
	case scalar && class == file.Class:
		memory := codec.Type{Class: class, Size: int(t.Size()), Signed: signed, Precision: t.Bits()}
		if m.writing && holds(file, memory) || !m.writing && holds(memory, file) {
			return Datatype(m.s, t), nil
		}
		return -1, fmt.Errorf("values would be lost between Go's %v and the file's %v", t, file)
	}
	return -1, fmt.Errorf("the file has %v, not Go's %v", file, t)
}

// holds reports whether every value of the number from is one of to.
func holds(to, from codec.Type) bool {
	switch {
	case to.Class == codec.Float || to.Signed == from.Signed:
		return to.Precision >= from.Precision
	default:
		return to.Signed && to.Precision > from.Precision
	}
}

// compound pairs fields with members by name. A read may leave members out.
func (m matcher) compound(t reflect.Type, id csrc.ID, file codec.Type) (csrc.ID, error) {
	members, used := m.s.Members(id), make([]bool, len(file.Members))
	if err := m.s.Err(); err != nil {
		return -1, err
	}
	memory := m.s.NewCompound(int(t.Size()))
	for _, f := range fields(t) {
		i := findMember(file.Members, f.names)
		if i < 0 || used[i] {
			return -1, fmt.Errorf("no member is left for the field %q in the file's %v", f.names[0], file)
		}
		member, err := m.match(f.typ, members[i].Type, file.Members[i].Type)
		if err != nil {
			return -1, fmt.Errorf("field %q: %w", f.names[0], err)
		}
		m.s.AddMember(memory, members[i].Name, f.offset, member)
		used[i] = true
	}
	if i := slices.Index(used, false); i >= 0 && (m.writing || t.Kind() != reflect.Struct) {
		return -1, fmt.Errorf("%v has no field for the file's member %q", t, members[i].Name)
	}
	return memory, nil
}

// findMember prefers an exact name to one in another letter case.
func findMember(members []codec.Member, names []string) int {
	if i := slices.IndexFunc(members, func(m codec.Member) bool { return slices.Contains(names, m.Name) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(members, func(m codec.Member) bool { return strings.EqualFold(names[0], m.Name) })
}
