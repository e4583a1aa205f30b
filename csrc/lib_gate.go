package csrc

// #include "lib_gate.h"
import "C"

import (
	"errors"
	"runtime"
	"runtime/cgo"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

// A Scope is the only way to call libhdf5. It belongs to one goroutine, pinned
// to its thread, and lasts for one function.
//
// The first failure sticks: later methods do nothing and return zero values, so
// that a run of calls needs one check. Ids that the methods return are closed
// when the Scope ends, unless Keep claims them.
type Scope struct {
	frame *C.h5f_frame
	err   error
	owned []ID
}

var scopes = sync.Pool{New: func() any { return new(Scope) }}

// Do binds libhdf5, installs the Go filters, and runs fn with the library
// silenced. It returns the first error of a filter that ran on this thread,
// else the Scope's failure, else fn's error.
func Do(fn func(s *Scope) error) error {
	lib, err := Bind()
	if err != nil {
		return err
	}
	return enter(!lib.ThreadSafe, func(s *Scope) error {
		if s.install(); s.err != nil {
			return nil
		}
		return fn(s)
	})
}

func enter(lock bool, fn func(s *Scope) error) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	frame := C.h5f_enter(C.bool(lock))
	if frame == nil {
		return outOfMemory("the state of a call into libhdf5")
	}
	s := scopes.Get().(*Scope)
	s.frame = frame
	defer func() {
		s.closeOwned(0)
		if failure := s.TakeFilterError(); failure != nil {
			err = failure
		} else if s.err != nil {
			err = s.err
		}
		C.h5f_leave(frame)
		*s = Scope{owned: s.owned}
		scopes.Put(s)
	}()
	return fn(s)
}

// Err returns the Scope's failure so far.
func (s *Scope) Err() error { return s.err }

// Fail makes err the Scope's failure, unless it has one.
func (s *Scope) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// AddFailure joins err to the Scope's failure.
func (s *Scope) AddFailure(err error) { s.err = errors.Join(s.err, err) }

// Try runs fn, closes the ids that it opened, and returns its failure, which
// does not stick. If the Scope has failed already, it does nothing.
func (s *Scope) Try(fn func()) error {
	if s.err != nil {
		return nil
	}
	opened := len(s.owned)
	fn()
	s.closeOwned(opened)
	err := s.err
	s.err = nil
	return err
}

// Despite runs fn even after a failure, and returns fn's own, which does not stick.
// It is for the steps that must follow a failed one.
func (s *Scope) Despite(fn func()) error {
	earlier := s.err
	s.err = nil
	fn()
	err := s.err
	s.err = earlier
	return err
}

// IsSystemFailure reports whether err goes back to a failed system call.
func IsSystemFailure(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno != 0
}

// TakeFilterError returns and forgets the first error of a filter that has run
// in this Scope.
func (s *Scope) TakeFilterError() error {
	if s.frame.failure == 0 {
		return nil
	}
	handle := cgo.Handle(s.frame.failure)
	s.frame.failure = 0
	defer handle.Delete()
	return handle.Value().(error)
}

// recordFilterError hands err to the calling thread's innermost Scope, if it
// has one, and to libhdf5's error stack.
func recordFilterError(err error) {
	if frame := C.h5f_current(); frame != nil && frame.failure == 0 {
		frame.failure = C.uintptr_t(cgo.NewHandle(err))
	}
	C.h5f_push_error(cString(err.Error()))
}

// Expect says that, within this Scope, a filter decodes chunks to size bytes.
func (s *Scope) Expect(filter uint16, size int) {
	s.frame.expected_id, s.frame.expected_size = C.int(filter), C.size_t(size)
}

// Exclusive runs fn as one step: no other thread gets into libhdf5 meanwhile.
// fn runs below C frames, so it must neither panic nor run a user's code directly.
func (s *Scope) Exclusive(fn func()) {
	if s.err != nil {
		return
	}
	ticket := waiting.add(fn)
	defer waiting.remove(ticket)
	s.check(C.h5f_exclusive_go(C.uintptr_t(ticket)))
}

// A workTable holds the functions that Exclusive is running, so that C needs only a
// number for each. Unlike a cgo.Handle, that costs no allocation for each chunk.
type workTable struct {
	mu    sync.Mutex
	works []func() // nil where a place is free
}

var waiting workTable

func (t *workTable) add(fn func()) (ticket int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ticket = slices.IndexFunc(t.works, func(work func()) bool { return work == nil })
	if ticket < 0 {
		ticket = len(t.works)
		t.works = append(t.works, nil)
	}
	t.works[ticket] = fn
	return ticket
}

func (t *workTable) remove(ticket int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.works[ticket] = nil
}

//export h5fGoExclusive
func h5fGoExclusive(ticket C.uintptr_t) {
	waiting.mu.Lock()
	work := waiting.works[ticket]
	waiting.mu.Unlock()
	work()
}

// Epoch changes when H5close ends every id. libhdf5 hands the same numbers out
// again, so an id is good only in the epoch that it came from.
func Epoch() uint { return uint(atomic.LoadUint32(closes)) }

// closes is C's count. Every call reads it, which is quicker than asking C.
var closes = (*uint32)(C.h5f_closes())
