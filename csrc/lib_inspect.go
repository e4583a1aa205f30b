package csrc

// #include "lib_inspect.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"slices"
)

// A Child is a hard link of a group. Links to one object have one Address.
type Child struct {
	Name    string
	Address uint64
}

// Children returns a group's hard links, by name. It reads none of their
// objects, so a damaged one does not hide the others.
func (s *Scope) Children(group ID) []Child {
	var children []Child
	handle := cgo.NewHandle(&children)
	defer handle.Delete()
	s.call(func() C.int { return C.h5f_children(C.hid_t(group), C.uintptr_t(handle)) })
	return children
}

//export h5fGoChild
func h5fGoChild(handle C.uintptr_t, name *C.char, address C.uint64_t) {
	children := cgo.Handle(handle).Value().(*[]Child)
	*children = append(*children, Child{C.GoString(name), uint64(address)})
}

// OpenLocal is OpenObject, but fails where the path leads to another file.
func (s *Scope) OpenLocal(loc ID, path string) ID {
	name, list := s.name(path), s.newList(C.h5f_lib.H5P_CLS_LINK_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_refuse_external(list) })
	id := s.open(func() C.hid_t { return C.h5f_H5Oopen(C.hid_t(loc), name, list) })
	if failure, _ := errors.AsType[*LibraryError](s.err); failure.Mentions("traversal operator failed") &&
		failure.Mentions("traversal callback returned invalid ID") {
		s.err = errors.New("the path leads through an external link to another file")
	}
	return id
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

// ExtensibleIndex reports whether a chunked dataset's index is an extensible
// array. That is ordered by the unlimited dimension, and unless this is the
// first, ChunkOffset and ChunkOffsets give wrong positions.
func (s *Scope) ExtensibleIndex(ds ID) bool {
	return s.chunkIndex(ds) == C.H5D_CHUNK_IDX_EARRAY
}

// CountChunks returns the number of stored chunks. It walks the whole index.
func (s *Scope) CountChunks(ds ID) int {
	var n C.hsize_t
	space := s.SpaceOf(ds)
	s.call(func() C.int { return C.h5f_H5Dget_num_chunks(C.hid_t(ds), C.hid_t(space), &n) })
	return int(n)
}

// ChunkOffset returns the position of stored chunk number i. It walks the index
// from its start.
func (s *Scope) ChunkOffset(ds ID, rank, i int) []uint64 {
	var mask C.uint
	var address C.haddr_t
	var size C.hsize_t
	offset, space := make([]uint64, MaxRank+1), s.SpaceOf(ds)
	s.call(func() C.int {
		return C.h5f_H5Dget_chunk_info(C.hid_t(ds), C.hid_t(space), C.hsize_t(i), (*C.hsize_t)(&offset[0]), &mask, &address, &size)
	})
	return offset[:rank]
}

// ListsChunks reports whether the library has what ChunkOffsets needs. Some
// earlier versions have the function, with other units.
func (l *Library) ListsChunks() bool {
	return C.h5f_lib.H5Dchunk_iter != nil && slices.Compare(l.Version[:], []int{1, 14, 1}) >= 0
}

// ChunkOffsets returns the positions of the first count stored chunks, back to
// back, from one walk of the index.
func (s *Scope) ChunkOffsets(ds ID, rank, count int) []uint64 {
	offsets := make([]uint64, rank*count)
	s.call(func() C.int {
		return C.h5f_list_chunks(C.hid_t(ds), C.size_t(rank), C.size_t(count), (*C.hsize_t)(&offsets[0]))
	})
	return offsets
}
