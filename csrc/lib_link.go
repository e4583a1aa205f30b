package csrc

// #include "lib_names.h"
import "C"

import (
	"runtime/cgo"
	"strings"
	"unsafe"
)

// LinkType is how a link leads to its object (H5L_type_t).
type LinkType int

// The types of link that libhdf5 defines.
const (
	HardLink     LinkType = C.H5L_TYPE_HARD
	SoftLink     LinkType = C.H5L_TYPE_SOFT
	ExternalLink LinkType = C.H5L_TYPE_EXTERNAL
)

// A Link is one name in a group.
type Link struct {
	Name   string
	Type   LinkType
	Target string // the path that a soft or external link holds
	File   string // the file name that an external link holds

	valueSize int
}

// Links returns all of a group's links, by name. It follows none of them.
func (s *Scope) Links(group ID) []Link {
	var links []Link
	handle := cgo.NewHandle(&links)
	defer handle.Delete()
	s.call(func() C.int { return C.h5f_group_links(C.hid_t(group), C.uintptr_t(handle)) })
	for i := range links {
		s.readTarget(group, &links[i])
	}
	return links
}

//export h5fGoGroupLink
func h5fGoGroupLink(handle C.uintptr_t, name *C.char, linkType C.int, valueSize C.size_t) {
	links := cgo.Handle(handle).Value().(*[]Link)
	*links = append(*links, Link{Name: C.GoString(name), Type: LinkType(linkType), valueSize: int(valueSize)})
}

// readTarget fills in where a soft or external link leads.
func (s *Scope) readTarget(group ID, link *Link) {
	if link.Type != SoftLink && link.Type != ExternalLink {
		return
	}
	name := s.name(link.Name)
	value := make([]byte, link.valueSize+1)
	s.call(func() C.int {
		return C.h5f_H5Lget_val(C.hid_t(group), name, unsafe.Pointer(&value[0]), C.size_t(len(value)), C.H5P_DEFAULT)
	})
	text := string(value)
	if link.Type == ExternalLink {
		// The value is a byte of flags, and then two C strings.
		link.File, text, _ = strings.Cut(text[1:], "\x00")
	}
	link.Target, _, _ = strings.Cut(text, "\x00")
}

// CreateLink creates a link at the path link.Name. The Target of a hard link
// is the path of an object, from loc.
func (s *Scope) CreateLink(loc ID, link Link) {
	hid := C.hid_t(loc)
	name, target, file := s.name(link.Name), s.name(link.Target), s.name(link.File)
	list := s.linkList()
	s.call(func() C.int {
		switch link.Type {
		case SoftLink:
			return C.h5f_H5Lcreate_soft(target, hid, name, list, C.H5P_DEFAULT)
		case ExternalLink:
			return C.h5f_H5Lcreate_external(file, target, hid, name, list, C.H5P_DEFAULT)
		default:
			return C.h5f_H5Lcreate_hard(hid, target, hid, name, list, C.H5P_DEFAULT)
		}
	})
}

// ObjectExists reports whether a link, which must exist, leads to an object.
func (s *Scope) ObjectExists(loc ID, path string) bool {
	name := s.name(path)
	exists := false
	err := s.Try(func() {
		exists = s.call(func() C.int { return C.h5f_H5Oexists_by_name(C.hid_t(loc), name, C.H5P_DEFAULT) }) > 0
	})
	// It is a failure to libhdf5 if more than the last step of a link is missing.
	if CauseOf(err) != NotFound {
		s.Fail(err)
	}
	return exists
}
