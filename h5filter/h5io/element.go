package h5io

import (
	"fmt"
	"reflect"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/padding"
)

// A converter changes elements between the file's datatype and the caller's, in Go.
// Workers call it at the same time. dst and src hold the same number of elements
// and do not overlap, and neither need be aligned.
type converter interface {
	FromFile(dst, src []byte)
	ToFile(dst, src []byte)
}

// An elementKey is all that decides how the caller's elements relate to a dataset's.
type elementKey struct {
	goType              reflect.Type
	raw, lossy, writing bool
}

// elements says how the caller's elements relate to the file's. It holds no id and
// never changes, so a dataset's record keeps it.
type elements struct {
	elementKey
	size, fileSize         int // of one element in the caller's memory, and in the file's datatype
	goPadding, filePadding padding.Map

	// If the two types differ, converter converts or, where it is nil, libhdf5 does.
	converts  bool
	converter converter
}

// elementsFor returns the elements for a key, and works them out the first time.
func (r *record) elementsFor(s *csrc.Scope, key elementKey) *elements {
	r.mu.Lock()
	known := r.elements[key]
	r.mu.Unlock()
	if known != nil {
		return known
	}
	e := &elements{elementKey: key}
	s.Fail(e.match(s, r))
	if s.Err() == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.elements[key] = e
	}
	return e
}

func (e *elements) match(s *csrc.Scope, r *record) error {
	file := r.info.Type
	e.size, e.fileSize = file.Size, file.Size
	switch {
	case file.Variable:
		return errVariable(file)
	case e.raw && e.goType.Kind() != reflect.Uint8:
		return fmt.Errorf("the Raw option takes bytes, not %v", e.goType)
	case !e.raw:
		if err := gotype.Check(e.goType); err != nil {
			return err
		}
		e.size, e.goPadding = int(e.goType.Size()), padding.OfGo(e.goType)
		e.converts = !s.EqualTypes(e.memoryType(s, r), s.TypeOf(r.id))
	}
	e.filePadding = padding.Of(file)
	return nil
}

// libraryConverts reports whether only libhdf5 can convert the elements.
func (e *elements) libraryConverts() bool { return e.converts && e.converter == nil }

// memoryType returns the datatype of the elements in the caller's memory.
func (e *elements) memoryType(s *csrc.Scope, r *record) csrc.ID {
	file := s.TypeOf(r.id)
	if e.raw {
		return file
	}
	return gotype.Match(s, e.goType, file, r.info.Type, e.writing)
}

// fromFile sets dst to the elements of src, which are in the file's datatype. Go
// must be able to convert them. Where they need no conversion, dst may be src.
func (e *elements) fromFile(dst, src []byte) {
	switch {
	case e.converter != nil:
		e.converter.FromFile(dst, src)
	case &dst[0] != &src[0]:
		copy(dst, src)
	}
	e.goPadding.Zero(dst)
}

// toFile is the reverse of fromFile, and leaves padding as it comes.
func (e *elements) toFile(dst, src []byte) {
	if e.converter != nil {
		e.converter.ToFile(dst, src)
		return
	}
	copy(dst, src)
}
