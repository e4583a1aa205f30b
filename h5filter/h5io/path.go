package h5io

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// maxName keeps the name of a link or an attribute well within the 64 KiB that a
// file has for one message. Near that limit libhdf5 writes what it cannot read.
const maxName = 32 << 10

// checkName checks a path, or the name of an attribute.
func checkName(name string) error {
	if name == "" {
		return errors.New("the name is empty")
	}
	if len(name) > maxName {
		return fmt.Errorf("%w: the name has %d bytes, and the limit is %d", h5filter.ErrTooLarge, len(name), maxName)
	}
	return nil
}

// notExist is fs.ErrNotExist for the kind of thing that it names. That error's own
// text would blame the file.
type notExist string

func (e notExist) Error() string { return "no such " + string(e) }
func (notExist) Unwrap() error   { return fs.ErrNotExist }

// prefixes returns the paths on the way to path, and path itself.
func prefixes(path string) []string {
	var list []string
	end := 0
	for part := range strings.SplitSeq(path, "/") {
		end += len(part)
		if part != "" && part != "." {
			list = append(list, path[:end])
		}
		end++
	}
	return list
}

// mustExist fails the Scope unless path leads to an object. kind says what is looked for.
func mustExist(s *csrc.Scope, loc csrc.ID, path, kind string) {
	steps := prefixes(path)
	for i, step := range steps {
		if !s.LinkExists(loc, step) {
			s.Fail(notExist(kind))
			return
		}
		if !s.ObjectExists(loc, step) {
			s.Fail(fmt.Errorf("%w: the link %q leads nowhere", notExist(kind), step))
			return
		}
		if i < len(steps)-1 && !isGroup(s, loc, step) {
			s.Fail(fmt.Errorf("%w: %q is not a group", notExist(kind), step))
			return
		}
	}
}

func isGroup(s *csrc.Scope, loc csrc.ID, path string) (yes bool) {
	s.Fail(s.Try(func() { yes = s.Kind(s.OpenObject(loc, path)) == csrc.Group }))
	return yes
}

// makeWay creates the missing groups above path. It fails the Scope if path is taken.
func makeWay(s *csrc.Scope, loc csrc.ID, path string) {
	s.Fail(checkName(path))
	steps := prefixes(path)
	for i, step := range steps {
		exists, last := s.LinkExists(loc, step), i == len(steps)-1
		switch {
		case last && !exists:
			return
		case !exists:
			s.Fail(s.Try(func() { s.CreateGroup(loc, step) }))
		case !last && !isGroup(s, loc, step):
			s.Fail(fmt.Errorf("%q is not a group", step))
		}
	}
	s.Fail(fs.ErrExist)
}
