package repack

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
)

var errDangling = errors.New("it holds references to objects that the file no longer has, and those are now null")

// checkReferences refuses a type whose references cannot be translated.
func checkReferences(t codec.Type) error {
	if source.Holds(t, source.IsNewReference) {
		return codec.Unsupportedf("it holds the references of HDF5 1.12 (H5T_STD_REF), and only object and region references can be copied")
	}
	return nil
}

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
		isNull := !slices.ContainsFunc(reference, func(b byte) bool { return b != 0 })
		if isNull || s.Err() != nil {
			return
		}
		translate := t.translateObject
		if len(reference) == csrc.RegionReferenceSize {
			translate = t.translateRegion
		}
		if !translate(s, reference) {
			clear(reference)
			t.warnOnce()
		}
	})
}

// translateObject reports whether the reference has a target.
func (t *translator) translateObject(s *csrc.Scope, reference []byte) bool {
	target := t.copies[binary.NativeEndian.Uint64(reference)]
	if target == nil {
		return false
	}
	if target.address == 0 {
		s.Fail(s.Try(func() { target.address = s.Address(target.to.open(s)) }))
	}
	binary.NativeEndian.PutUint64(reference, target.address)
	return true
}

// translateRegion reports whether the reference has a target.
func (t *translator) translateRegion(s *csrc.Scope, reference []byte) bool {
	const selectionBytes = 256 // a guess, which only the check for free space uses
	var target *object
	var writeErr error
	readErr := s.Try(func() {
		address, selection := s.Region(t.src.ID(), reference)
		target = t.copies[address]
		if target == nil {
			return
		}
		writeErr = s.Try(func() {
			t.out.add(s, 0, selectionBytes, func() { s.SetRegion(reference, target.to.open(s), selection) })
		})
	})
	s.Fail(writeErr)
	if csrc.IsSystemFailure(readErr) {
		s.Fail(readErr)
	}
	return target != nil && readErr == nil
}

// warnOnce leaves the warning for later, because a caller's code must not run in a Scope.
func (t *translator) warnOnce() {
	if !t.warned {
		t.warned = true
		t.dangling = append(t.dangling, t.name)
	}
}
