package csrc

/*
#include "lib_bind.h"

// The call fails on any file that was not opened with the MPI driver.
static bool uses_mpi(hid_t file) {
    hbool_t atomic;
    return h5f_lib.H5Fget_mpi_atomicity(file, &atomic) >= 0;
}

static herr_t object_info(hid_t object, h5f_object_info *info) {
    return (h5f_lib.H5Oget_info3 ? h5f_lib.H5Oget_info3 : h5f_lib.H5Oget_info2)(object, info, H5O_INFO_BASIC);
}

static int64_t file_size(hid_t file) {
    hsize_t size;
    return h5f_H5Fget_filesize(file, &size) < 0 ? -1 : (int64_t)size;
}

static int descriptor(hid_t file) {
    void *handle = NULL;
    return h5f_H5Fget_vfd_handle(file, H5P_DEFAULT, &handle) < 0 ? -1 : *(int *)handle;
}
*/
import "C"

// Access says how a file is open.
type Access struct {
	Writable bool
	// SWMR, when opening, prepares a writable file for StartSWMR, and has a reader
	// follow a live file. Of an open file it says that the file is live.
	SWMR bool
}

// CreateFile creates or truncates a file.
func (s *Scope) CreateFile(path string, swmr bool) ID {
	name := s.name(path)
	list := s.timelessList(C.h5f_lib.H5P_CLS_FILE_CREATE_ID_g)
	access := s.fileAccessList(swmr)
	return s.open(func() C.hid_t { return C.h5f_H5Fcreate(name, C.H5F_ACC_TRUNC, list, access) })
}

// OpenFile opens a file.
func (s *Scope) OpenFile(path string, how Access) ID {
	var flags C.uint = C.H5F_ACC_RDONLY
	switch {
	case how.Writable:
		flags = C.H5F_ACC_RDWR
	case how.SWMR:
		flags = C.H5F_ACC_SWMR_READ
	}
	name := s.name(path)
	access := s.fileAccessList(how.Writable && how.SWMR)
	return s.open(func() C.hid_t { return C.h5f_H5Fopen(name, flags, access) })
}

// fileAccessList asks for the format of HDF5 1.10 where SWMR needs it.
func (s *Scope) fileAccessList(swmr bool) C.hid_t {
	if !swmr {
		return C.H5P_DEFAULT
	}
	list := s.newList(C.h5f_lib.H5P_CLS_FILE_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_libver_bounds(list, C.H5F_LIBVER_V110, C.H5F_LIBVER_V110) })
	return list
}

// StartSWMR lets other processes follow a file.
func (s *Scope) StartSWMR(file ID) {
	s.call(func() C.int { return C.h5f_H5Fstart_swmr_write(C.hid_t(file)) })
}

// OpenObjects counts the datasets, groups, named types and attributes that are
// open through a file's id. Each of them keeps the file open.
func (s *Scope) OpenObjects(file ID) int {
	const kinds = C.H5F_OBJ_DATASET | C.H5F_OBJ_GROUP | C.H5F_OBJ_DATATYPE | C.H5F_OBJ_ATTR | C.H5F_OBJ_LOCAL
	return s.call(func() C.int { return C.int(C.h5f_H5Fget_obj_count(C.hid_t(file), kinds)) })
}

// FileNumber returns a number that tells a file from all others that were opened in this epoch.
func (s *Scope) FileNumber(file ID) uint64 {
	var info C.h5f_object_info
	s.call(func() C.int { return C.object_info(C.hid_t(file), &info) })
	return uint64(info.fileno)
}

// Descriptor returns the C library's descriptor of a file, or -1 unless it uses
// libhdf5's default driver, which keeps it in one file on a disk.
func (s *Scope) Descriptor(file ID) int {
	plain := s.newList(C.h5f_lib.H5P_CLS_FILE_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_fapl_sec2(plain) })
	actual := C.hid_t(s.open(func() C.hid_t { return C.h5f_H5Fget_access_plist(C.hid_t(file)) }))
	if s.err != nil || C.h5f_H5Pget_driver(actual) != C.h5f_H5Pget_driver(plain) {
		return -1
	}
	descriptor := C.descriptor(C.hid_t(file))
	s.check(descriptor)
	return int(descriptor)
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
	return s.count(func() C.int64_t { return C.file_size(C.hid_t(file)) })
}

// AccessOf returns how a file is open.
func (s *Scope) AccessOf(file ID) Access {
	var flags C.uint
	s.call(func() C.int { return C.h5f_H5Fget_intent(C.hid_t(file), &flags) })
	return Access{Writable: flags&C.H5F_ACC_RDWR != 0, SWMR: flags&(C.H5F_ACC_SWMR_WRITE|C.H5F_ACC_SWMR_READ) != 0}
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
func (s *Scope) CreateGroup(loc ID, path string) ID {
	name, link, list := s.name(path), s.linkList(), s.timelessList(C.h5f_lib.H5P_CLS_GROUP_CREATE_ID_g)
	return s.open(func() C.hid_t { return C.h5f_H5Gcreate2(C.hid_t(loc), name, link, list, C.H5P_DEFAULT) })
}

// OpenObject opens a group, dataset or named datatype.
func (s *Scope) OpenObject(loc ID, path string) ID {
	name := s.name(path)
	return s.open(func() C.hid_t { return C.h5f_H5Oopen(C.hid_t(loc), name, C.H5P_DEFAULT) })
}
