package h5io

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// EnumNames returns the name of each value of a dataset's enum type. For a
// table, member is the name of the column, and of any columns nested in it.
//
// An enum can also be read as a string, which gives each element's name.
func EnumNames(ds h5filter.Handle, member ...string) (map[int64]string, error) {
	var names map[int64]string
	var path string
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, ds, csrc.Dataset)
		path = s.Name(id)
		datatype := withoutArrays(s, s.TypeOf(id))
		for _, name := range member {
			datatype = withoutArrays(s, memberType(s, datatype, name))
		}
		described := hdf.DescribeType(s, datatype)
		if described.Class != codec.Enum {
			return fmt.Errorf("wrong type: %v is not an enum", described)
		}
		names = gotype.EnumNames(s, datatype, described)
		return nil
	})
	if err != nil {
		return nil, datasetError("describe", path, nil, err)
	}
	return names, nil
}

// withoutArrays returns the type of an array's elements, or any other type as it is.
func withoutArrays(s *csrc.Scope, datatype csrc.ID) csrc.ID {
	for codec.Class(s.TypeClass(datatype)) == codec.Array {
		datatype = s.BaseType(datatype)
	}
	return datatype
}

// memberType returns the type of a compound's member, or fails the Scope.
func memberType(s *csrc.Scope, datatype csrc.ID, name string) csrc.ID {
	var members []csrc.Member
	if codec.Class(s.TypeClass(datatype)) == codec.Compound {
		members = s.Members(datatype)
	}
	i := slices.IndexFunc(members, func(m csrc.Member) bool { return m.Name == name })
	if i < 0 {
		s.Fail(notExist(fmt.Sprintf("member as %q", name)))
		return -1
	}
	return members[i].Type
}
