package hdf

import (
	"context"
	"slices"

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
	// Repeat says that another Entry stands for the object. Only that one has
	// the entries of a group's links below it.
	Repeat bool
	// Err says why the object cannot be opened, or a group's links not all be read.
	Err error
}

// Walk lists a file or group, and then the hard links below it: depth first, and
// by name within each group. It enters each group once, opens no other file, and
// goes on past damaged objects. If ctx ends, so does the walk, and the Scope fails.
// The first link that it meets stands for an object.
func Walk(ctx context.Context, s *csrc.Scope, start csrc.ID) []Entry {
	w := walker{ctx: ctx, scope: s}
	return w.walk(start)
}

// WalkNearest is like Walk, but a link of a group stands for its object rather
// than any in the groups below, which tend to be the aliases. It does not open
// datasets either, so it finds only damage to their headers.
func WalkNearest(ctx context.Context, s *csrc.Scope, start csrc.ID) []Entry {
	w := walker{ctx: ctx, scope: s, nearest: true}
	return w.walk(start)
}

type walker struct {
	ctx     context.Context
	scope   *csrc.Scope
	nearest bool
	entries []Entry
	claimed map[uint64]string // for each address, the path that stands for it
	opened  map[uint64]int    // and where in entries that is
}

func (w *walker) walk(start csrc.ID) []Entry {
	w.claimed, w.opened = map[uint64]string{}, map[uint64]int{}
	w.visit(start, ".", Entry{Address: w.scope.Address(start)})
	w.scope.Fail(w.ctx.Err())
	for i := range w.entries {
		entry := &w.entries[i]
		if first, ok := w.opened[entry.Address]; ok {
			entry.Kind, entry.Err = w.entries[first].Kind, w.entries[first].Err
		}
	}
	return w.entries
}

// claim lets an entry stand for its object unless another does, and reports whether it does.
func (w *walker) claim(entry Entry) bool {
	path, taken := w.claimed[entry.Address]
	if !taken {
		w.claimed[entry.Address] = entry.Path
	}
	return !taken || path == entry.Path
}

// visit adds the entry of the link called name in parent, and all that lies below it.
func (w *walker) visit(parent csrc.ID, name string, entry Entry) {
	i := len(w.entries)
	entry.Repeat = !w.claim(entry)
	w.entries = append(w.entries, entry)
	if entry.Repeat {
		return
	}
	w.opened[entry.Address] = i
	err := w.scope.Try(func() {
		if w.nearest && w.scope.DatasetAt(parent, entry.Address) {
			w.entries[i].Kind = csrc.Dataset
			return
		}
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
	children = slices.DeleteFunc(children, func(child csrc.Child) bool { return !child.Hard })
	if w.nearest {
		for _, child := range children {
			w.claim(Entry{Path: path + child.Name, Address: child.Address})
		}
	}
	for _, child := range children {
		if w.ctx.Err() != nil {
			return
		}
		w.visit(group, child.Name, Entry{Path: path + child.Name, Address: child.Address})
	}
	w.scope.Fail(err)
}
