package csrc

// #include "lib_copy.h"
// #include "lib_names.h"
import "C"

import "runtime/cgo"

// AttributesInOrder returns the names of an object's attributes in the order of
// their creation or, where that is not recorded, as they are stored.
func (s *Scope) AttributesInOrder(object ID) []string {
	names := s.iterateAttributes(object, C.H5_INDEX_NAME, C.H5_ITER_NATIVE)
	if len(names) < 2 {
		return names
	}
	var flags C.uint
	list := s.creationList(object)
	s.call(func() C.int { return C.h5f_H5Pget_attr_creation_order(list, &flags) })
	if flags&C.H5P_CRT_ORDER_TRACKED == 0 {
		return names
	}
	return s.iterateAttributes(object, C.H5_INDEX_CRT_ORDER, C.H5_ITER_INC)
}

func (s *Scope) iterateAttributes(object ID, index C.H5_index_t, order C.H5_iter_order_t) []string {
	var names []string
	handle := cgo.NewHandle(&names)
	defer handle.Delete()
	s.call(func() C.int { return C.h5f_attributes(C.hid_t(object), index, order, C.uintptr_t(handle)) })
	return names
}

// CreateAttributeLike creates an attribute with the shape of the attribute model,
// and with its name's character set.
func (s *Scope) CreateAttributeLike(object ID, name string, datatype, model ID) ID {
	text, space := s.name(name), s.SpaceLike(s.AttributeSpace(model))
	list := s.open(func() C.hid_t { return C.h5f_H5Aget_create_plist(C.hid_t(model)) })
	return s.open(func() C.hid_t {
		return C.h5f_H5Acreate2(C.hid_t(object), text, C.hid_t(datatype), C.hid_t(space), C.hid_t(list), C.H5P_DEFAULT)
	})
}

// CreatePlainAttribute creates an attribute whose name is not marked as UTF-8, and
// which therefore fits the oldest format.
func (s *Scope) CreatePlainAttribute(object ID, name string, datatype, space ID) ID {
	text := s.name(name)
	return s.open(func() C.hid_t {
		return C.h5f_H5Acreate2(C.hid_t(object), text, C.hid_t(datatype), C.hid_t(space), C.H5P_DEFAULT, C.H5P_DEFAULT)
	})
}
