package codec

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
