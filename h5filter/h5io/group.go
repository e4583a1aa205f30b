package h5io

import (
	"errors"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// A Group is an open group, which holds datasets and other groups as a directory
// holds files. It is safe for concurrent use. Closing its [File] closes it too.
type Group struct {
	handle handle
	name   string
}

// CreateGroup creates a group, and any groups on its path. If the name is taken
// the error is [fs.ErrExist].
func CreateGroup(loc h5filter.Handle, name string) (*Group, error) {
	return openGroup("create the group", loc, name, func(s *csrc.Scope, parent csrc.ID) {
		change(s, parent, len(name), func() {
			makeWay(s, parent, name)
			s.CreateGroup(parent, name)
		})
	})
}

// OpenGroup opens a group. If there is none the error is [fs.ErrNotExist].
func OpenGroup(loc h5filter.Handle, name string) (*Group, error) {
	return openGroup("open the group", loc, name, func(s *csrc.Scope, parent csrc.ID) {
		s.Fail(checkName(name))
		mustExist(s, parent, name, "group")
	})
}

// openGroup opens a group once prepare has seen to it that its name exists.
func openGroup(op string, loc h5filter.Handle, name string, prepare func(s *csrc.Scope, parent csrc.ID)) (*Group, error) {
	g := new(Group)
	err := g.handle.openChild(loc, g, func(s *csrc.Scope, parent csrc.ID) csrc.ID {
		prepare(s, parent)
		id := s.OpenObject(parent, name)
		if s.Kind(id) != csrc.Group {
			s.Fail(errors.New("the object is not a group"))
		}
		g.name = s.Name(id)
		return id
	})
	if err != nil {
		return nil, fileError(op, name, err)
	}
	return g, nil
}

// ID returns the group's hid_t, or -1 after Close or H5close.
func (g *Group) ID() int64 { return g.handle.current() }

func (g *Group) own() *handle {
	if g == nil {
		return nil
	}
	return &g.handle
}

// Close closes the group. What was opened through it stays open. Calls that
// overlap wait, and a later one does nothing.
func (g *Group) Close() error {
	if g == nil {
		return nil
	}
	return g.handle.close(closeSteps{describe: func(err error) error { return fileError("close the group", g.name, err) }})
}
