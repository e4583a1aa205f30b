package repack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/hdf"
)

// An object is a group, dataset or committed type that has been copied.
type object struct {
	name     string // for messages
	from, to place
	address  uint64 // in the output; 0 until a reference needs it
}

// A place says how to open an object. A committed type may have no path, so it
// stays open and is its own location.
type place struct {
	location csrc.ID
	path     string
}

const itself = "."

func (r *repacker) open(s *csrc.Scope, p place) csrc.ID {
	if p.path == itself {
		return p.location
	}
	return s.OpenLocal(p.location, p.path, r.src.Access)
}

// A link is one that is about to be made.
type link struct {
	csrc.Child
	from, to csrc.ID // the groups that hold it
	path     string  // in the output
}

// copyTree fills the groups. The entries list each group after one that holds it.
func (r *repacker) copyTree(entries []hdf.Entry) error {
	for _, entry := range entries {
		if !entry.Repeat {
			r.entries[entry.Address] = entry
		}
	}
	r.record(entries[0], "/")
	for _, entry := range entries {
		if entry.Kind != csrc.Group || entry.Repeat {
			continue
		}
		if err := r.fillGroup(r.copies[entry.Address]); err != nil {
			return err
		}
	}
	return nil
}

// record notes that an entry's object has its copy at path.
func (r *repacker) record(entry hdf.Entry, path string) *object {
	copied := &object{name: entry.Path, from: place{r.src.ID(), entry.Path}, to: place{r.out.id, path}}
	r.copies[entry.Address] = copied
	return copied
}

func (r *repacker) fillGroup(group *object) error {
	var from, to csrc.ID
	var children []csrc.Child
	err := source.Do(func(s *csrc.Scope) {
		from = r.hold(s, r.open(s, group.from))
		to = r.hold(s, r.open(s, group.to))
		r.copyAnnotations(s, group, to, from)
		children = s.Children(from)
	})
	if err != nil {
		return objectError(group.name, err)
	}

	slices.SortStableFunc(children, func(a, b csrc.Child) int { return cmp.Compare(a.Order, b.Order) })
	prefix := strings.TrimSuffix(group.to.path, "/") + "/"
	for _, child := range children {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		if err := r.copyLink(link{Child: child, from: from, to: to, path: prefix + child.Name}); err != nil {
			return err
		}
	}
	return objectError(group.name, source.Do(func(s *csrc.Scope) { r.release(s, from, to) }))
}

// copyLink makes a link, and the copy of its object unless that exists.
func (r *repacker) copyLink(l link) error {
	entry, copied := r.entries[l.Address], r.copies[l.Address]
	if l.Hard && copied == nil && entry.Kind == csrc.Dataset {
		return source.Blame(opRead, entry.Path, nil, r.copyDataset(entry, l))
	}
	err := source.Do(func(s *csrc.Scope) {
		size := int64(linkBytes + len(l.Name))
		switch {
		case !l.Hard:
			r.out.add(s, 0, size, func() { s.CopyLink(l.to, l.from, l.Child) })
		case copied != nil:
			r.out.add(s, 0, size, func() { s.LinkObject(l.to, l.Child, r.open(s, copied.to)) })
		case entry.Kind == csrc.Group:
			r.out.add(s, 0, size+objectBytes, func() { s.CreateGroupLike(l.to, l.Child, s.OpenLocal(l.from, l.Name, r.src.Access)) })
			r.record(entry, l.path)
		default:
			datatype := r.outputType(s, s.OpenLocal(l.from, l.Name, r.src.Access))
			r.out.add(s, 0, size, func() { s.LinkObject(l.to, l.Child, datatype) })
		}
	})
	return objectError(l.path, err)
}

// outputType returns the type in the output that stands for one of the source. A
// committed type is copied when it is first needed, which may be before its link is.
func (r *repacker) outputType(s *csrc.Scope, datatype csrc.ID) csrc.ID {
	committed := s.Committed(datatype)
	if !committed && r.src.SharesMessages {
		return s.TypeLike(datatype)
	}
	if !committed {
		return datatype
	}
	address := s.Address(datatype)
	if copied := r.copies[address]; copied != nil {
		return copied.to.location
	}
	var to csrc.ID
	r.out.add(s, 0, objectBytes, func() { to = s.CommitLike(r.out.id, datatype) })
	copied := &object{
		name: cmp.Or(r.entries[address].Path, "a committed type"),
		from: place{r.hold(s, datatype), itself},
		to:   place{r.hold(s, to), itself},
	}
	if s.Err() != nil {
		return -1
	}
	r.copies[address] = copied
	r.copyAnnotations(s, copied, to, datatype)
	return to
}
