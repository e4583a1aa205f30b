package h5io

import (
	"container/list"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// handle owns a libhdf5 id, and closes what was opened through it first.
type handle struct {
	id    atomic.Int64
	epoch uint
	file  *handle // of the File that it was opened through, or nil; a File's is its own
	leave func()  // takes it off its parent's list

	mu       sync.Mutex // never held across a call into libhdf5
	children list.List  // of io.Closer
	opening  sync.WaitGroup
	closing  *closing // nil until Close is called
}

// closing is the outcome of a Close, for the other goroutines that call it too.
type closing struct {
	done chan struct{}
	err  error
	// lasting is the part of err that says why the object is still open.
	lasting error
}

// ours is a Handle that this package made.
type ours interface {
	// own returns nil for a nil receiver.
	own() *handle
}

// handleOf returns the handle behind h, or nil if h is another binding's.
func handleOf(h h5filter.Handle) *handle {
	if h, ok := h.(ours); ok {
		return h.own()
	}
	return nil
}

func (h *handle) open(id csrc.ID) {
	h.epoch = csrc.Epoch()
	h.id.Store(id)
}

func (h *handle) current() int64 {
	if id := h.id.Load(); id > 0 && h.epoch == csrc.Epoch() {
		return id
	}
	return -1
}

// adopt runs open, and from then on has h close child. A Close of h that comes
// meanwhile waits for it. open gets the function that ends the adoption. If h is
// nil, nobody closes child.
func (h *handle) adopt(child io.Closer, open func(leave func()) error) error {
	if h == nil {
		return open(func() {})
	}
	h.mu.Lock()
	if h.closing != nil {
		h.mu.Unlock()
		return hdf.ErrClosed
	}
	entry := h.children.PushBack(child)
	h.opening.Add(1)
	h.mu.Unlock()
	defer h.opening.Done()

	leave := func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.children.Remove(entry)
	}
	err := open(leave)
	if err != nil {
		leave()
	}
	return err
}

// openChild gives h the id that open returns for a file or group. The File behind
// that, if it is one of ours, will close child, whose handle h is.
func (h *handle) openChild(parent h5filter.Handle, child io.Closer, open func(s *csrc.Scope, parent csrc.ID) csrc.ID) error {
	if above := handleOf(parent); above != nil {
		h.file = above.file
	}
	return h.file.adopt(child, func(leave func()) error {
		h.leave = leave
		return csrc.Do(func(s *csrc.Scope) error {
			loc := hdf.ID(s, parent, csrc.File, csrc.Group)
			// An external link may lead to a file that is opened only now.
			id := writes.OpenPrivately(s, func() csrc.ID { return open(s, loc) })
			h.open(s.Keep(id))
			return nil
		})
	})
}

// change runs fn, which adds about that many bytes of groups, datasets, links or
// attributes to the file that holds object. fn must not call a user's code.
func change(s *csrc.Scope, object csrc.ID, bytes int, fn func()) {
	writes.Of(s, object).Change(s, object, int64(bytes), fn)
}

// closeSteps says how one kind of object is closed.
type closeSteps struct {
	// before runs first, and its failure does not keep the id from being closed.
	before func(s *csrc.Scope, id csrc.ID)
	// staysOpen returns why closing the id will not close the object.
	staysOpen func(s *csrc.Scope, id csrc.ID) error
	// describe adds the object's name to an error, which may be nil.
	describe func(error) error
}

// close closes the children and then the id, whatever has failed. Calls that
// overlap all wait, and give the same result. A later one fails only if the
// object could not be closed.
func (h *handle) close(steps closeSteps) error {
	h.mu.Lock()
	outcome, first := h.closing, h.closing == nil
	if first {
		outcome = &closing{done: make(chan struct{})}
		h.closing = outcome
	}
	h.mu.Unlock()
	if !first {
		return outcome.wait()
	}
	defer close(outcome.done)

	h.opening.Wait()
	var errs []error
	for _, child := range h.listChildren() {
		errs = append(errs, child.Close())
	}
	failure, lasting := h.closeID(steps)
	outcome.lasting = steps.describe(lasting)
	outcome.err = errors.Join(append(errs, steps.describe(failure), outcome.lasting)...)
	if h.leave != nil {
		h.leave()
	}
	return outcome.err
}

func (c *closing) wait() error {
	select {
	case <-c.done:
		return c.lasting
	default:
		<-c.done
		return c.err
	}
}

// closeID returns what failed on the way, and why the object is still open.
func (h *handle) closeID(steps closeSteps) (failure, lasting error) {
	id := h.current()
	h.id.Store(-1)
	if id < 0 { // H5close has flushed and closed it
		return nil, nil
	}
	ran := false
	finish := func(s *csrc.Scope) error {
		ran = true
		if steps.staysOpen != nil {
			lasting = steps.staysOpen(s, id)
		}
		if steps.before != nil {
			steps.before(s, id)
		}
		s.Close(id)
		return nil
	}
	failure = csrc.Do(finish)
	if !ran { // there was no memory to get into libhdf5, and this is the last chance
		failure = csrc.Do(finish)
	}
	return failure, lasting
}

func (h *handle) listChildren() (children []io.Closer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for entry := h.children.Front(); entry != nil; entry = entry.Next() {
		children = append(children, entry.Value.(io.Closer))
	}
	return children
}
