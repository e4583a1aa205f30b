package csrc

// #include "lib_bind.h"
import "C"

import (
	"crypto/rand"
	"unsafe"
)

// FileFormat is the oldest version of the format in which libhdf5 writes new
// objects (the low H5F_libver_t). Each object gets a newer one only if it needs it.
type FileFormat int

// The formats that every supported library has.
const (
	FormatEarliest FileFormat = C.H5F_LIBVER_EARLIEST
	Format18       FileFormat = C.H5F_LIBVER_V18
	Format110      FileFormat = C.H5F_LIBVER_V110
)

// newestFormat returns H5F_LIBVER_LATEST, whose number differs between versions.
func (s *Scope) newestFormat() C.H5F_libver_t {
	var low, high C.H5F_libver_t
	defaults := s.newList(C.h5f_lib.H5P_CLS_FILE_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pget_libver_bounds(defaults, &low, &high) })
	return high
}

func (s *Scope) fileList(file ID) C.hid_t {
	return C.hid_t(s.open(func() C.hid_t { return C.h5f_H5Fget_create_plist(C.hid_t(file)) }))
}

// FileGeometry returns the length of a file's user block, which comes before all
// that libhdf5 writes, and the size of an address in the file.
func (s *Scope) FileGeometry(file ID) (userBlock int64, addressSize int) {
	var block C.hsize_t
	var address, length C.size_t
	list := s.fileList(file)
	s.call(func() C.int { return C.h5f_H5Pget_userblock(list, &block) })
	s.call(func() C.int { return C.h5f_H5Pget_sizes(list, &address, &length) })
	return int64(block), int(address)
}

// CreateFileLike creates a file with the creation properties of the file model,
// except that it shares no messages.
func (s *Scope) CreateFileLike(path string, model ID, format FileFormat) ID {
	list := s.fileList(model)
	s.likeGroup(list, s.OpenObject(model, "/"))
	s.call(func() C.int { return C.h5f_H5Pset_shared_mesg_nindexes(list, 0) })

	newest := s.newestFormat()
	access := s.newList(C.h5f_lib.H5P_CLS_FILE_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_libver_bounds(access, C.H5F_libver_t(format), newest) })
	name := s.name(path)
	return s.open(func() C.hid_t { return C.h5f_H5Fcreate(name, C.H5F_ACC_TRUNC, list, access) })
}

// SetFileFormat changes the format of the objects that a file gets from now on.
func (s *Scope) SetFileFormat(file ID, format FileFormat) {
	newest := s.newestFormat()
	s.call(func() C.int { return C.h5f_H5Fset_libver_bounds(C.hid_t(file), C.H5F_libver_t(format), newest) })
}

// likeGroup makes a creation list record the orders that the group model does.
// The model's own list will not do, because it holds addresses in the model's file.
func (s *Scope) likeGroup(list C.hid_t, model ID) {
	var flags C.uint
	from := s.creationList(model)
	s.call(func() C.int { return C.h5f_H5Pget_link_creation_order(from, &flags) })
	s.call(func() C.int { return C.h5f_H5Pset_link_creation_order(list, flags) })
	s.likeObject(list, from)
}

func (s *Scope) likeObject(list, from C.hid_t) {
	var flags C.uint
	s.call(func() C.int { return C.h5f_H5Pget_attr_creation_order(from, &flags) })
	s.call(func() C.int { return C.h5f_H5Pset_attr_creation_order(list, flags) })
	s.DropTimes(ID(list))
}

// DropTimes makes a creation list record no timestamps.
func (s *Scope) DropTimes(list ID) {
	s.call(func() C.int { return C.h5f_H5Pset_obj_track_times(C.hid_t(list), false) })
}

// creationList returns the creation list of a group, dataset or committed type.
func (s *Scope) creationList(object ID) C.hid_t {
	hid := C.hid_t(object)
	kind := s.Kind(object)
	return C.hid_t(s.open(func() C.hid_t {
		switch kind {
		case Group:
			return C.h5f_H5Gget_create_plist(hid)
		case Dataset:
			return C.h5f_H5Dget_create_plist(hid)
		default:
			return C.h5f_H5Tget_create_plist(hid)
		}
	}))
}

// linkListLike returns a link creation list with the character set of link's name.
// A name that is marked as UTF-8 would turn a group of the oldest format into a newer one.
func (s *Scope) linkListLike(link Child) C.hid_t {
	if link.info.cset == C.H5T_CSET_UTF8 {
		return s.linkList()
	}
	return C.H5P_DEFAULT
}

