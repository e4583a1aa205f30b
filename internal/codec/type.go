package codec

import (
	"fmt"
	"strings"
)

// Class is an HDF5 datatype class, numbered as H5T_class_t.
type Class int

// The datatype classes.
const (
	Integer Class = iota
	Float
	Time
	String
	Bitfield
	Opaque
	Compound
	Reference
	Enum
	VarLen
	Array
	Complex
)

// Type describes an HDF5 datatype.
type Type struct {
	Class     Class
	Size      int
	BigEndian bool
	Signed    bool
	Precision int      // of a number, in bits
	Variable  bool     // it holds variable-length data or references, at any depth
	Members   []Member // of a compound
	Dims      []int    // of an array
	Elem      *Type    // of an array, enum, variable-length sequence or complex number
}

// Member is one field of a compound type.
type Member struct {
	Name   string
	Offset int
	Type   Type
}

var classNames = [...]string{"integer", "float", "time", "string", "bitfield", "opaque", "compound",
	"reference", "enum", "sequence", "array", "complex"}

// String returns the class's name.
func (c Class) String() string {
	if c < 0 || int(c) >= len(classNames) {
		return fmt.Sprintf("class %d", int(c))
	}
	return classNames[c]
}

// String spells a type much as Go would: "float32", ">int16" for big-endian,
// "[3]uint8", `{"x" float64, "id" int32}`.
func (t Type) String() string {
	order := ""
	if t.BigEndian && t.Size > 1 {
		order = ">"
	}
	switch {
	case t.Class == Integer && t.Signed:
		return fmt.Sprintf("%sint%d", order, 8*t.Size)
	case t.Class == Integer:
		return fmt.Sprintf("%suint%d", order, 8*t.Size)
	case t.Class == Float || t.Class == Bitfield || t.Class == Complex:
		return fmt.Sprintf("%s%v%d", order, t.Class, 8*t.Size)
	case t.Class == Array && t.Elem != nil:
		return strings.ReplaceAll(fmt.Sprint(t.Dims), " ", "][") + t.Elem.String()
	case t.Class == Compound:
		members := make([]string, len(t.Members))
		for i, m := range t.Members {
			members[i] = fmt.Sprintf("%q %v", m.Name, m.Type)
		}
		return "{" + strings.Join(members, ", ") + "}"
	case t.Elem != nil:
		return fmt.Sprintf("%v(%v)", t.Class, t.Elem)
	case t.Variable:
		return t.Class.String()
	}
	return fmt.Sprintf("%v(%d)", t.Class, t.Size)
}
