package csrc

// #include "lib_names.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// AttributeNames returns the names of an object's attributes, sorted.
func (s *Scope) AttributeNames(object ID) []string {
	var names []string
	handle := cgo.NewHandle(&names)
	defer handle.Delete()
	s.call(func() C.int {
		return C.h5f_attributes(C.hid_t(object), C.H5_INDEX_NAME, C.H5_ITER_INC, C.uintptr_t(handle))
	})
	return names
}

//export h5fGoAttribute
func h5fGoAttribute(handle C.uintptr_t, name *C.char) {
	names := cgo.Handle(handle).Value().(*[]string)
	*names = append(*names, C.GoString(name))
}

// AttributeExists reports whether an object has an attribute.
func (s *Scope) AttributeExists(object ID, name string) bool {
	text := s.name(name)
	return s.call(func() C.int { return C.h5f_H5Aexists(C.hid_t(object), text) }) > 0
}

// OpenAttribute opens an attribute.
func (s *Scope) OpenAttribute(object ID, name string) ID {
	text := s.name(name)
	return s.open(func() C.hid_t { return C.h5f_H5Aopen(C.hid_t(object), text, C.H5P_DEFAULT) })
}

// AttributeIsOpen reports whether any binding holds an object's attribute open.
// It knows the object by the path that it was opened with.
func (s *Scope) AttributeIsOpen(object ID, name string) bool {
	file := C.hid_t(s.FileOf(object))
	count := s.call(func() C.int { return C.int(C.h5f_H5Fget_obj_count(file, C.H5F_OBJ_ATTR)) })
	if count == 0 {
		return false
	}
	ids := make([]C.hid_t, count)
	count = s.call(func() C.int { return C.int(C.h5f_H5Fget_obj_ids(file, C.H5F_OBJ_ATTR, C.size_t(len(ids)), &ids[0])) })
	for _, id := range ids[:count] {
		other := s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_H5Aget_name(id, size, buf) })
		if other == name && s.Name(ID(id)) == s.Name(object) {
			return true
		}
	}
	return false
}

// CreateAttribute creates an attribute, whose name is marked as UTF-8.
func (s *Scope) CreateAttribute(object ID, name string, datatype, space ID) ID {
	text := s.name(name)
	list := s.newList(C.h5f_lib.H5P_CLS_ATTRIBUTE_CREATE_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_char_encoding(list, C.H5T_CSET_UTF8) })
	return s.open(func() C.hid_t {
		return C.h5f_H5Acreate2(C.hid_t(object), text, C.hid_t(datatype), C.hid_t(space), list, C.H5P_DEFAULT)
	})
}

// DeleteAttribute removes an attribute.
func (s *Scope) DeleteAttribute(object ID, name string) {
	text := s.name(name)
	s.call(func() C.int { return C.h5f_H5Adelete(C.hid_t(object), text) })
}

// RenameAttribute gives an attribute a name that no other has.
func (s *Scope) RenameAttribute(object ID, from, to string) {
	oldName, newName := s.name(from), s.name(to)
	s.call(func() C.int { return C.h5f_H5Arename(C.hid_t(object), oldName, newName) })
}

// AttributeType returns an attribute's datatype.
func (s *Scope) AttributeType(attribute ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Aget_type(C.hid_t(attribute)) })
}

// AttributeSpace returns an attribute's dataspace.
func (s *Scope) AttributeSpace(attribute ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Aget_space(C.hid_t(attribute)) })
}

// ReadAttribute fills data, which must have room for every element as datatype.
func (s *Scope) ReadAttribute(attribute, datatype ID, data []byte) {
	if len(data) == 0 {
		return
	}
	s.call(func() C.int { return C.h5f_H5Aread(C.hid_t(attribute), C.hid_t(datatype), unsafe.Pointer(&data[0])) })
}

// WriteAttribute stores data, which must hold every element as datatype.
func (s *Scope) WriteAttribute(attribute, datatype ID, data []byte) {
	if len(data) == 0 {
		return
	}
	s.call(func() C.int { return C.h5f_H5Awrite(C.hid_t(attribute), C.hid_t(datatype), unsafe.Pointer(&data[0])) })
}
