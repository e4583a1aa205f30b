package gotype

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// An enum converts between an enum's values and their names.
type enum struct {
	codec.Type
	names  map[int64]string
	values map[string][]byte
}

func newEnum(s *csrc.Scope, id csrc.ID, file codec.Type) enum {
	e := enum{Type: file, names: map[int64]string{}, values: map[string][]byte{}}
	for _, member := range s.EnumMembers(id) {
		e.names[e.valueOf(member.Value)] = member.Name
		e.values[member.Name] = member.Value
	}
	return e
}

// EnumNames returns the names of an enum's values. A value past the range of
// int64 is converted as Go converts a uint64.
func EnumNames(s *csrc.Scope, id csrc.ID, file codec.Type) map[int64]string {
	if file.Size > 8 {
		s.Fail(codec.Unsupportedf("the type %v is wider than 64 bits", file))
		return nil
	}
	return newEnum(s, id, file).names
}

// valueOf returns the integer in an element.
func (e enum) valueOf(element []byte) int64 {
	mostSignificantFirst := slices.Backward(element)
	if e.BigEndian {
		mostSignificantFirst = slices.All(element)
	}
	var value int64
	for _, b := range mostSignificantFirst {
		value = value<<8 | int64(b)
	}
	if e.Signed {
		spare := 64 - 8*len(element)
		value = value << spare >> spare
	}
	return value
}

// get returns an element's name, or its digits if it has none.
func (e enum) get(element []byte) string {
	value := e.valueOf(element)
	if name, ok := e.names[value]; ok {
		return name
	}
	if e.Signed {
		return strconv.FormatInt(value, 10)
	}
	return strconv.FormatUint(uint64(value), 10)
}

func (e enum) put(element []byte, name string, _ *csrc.Texts) error {
	value, ok := e.values[name]
	if !ok {
		return fmt.Errorf("the file's enum has no value named %.40q", name)
	}
	copy(element, value)
	return nil
}
