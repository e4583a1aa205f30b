package csrc

// #include "lib_bind.h"
import "C"

import (
	"math/bits"
	"unsafe"
)

// Integer returns the machine's integer type of 1, 2, 4 or 8 bytes.
func (s *Scope) Integer(size int, signed bool) ID {
	lib := &C.h5f_lib
	types := [...]*C.hid_t{lib.H5T_NATIVE_UINT8_g, lib.H5T_NATIVE_UINT16_g, lib.H5T_NATIVE_UINT32_g, lib.H5T_NATIVE_UINT64_g}
	if signed {
		types = [...]*C.hid_t{lib.H5T_NATIVE_INT8_g, lib.H5T_NATIVE_INT16_g, lib.H5T_NATIVE_INT32_g, lib.H5T_NATIVE_INT64_g}
	}
	return ID(*types[bits.TrailingZeros(uint(size))])
}

// Float returns the machine's floating-point type of 4 or 8 bytes.
func (s *Scope) Float(size int) ID {
	if size == 4 {
		return ID(*C.h5f_lib.H5T_NATIVE_FLOAT_g)
	}
	return ID(*C.h5f_lib.H5T_NATIVE_DOUBLE_g)
}

// NewCompound returns a compound type without members.
func (s *Scope) NewCompound(size int) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Tcreate(C.H5T_COMPOUND, C.size_t(size)) })
}

// AddMember adds a member to a compound type.
func (s *Scope) AddMember(compound ID, name string, offset int, member ID) {
	text := s.name(name)
	s.call(func() C.int { return C.h5f_H5Tinsert(C.hid_t(compound), text, C.size_t(offset), C.hid_t(member)) })
}

// NewArray returns an array type.
func (s *Scope) NewArray(elem ID, dims []int) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Tarray_create2(C.hid_t(elem), C.uint(len(dims)), sizes(dims)) })
}

// CopyType returns a copy of a type that belongs to no file.
func (s *Scope) CopyType(t ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Tcopy(C.hid_t(t)) })
}

// NativeType returns t in the machine's byte order.
func (s *Scope) NativeType(t ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Tget_native_type(C.hid_t(t), C.H5T_DIR_ASCEND) })
}

// EqualTypes reports whether two types have the same bytes for the same values.
func (s *Scope) EqualTypes(a, b ID) bool {
	return s.call(func() C.int { return C.h5f_H5Tequal(C.hid_t(a), C.hid_t(b)) }) > 0
}

// Convert converts count elements in place. data and background each hold that
// many of the larger type.
func (s *Scope) Convert(from, to ID, count int, data, background []byte) {
	s.call(func() C.int {
		return C.h5f_H5Tconvert(C.hid_t(from), C.hid_t(to), C.size_t(count),
			unsafe.Pointer(&data[0]), unsafe.Pointer(&background[0]), C.H5P_DEFAULT)
	})
}

// TypeClass returns a type's H5T_class_t.
func (s *Scope) TypeClass(t ID) int {
	return s.call(func() C.int { return C.h5f_H5Tget_class(C.hid_t(t)) })
}

// TypeSize returns the size of one element.
func (s *Scope) TypeSize(t ID) int {
	return s.positive(func() C.size_t { return C.h5f_H5Tget_size(C.hid_t(t)) })
}

// EncodedSize returns about the size of a type's description in a file, and no less.
func (s *Scope) EncodedSize(t ID) int {
	var size C.size_t
	s.call(func() C.int { return C.h5f_H5Tencode(C.hid_t(t), nil, &size) })
	return int(size)
}

// Precision returns the number of bits of a number that hold its value.
func (s *Scope) Precision(t ID) int {
	return s.positive(func() C.size_t { return C.h5f_H5Tget_precision(C.hid_t(t)) })
}

// positive makes a call that fails by returning 0.
func (s *Scope) positive(f func() C.size_t) int {
	if s.err != nil {
		return 0
	}
	n := int(f())
	if n <= 0 {
		s.failInLibrary()
		return 0
	}
	return n
}

// BigEndian reports the byte order of a number.
func (s *Scope) BigEndian(t ID) bool {
	return s.call(func() C.int { return C.h5f_H5Tget_order(C.hid_t(t)) }) == C.H5T_ORDER_BE
}

// Signed reports whether an integer type has a sign.
func (s *Scope) Signed(t ID) bool {
	return s.call(func() C.int { return C.h5f_H5Tget_sign(C.hid_t(t)) }) == C.H5T_SGN_2
}

