package hdf

import (
	"context"

	"github.com/h5filter/h5go/csrc"
)

// An Entry is a hard link that a walk has met.
type Entry struct {
	// Path leads from the start of the walk to the object. It has no slash in
	// front, and is empty for the start itself.
	Path string
	// Address is the same for all links to one object.
	Address uint64
	// Kind is csrc.Invalid if the object cannot be opened.
	Kind csrc.Kind
	// Repeat says that an earlier Entry has the same object.
	Repeat bool
	// Err says why the object cannot be opened, or a group's links not all be read.
	Err error
}

// Walk lists a file or group, and then the hard links below it: depth first, and
// by name within each group. It enters each group once, opens no other file, and
// goes on past damaged objects. If ctx ends, so does the walk, and the Scope fails.
func Walk(ctx context.Context, s *csrc.Scope, start csrc.ID) []Entry {
	w := walker{ctx: ctx, scope: s, first: map[uint64]int{}}
	w.visit(start, ".", Entry{Address: s.Address(start)})
	s.Fail(ctx.Err())
	return w.entries
}

type walker struct {
	ctx     context.Context
	scope   *csrc.Scope
	entries []Entry
	first   map[uint64]int // for each address, where in entries it came first
}

// visit adds the entry of the link called name in parent, and all that lies below it.
func (w *walker) visit(parent csrc.ID, name string, entry Entry) {
	if i, seen := w.first[entry.Address]; seen {
		entry.Kind = w.entries[i].Kind
		entry.Err = w.entries[i].Err
		entry.Repeat = true
		w.entries = append(w.entries, entry)
		return
	}
	i := len(w.entries)
	w.first[entry.Address] = i
	w.entries = append(w.entries, entry)

	err := w.scope.Try(func() {
		object := w.scope.OpenObject(parent, name)
		kind := w.scope.Kind(object)
		w.entries[i].Kind = kind
		if kind == csrc.Group {
			w.enter(object, entry.Path)
		}
	})
	w.entries[i].Err = err
}

// enter visits a group's children. If only some can be listed, it visits those
// before it fails the Scope.
func (w *walker) enter(group csrc.ID, path string) {
	var children []csrc.Child
	err := w.scope.Try(func() { children = w.scope.Children(group) })
	if path != "" {
		path += "/"
	}
	for _, child := range children {
		if w.ctx.Err() != nil {
			return
		}
		w.visit(group, child.Name, Entry{Path: path + child.Name, Address: child.Address})
	}
	w.scope.Fail(err)
}
