package repack

import (
	"encoding/binary"
	"errors"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
)

var (
	errDangling = errors.New("it holds references to objects that the file no longer has, and those are now null")
	errExternal = codec.Unsupportedf("it holds a reference into another file, which libhdf5 cannot copy without opening that file")
)

// A translator makes the references of one object point into the output.
type translator struct {
	*repacker
	name   string
	warned bool
}

func (r *repacker) newTranslator(name string) *translator {
	return &translator{repacker: r, name: name}
}

// translate changes the references in elements, and returns the size of their
// variable-length values. t may be nil if there are no references.
func (t *translator) translate(s *csrc.Scope, elem codec.Type, elements []byte) int {
	return source.Visit(elem, elements, func(reference []byte) {
		if csrc.NullReference(reference) || s.Err() != nil {
			return
		}
		if !t.retarget(s, reference) {
			s.ClearReference(reference)
			t.warnOnce()
		}
	})
}

// retarget reports whether the reference has a target.
func (t *translator) retarget(s *csrc.Scope, reference []byte) (found bool) {
	var writeErr error
	readErr := s.Try(func() {
		target := s.TargetOf(t.src.ID(), reference)
		copied := t.copies[target.Address]
		switch {
		case s.Err() != nil:
		case target.External:
			found, writeErr = true, errExternal
		case copied != nil:
			found, writeErr = true, s.Try(func() { t.pointAt(s, reference, copied, target) })
		}
	})
	s.Fail(writeErr)
	if csrc.IsSystemFailure(readErr) {
		s.Fail(readErr)
	}
	return found
}

func (t *translator) pointAt(s *csrc.Scope, reference []byte, copied *object, target csrc.Target) {
	if len(reference) == csrc.ObjectReferenceSize { // the commonest kind needs no call
		if copied.address == 0 {
			copied.address = s.Address(t.open(s, copied.to))
		}
		binary.NativeEndian.PutUint64(reference, copied.address)
		return
	}
	const selectionBytes = 256 // a guess, which only the check for free space uses
	t.out.add(s, 0, selectionBytes, func() { s.Retarget(reference, t.open(s, copied.to), target) })
}

// warnOnce leaves the warning for later, because a caller's code must not run in a Scope.
func (t *translator) warnOnce() {
	if !t.warned {
		t.warned = true
		t.dangling = append(t.dangling, t.name)
	}
}