// CreateGroupLike creates a group like model, with a link like link.
func (s *Scope) CreateGroupLike(parent ID, link Child, model ID) ID {
	list := s.newList(C.h5f_lib.H5P_CLS_GROUP_CREATE_ID_g)
	s.likeGroup(list, model)
	name, linkList := s.name(link.Name), s.linkListLike(link)
	return s.open(func() C.hid_t { return C.h5f_H5Gcreate2(C.hid_t(parent), name, linkList, list, C.H5P_DEFAULT) })
}

// CreateUnlinked creates a dataset without a name. It is deleted when it is closed,
// unless LinkObject has given it a name.
func (s *Scope) CreateUnlinked(file, datatype, space, list, access ID) ID {
	return s.open(func() C.hid_t {
		return C.h5f_H5Dcreate_anon(C.hid_t(file), C.hid_t(datatype), C.hid_t(space), C.hid_t(list), C.hid_t(access))
	})
}

// Committed reports whether a type is an object of a file.
func (s *Scope) Committed(datatype ID) bool {
	return s.call(func() C.int { return C.h5f_H5Tcommitted(C.hid_t(datatype)) }) > 0
}

// CommitLike stores a copy of the committed type model in a file, without a name.
func (s *Scope) CommitLike(file, model ID) ID {
	list := s.newList(C.h5f_lib.H5P_CLS_DATATYPE_CREATE_ID_g)
	s.likeObject(list, s.creationList(model))
	datatype := s.CopyType(model)
	s.call(func() C.int { return C.h5f_H5Tcommit_anon(C.hid_t(file), C.hid_t(datatype), list, C.H5P_DEFAULT) })
	return datatype
}

// LinkObject gives an open object a hard link like link.
func (s *Scope) LinkObject(parent ID, link Child, object ID) {
	name, list := s.name(link.Name), s.linkListLike(link)
	s.call(func() C.int { return C.h5f_H5Olink(C.hid_t(object), C.hid_t(parent), name, list, C.H5P_DEFAULT) })
}

// CopyLink copies a link that is not hard from one group to another, without following it.
func (s *Scope) CopyLink(to, from ID, link Child) {
	name, list := s.name(link.Name), s.linkListLike(link)
	size := C.size_t(link.info.u) //nolint:unconvert // the two types differ on other systems
	value := make([]C.char, size+1)
	s.call(func() C.int {
		return C.h5f_H5Lget_val(C.hid_t(from), name, unsafe.Pointer(&value[0]), size, C.H5P_DEFAULT)
	})
	s.call(func() C.int {
		if link.info._type == C.H5L_TYPE_SOFT {
			return C.h5f_H5Lcreate_soft(&value[0], C.hid_t(to), name, list, C.H5P_DEFAULT)
		}
		return C.h5f_H5Lcreate_ud(C.hid_t(to), name, link.info._type, unsafe.Pointer(&value[0]), size, list, C.H5P_DEFAULT)
	})
}

// CopyStorage has libhdf5 copy the dataset that link names in from, with its stored
// bytes as they are and without its attributes. If datatype, in the file of to, is
// committed, the copy shares it.
func (s *Scope) CopyStorage(to, from ID, link Child, datatype ID) {
	var flags C.uint = C.H5O_COPY_WITHOUT_ATTR_FLAG
	options := s.newList(C.h5f_lib.H5P_CLS_OBJECT_COPY_ID_g)
	if s.Committed(datatype) {
		// libhdf5 finds the type only by a path, and it may have none.
		flags |= C.H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG
		path := "/h5filter-" + rand.Text()
		s.LinkObject(to, Child{Name: path}, datatype)
		s.call(func() C.int { return C.h5f_H5Padd_merge_committed_dtype_path(options, cString(path)) })
		defer s.call(func() C.int { return C.h5f_H5Ldelete(C.hid_t(to), cString(path), C.H5P_DEFAULT) })
	}
	s.call(func() C.int { return C.h5f_H5Pset_copy_object(options, flags) })
	name, list := s.name(link.Name), s.linkListLike(link)
	s.call(func() C.int { return C.h5f_H5Ocopy(C.hid_t(from), name, C.hid_t(to), name, options, list) })
}

// CopyComment copies an object's comment, if it has one.
func (s *Scope) CopyComment(to, from ID) {
	comment := s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_H5Oget_comment(C.hid_t(from), buf, size) })
	if comment != "" {
		s.call(func() C.int { return C.h5f_H5Oset_comment(C.hid_t(to), cString(comment)) })
	}
}
