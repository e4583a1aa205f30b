package csrc

/*
#include "lib_bind.h"

extern void h5fGoLink(uintptr_t handle, char *name);

static herr_t on_link(hid_t group, const char *name, const int *type, void *handle) {
    (void)group;
    if (*type == H5L_TYPE_HARD) h5fGoLink(*(uintptr_t *)handle, (char *)name);
    return 0;
}

static herr_t visit_links(hid_t group, uintptr_t handle) {
    return (h5f_lib.H5Lvisit2 ? h5f_lib.H5Lvisit2 : h5f_lib.H5Lvisit)(group, H5_INDEX_NAME, H5_ITER_INC, on_link, &handle);
}

// The call fails on any file that was not opened with the MPI driver.
static bool uses_mpi(hid_t file) {
    hbool_t atomic;
    return h5f_lib.H5Fget_mpi_atomicity(file, &atomic) >= 0;
}
*/
import "C"

import "runtime/cgo"

// CreateFile creates or truncates a file.
func (s *Scope) CreateFile(path string) ID {
	name, list := s.name(path), s.timelessList(C.h5f_lib.H5P_CLS_FILE_CREATE_ID_g)
	return s.open(func() C.hid_t { return C.h5f_H5Fcreate(name, C.H5F_ACC_TRUNC, list, C.H5P_DEFAULT) })
}

// OpenFile opens a file.
func (s *Scope) OpenFile(path string, writable bool) ID {
	name, flags := s.name(path), C.uint(C.H5F_ACC_RDONLY)
	if writable {
		flags = C.H5F_ACC_RDWR
	}
	return s.open(func() C.hid_t { return C.h5f_H5Fopen(name, flags, C.H5P_DEFAULT) })
}

// FlushFile flushes the file that holds an object.
func (s *Scope) FlushFile(object ID) {
	s.call(func() C.int { return C.h5f_H5Fflush(C.hid_t(object), C.H5F_SCOPE_LOCAL) })
}

// FileOf returns the file that holds an object.
func (s *Scope) FileOf(object ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Iget_file_id(C.hid_t(object)) })
}

// FileName returns the name by which an object's file was opened.
func (s *Scope) FileName(object ID) string {
	return s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_H5Fget_name(C.hid_t(object), buf, size) })
}

// FileSize returns a file's size, with the space that libhdf5 has yet to write.
func (s *Scope) FileSize(file ID) uint64 {
	var size C.hsize_t
	s.call(func() C.int { return C.h5f_H5Fget_filesize(C.hid_t(file), &size) })
	return uint64(size)
}

// Writable reports whether a file is open for writing.
func (s *Scope) Writable(file ID) bool {
	var flags C.uint
	s.call(func() C.int { return C.h5f_H5Fget_intent(C.hid_t(file), &flags) })
	return flags&C.H5F_ACC_RDWR != 0
}

// UsesMPI reports whether an object's file was opened with the MPI driver. It
// is not a collective call.
func (s *Scope) UsesMPI(object ID) bool {
	if !bound.Load().Parallel {
		return false
	}
	file := s.FileOf(object)
	return s.err == nil && bool(C.uses_mpi(C.hid_t(file)))
}

// LinkExists reports whether a link exists. Its parent groups must.
func (s *Scope) LinkExists(loc ID, path string) bool {
	name := s.name(path)
	return s.call(func() C.int { return C.h5f_H5Lexists(C.hid_t(loc), name, C.H5P_DEFAULT) }) > 0
}

// CreateGroup creates a group.
func (s *Scope) CreateGroup(loc ID, path string) {
	name, link, list := s.name(path), s.linkList(), s.timelessList(C.h5f_lib.H5P_CLS_GROUP_CREATE_ID_g)
	s.open(func() C.hid_t { return C.h5f_H5Gcreate2(C.hid_t(loc), name, link, list, C.H5P_DEFAULT) })
}

// OpenObject opens a group, dataset or named datatype.
func (s *Scope) OpenObject(loc ID, path string) ID {
	name := s.name(path)
	return s.open(func() C.hid_t { return C.h5f_H5Oopen(C.hid_t(loc), name, C.H5P_DEFAULT) })
}

// HardLinks returns the paths of the hard links below a group, relative to it.
// It enters each group once, and follows no soft or external link.
func (s *Scope) HardLinks(group ID) []string {
	var names []string
	handle := cgo.NewHandle(&names)
	defer handle.Delete()
	s.call(func() C.int { return C.visit_links(C.hid_t(group), C.uintptr_t(handle)) })
	return names
}