// VariableString reports whether a string type has no fixed length.
func (s *Scope) VariableString(t ID) bool {
	return s.call(func() C.int { return C.h5f_H5Tis_variable_str(C.hid_t(t)) }) > 0
}

// BaseType returns the type that an array, enum, sequence or complex number is made of.
func (s *Scope) BaseType(t ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Tget_super(C.hid_t(t)) })
}

// ArrayDims returns an array type's shape.
func (s *Scope) ArrayDims(t ID) []int {
	var dims [MaxRank]C.hsize_t
	return s.ints(dims[:s.call(func() C.int { return C.h5f_H5Tget_array_dims2(C.hid_t(t), &dims[0]) })])
}

// Member is one member of a compound type.
type Member struct {
	Name   string
	Offset int
	Type   ID
}

// Members returns a compound type's members.
func (s *Scope) Members(t ID) []Member {
	hid := C.hid_t(t)
	members := make([]Member, s.call(func() C.int { return C.h5f_H5Tget_nmembers(hid) }))
	for i := range members {
		members[i] = Member{
			Name:   s.memberName(t, i),
			Offset: int(C.h5f_H5Tget_member_offset(hid, C.uint(i))),
			Type:   s.open(func() C.hid_t { return C.h5f_H5Tget_member_type(hid, C.uint(i)) }),
		}
	}
	return members
}

// memberName returns the name of member i of a compound or an enum.
func (s *Scope) memberName(t ID, i int) string {
	name := C.h5f_H5Tget_member_name(C.hid_t(t), C.uint(i))
	if name == nil {
		s.failInLibrary()
		return ""
	}
	defer C.h5f_H5free_memory(unsafe.Pointer(name))
	return C.GoString(name)
}

// An EnumMember is one named value of an enum.
type EnumMember struct {
	Name  string
	Value []byte // as the enum's base type
}

// EnumMembers returns an enum's named values.
func (s *Scope) EnumMembers(t ID) []EnumMember {
	size := s.TypeSize(t)
	count := s.call(func() C.int { return C.h5f_H5Tget_nmembers(C.hid_t(t)) })
	members := make([]EnumMember, count)
	for i := range members {
		value := make([]byte, size)
		s.call(func() C.int { return C.h5f_H5Tget_member_value(C.hid_t(t), C.uint(i), unsafe.Pointer(&value[0])) })
		members[i] = EnumMember{Name: s.memberName(t, i), Value: value}
	}
	return members
}

// NewEnum returns an enum over the integer type base.
func (s *Scope) NewEnum(base ID, members []EnumMember) ID {
	enum := s.open(func() C.hid_t { return C.h5f_H5Tenum_create(C.hid_t(base)) })
	for _, member := range members {
		name := s.name(member.Name)
		s.call(func() C.int { return C.h5f_H5Tenum_insert(C.hid_t(enum), name, unsafe.Pointer(&member.Value[0])) })
	}
	return enum
}

// FloatFormat says where a floating-point type has its parts. All are in bits.
type FloatFormat struct {
	SignAt                   int
	ExponentAt, ExponentSize int
	MantissaAt, MantissaSize int
	Bias                     int
}

// FloatFormat returns the format of a floating-point type.
func (s *Scope) FloatFormat(t ID) FloatFormat {
	var signAt, exponentAt, exponentSize, mantissaAt, mantissaSize C.size_t
	s.call(func() C.int {
		return C.h5f_H5Tget_fields(C.hid_t(t), &signAt, &exponentAt, &exponentSize, &mantissaAt, &mantissaSize)
	})
	return FloatFormat{
		SignAt:       int(signAt),
		ExponentAt:   int(exponentAt),
		ExponentSize: int(exponentSize),
		MantissaAt:   int(mantissaAt),
		MantissaSize: int(mantissaSize),
		Bias:         int(C.h5f_H5Tget_ebias(C.hid_t(t))),
	}
}

// IEEEFloat reports whether t is float32 or float64, in either byte order.
func (s *Scope) IEEEFloat(t ID) bool {
	lib := &C.h5f_lib
	for _, standard := range []*C.hid_t{lib.H5T_IEEE_F32LE_g, lib.H5T_IEEE_F64LE_g, lib.H5T_IEEE_F32BE_g, lib.H5T_IEEE_F64BE_g} {
		if s.EqualTypes(t, ID(*standard)) {
			return true
		}
	}
	return false
}
