package h5io

import (
	"errors"
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
)

// CreateHardLink gives the object at the path target a second name. Both paths
// start at loc, unless they start with a slash. If there is no such object the
// error is [fs.ErrNotExist].
//
// Like the other links, it creates any groups on the path of name, and if that
// name is taken the error is [fs.ErrExist].
func CreateHardLink(loc h5filter.Handle, name, target string) error {
	return createLink(loc, csrc.Link{Type: csrc.HardLink, Name: name, Target: target})
}

// CreateSoftLink creates a link that holds the path target, as a symbolic link
// does. The target need not exist. Unless it starts with a slash, it starts at
// the group that holds the link.
func CreateSoftLink(loc h5filter.Handle, name, target string) error {
	return createLink(loc, csrc.Link{Type: csrc.SoftLink, Name: name, Target: target})
}

// CreateExternalLink creates a link to the path target in another file, which
// need not exist. A relative file name is looked for beside the file with the link.
func CreateExternalLink(loc h5filter.Handle, name, file, target string) error {
	return createLink(loc, csrc.Link{Type: csrc.ExternalLink, Name: name, File: file, Target: target})
}

// maxLinkValue keeps a link within the 64 KiB that a file has for one message.
const maxLinkValue = 16 << 10

func createLink(loc h5filter.Handle, link csrc.Link) error {
	err := csrc.Do(func(s *csrc.Scope) error {
		parent := hdf.ID(s, loc, csrc.File, csrc.Group)
		s.Fail(checkTarget(link))
		if link.Type == csrc.HardLink {
			mustExist(s, parent, link.Target, "target")
		}
		change(s, parent, len(link.File)+len(link.Target), func() {
			makeWay(s, parent, link.Name)
			s.CreateLink(parent, link)
		})
		return nil
	})
	return fileError("create the link", link.Name, err)
}

func checkTarget(link csrc.Link) error {
	size := len(link.File) + len(link.Target)
	switch {
	case link.Target == "":
		return errors.New("the target is empty")
	case link.Type == csrc.ExternalLink && link.File == "":
		return errors.New("the file name is empty")
	case size > maxLinkValue:
		return fmt.Errorf("%w: the target has %d bytes, and the limit is %d", h5filter.ErrTooLarge, size, maxLinkValue)
	}
	return nil
}
