package csrc

// #include "lib_inspect.h"
import "C"

import (
	"crypto/rand"
	"errors"
	"runtime/cgo"
	"unsafe"
)

// A Child is a link of a group.
type Child struct {
	Name string
	// Hard is false for a soft, external or user-defined link.
	Hard bool
	// Address is the same for all hard links to one object.
	Address uint64
	// Order ascends with the links' creation, if the group records that. Otherwise it is 0.
	Order int64

	info C.h5f_link_start
}

// Children returns a group's links, by name. It reads none of their objects, so
// a damaged one does not hide the others.
func (s *Scope) Children(group ID) []Child {
	var children []Child
	handle := cgo.NewHandle(&children)
	defer handle.Delete()
	s.call(func() C.int { return C.h5f_children(C.hid_t(group), C.uintptr_t(handle)) })
	return children
}

//export h5fGoChild
func h5fGoChild(handle C.uintptr_t, name *C.char, info *C.h5f_link_start) {
	children := cgo.Handle(handle).Value().(*[]Child)
	child := Child{Name: C.GoString(name), Hard: info._type == C.H5L_TYPE_HARD, info: *info}
	if child.Hard {
		child.Address = uint64(info.u)
	}
	if info.corder_valid {
		child.Order = int64(info.corder)
	}
	*children = append(*children, child)
}

// Address returns where an object lies in its file, as Child has it. That of a
// file is its root group's.
func (s *Scope) Address(object ID) uint64 {
	var address C.haddr_t
	self := s.name(".")
	s.call(func() C.int {
		return C.h5f_H5Rcreate(unsafe.Pointer(&address), C.hid_t(object), self, C.H5R_OBJECT, -1)
	})
	return uint64(address)
}

// DatasetAt reports whether the object at an Address, in the file that holds loc,
// is a dataset. That takes a fraction of the time that opening it would.
func (s *Scope) DatasetAt(loc ID, address uint64) bool {
	var kind C.H5O_type_t
	s.call(func() C.int {
		return C.h5f_H5Rget_obj_type2(C.hid_t(loc), C.H5R_OBJECT, unsafe.Pointer(&address), &kind)
	})
	return s.err == nil && kind == C.H5O_TYPE_DATASET
}

// ErrExternalLink is the failure of OpenLocal.
var ErrExternalLink = errors.New("the path leads through an external link to another file")

// LocalAccess returns an access list that follows no external link, and gives a
// dataset no chunk cache. libhdf5 then reads a chunk without filters in place, and
// so cannot run past a buffer if that is stored with the wrong length.
func (s *Scope) LocalAccess() ID {
	list := s.newList(C.h5f_lib.H5P_CLS_DATASET_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_chunk_cache(list, 0, 0, 0) })
	s.call(func() C.int { return C.h5f_refuse_external(list) })
	return ID(list)
}

// OpenLocal is OpenObject with a list from LocalAccess.
func (s *Scope) OpenLocal(loc ID, path string, access ID) ID {
	name := s.name(path)
	id := s.open(func() C.hid_t { return C.h5f_H5Oopen(C.hid_t(loc), name, C.hid_t(access)) })
	if CauseOf(s.err) == RefusedLink {
		s.err = ErrExternalLink
	}
	return id
}

// ScratchFile creates a file that exists only in memory.
func (s *Scope) ScratchFile() ID {
	const increment = 64 << 10
	access := s.newList(C.h5f_lib.H5P_CLS_FILE_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_fapl_core(access, increment, false) })
	// libhdf5 looks for a file of that name all the same, so there must be none.
	name := s.name("h5filter-" + rand.Text())
	return s.open(func() C.hid_t { return C.h5f_H5Fcreate(name, C.H5F_ACC_TRUNC, C.H5P_DEFAULT, access) })
}

// Layout is the kind of a dataset's storage (H5D_layout_t).
type Layout int

// The layouts.
const (
	Compact    Layout = C.H5D_COMPACT
	Contiguous Layout = C.H5D_CONTIGUOUS
	Chunked    Layout = C.H5D_CHUNKED
	Virtual    Layout = C.H5D_VIRTUAL
)

// Layout returns the layout of a creation list.
func (s *Scope) Layout(list ID) Layout {
	return Layout(s.call(func() C.int { return C.h5f_H5Pget_layout(C.hid_t(list)) }))
}

// LayoutOf returns a dataset's layout. For a chunked one it spares the copy of the creation list.
func (s *Scope) LayoutOf(ds ID) Layout {
	if s.Try(func() { s.chunkIndex(ds) }) == nil {
		return Chunked
	}
	return s.Layout(s.ListOf(ds))
}

// VirtualSpace returns a dataspace with the shape that the file records for a
// virtual dataset. SpaceOf would open the source files to bring that up to date.
func (s *Scope) VirtualSpace(ds ID) ID {
	var mappings C.size_t
	list := C.hid_t(s.ListOf(ds))
	s.call(func() C.int { return C.h5f_H5Pget_virtual_count(list, &mappings) })
	if mappings == 0 {
		return s.SpaceOf(ds)
	}
	return s.open(func() C.hid_t { return C.h5f_H5Pget_virtual_vspace(list, 0) })
}

// NullSpace reports whether a dataspace is the one without shape or elements.
func (s *Scope) NullSpace(space ID) bool {
	return s.call(func() C.int { return C.h5f_H5Sget_simple_extent_type(C.hid_t(space)) }) == C.H5S_NULL
}
