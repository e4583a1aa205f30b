package h5io

import (
	"container/list"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
)

// handle owns a libhdf5 id, and closes what was opened through it first.
type handle struct {
	id      atomic.Int64
	epoch   uint
	closing atomic.Bool
	leave   func() // takes it off its parent's list

	mu       sync.Mutex // never held across a call into libhdf5
	children list.List  // of io.Closer
}

func (h *handle) open(id csrc.ID) {
	h.id.Store(id)
	h.epoch = csrc.Epoch()
}

func (h *handle) current() int64 {
	if id := h.id.Load(); id > 0 && h.epoch == csrc.Epoch() {
		return id
	}
	return -1
}

// adopt has parent, if it is one of ours, close child. The result undoes that.
func adopt(parent h5filter.Handle, child io.Closer) (leave func()) {
	var h *handle
	switch parent := parent.(type) {
	case *File:
		h = &parent.handle
	case *Dataset:
		h = &parent.handle
	default:
		return func() {}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	entry := h.children.PushBack(child)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.children.Remove(entry)
	}
}

// close closes the children, flushes, and closes the id whatever has failed. It
// passes its own errors through describe.
func (h *handle) close(flush func(*csrc.Scope, csrc.ID), describe func(error) error) error {
	if h.closing.Swap(true) {
		return nil
	}
	var errs []error
	for _, child := range h.listChildren() {
		errs = append(errs, child.Close())
	}
	id := h.current()
	h.id.Store(-1)
	if h.leave != nil {
		h.leave()
	}
	if id < 0 { // H5close has flushed and closed it
		return errors.Join(errs...)
	}
	ran := false
	finish := func(s *csrc.Scope) error {
		ran = true
		flush(s, id)
		s.Close(id)
		return nil
	}
	err := csrc.Do(finish)
	if !ran { // there was no memory to get into libhdf5, and this is the last chance
		err = csrc.Do(finish)
	}
	return errors.Join(append(errs, describe(err))...)
}

func (h *handle) listChildren() (children []io.Closer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for entry := h.children.Front(); entry != nil; entry = entry.Next() {
		children = append(children, entry.Value.(io.Closer))
	}
	return children
}
