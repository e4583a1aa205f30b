package h5io

import (
	"errors"
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
)

// A Member is one name in a group.
type Member struct {
	Name string
	Kind MemberKind
	// Target is the path that a soft or external link holds, and File is the
	// file name in an external link.
	Target, File string
}

// A MemberKind says what a name in a group stands for.
type MemberKind int

// The kinds of member. A hard link is the same as the object that it names.
const (
	OtherMember MemberKind = iota // such as a named datatype
	GroupMember
	DatasetMember
	SoftLink
	ExternalLink
)

// String returns the kind in words, such as "soft link".
func (k MemberKind) String() string {
	switch k {
	case GroupMember:
		return "group"
	case DatasetMember:
		return "dataset"
	case SoftLink:
		return "soft link"
	case ExternalLink:
		return "external link"
	}
	return "other"
}

// Members lists a group, or the top group of a file, by name. It follows no soft
// or external link. A member that cannot be opened is listed as an [OtherMember],
// and the list then comes with an error that names it.
func Members(loc h5filter.Handle) ([]Member, error) {
	var members []Member
	err := csrc.Do(func(s *csrc.Scope) error {
		group := hdf.ID(s, loc, csrc.File, csrc.Group)
		var failures []error
		for _, link := range s.Links(group) {
			member := Member{Name: link.Name, Target: link.Target, File: link.File}
			err := s.Try(func() { member.Kind = kindOf(s, group, link) })
			if err != nil {
				failures = append(failures, fmt.Errorf("%q: %w", link.Name, err))
			}
			members = append(members, member)
		}
		return errors.Join(failures...)
	})
	if err != nil {
		return members, fmt.Errorf("h5io: list members: %w", err)
	}
	return members, nil
}

func kindOf(s *csrc.Scope, group csrc.ID, link csrc.Link) MemberKind {
	switch link.Type {
	case csrc.SoftLink:
		return SoftLink
	case csrc.ExternalLink:
		return ExternalLink
	case csrc.HardLink:
		switch s.Kind(s.OpenObject(group, link.Name)) {
		case csrc.Group:
			return GroupMember
		case csrc.Dataset:
			return DatasetMember
		}
	}
	return OtherMember
}
