package h5io

import (
	"fmt"
	"reflect"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/padding"
)

// AllowLoss permits a conversion that may change values, such as float64 to
// float32. A float becomes the nearest one. An integer drops the fraction, takes
// the nearest limit for what is out of range, and 0 for NaN. A bool is whether
// the number is not 0. A string is cut short to fit.
func AllowLoss() Option { return func(o *options) { o.lossy = true } }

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
	converter *gotype.Conversion

	// staging is set if the engine cannot move the caller's own elements. The fields
	// above then describe the transit elements that it moves instead: see staging.go.
	staging *gotype.Conversion
}

// knownElements returns the elements for a key, or nil if no call has needed them yet.
func (r *record) knownElements(key elementKey) *elements {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.elements[key]
}

// elementsFor returns the elements for a key, and works them out the first time.
func (r *record) elementsFor(s *csrc.Scope, key elementKey) *elements {
	if known := r.knownElements(key); known != nil {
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
	e.size, e.fileSize, e.filePadding = file.Size, file.Size, padding.Of(file)
	if e.raw {
		if file.Variable {
			return errVariable(file)
		}
		if e.goType.Kind() != reflect.Uint8 {
			return fmt.Errorf("the Raw option takes bytes, not %v", e.goType)
		}
		return nil
	}

	if err := gotype.Check(e.goType); err != nil {
		return err
	}
	request := gotype.Request{Go: e.goType, Writing: e.writing}
	if e.lossy {
		request.Loss = gotype.AllowLoss
	}
	conversion := gotype.Match(s, request, s.TypeOf(r.id), file)
	switch {
	case conversion == nil: // the Scope has failed
	case conversion.NeedsLibrary && e.writing && file.Variable:
		return codec.Unsupportedf("writing %v, which has both variable-length data and a number of a rare format", file)
	case conversion.NeedsLibrary || gotype.HoldsStrings(e.goType):
		e.size, e.staging, e.converts = conversion.TransitSize, conversion, conversion.NeedsLibrary
	case conversion.Verbatim:
		e.goPadding = padding.OfGo(e.goType)
	default:
		e.size, e.converter, e.converts = int(e.goType.Size()), conversion, true
	}
	return nil
}

// libraryConverts reports whether only libhdf5 can convert the elements.
func (e *elements) libraryConverts() bool { return e.converts && e.converter == nil }

// memoryType returns the datatype of the elements in memory, unless there is a converter.
func (e *elements) memoryType(s *csrc.Scope, r *record) csrc.ID {
	file := s.TypeOf(r.id)
	if e.staging == nil {
		return file
	}
	return e.staging.Transit(s, file)
}

// fromFile sets dst to the elements of src, which are in the file's datatype. Go
// must be able to convert them. Where they need no conversion, dst may be src.
// Workers call it at the same time, and neither slice need be aligned.
func (e *elements) fromFile(dst, src []byte) {
	if e.converter != nil {
		e.convert(dst, src)
		return
	}
	if &dst[0] != &src[0] {
		copy(dst, src)
	}
	e.goPadding.Zero(dst)
}

// toFile is the reverse of fromFile, and may leave padding as it comes.
func (e *elements) toFile(dst, src []byte) {
	if e.converter != nil {
		e.convert(dst, src)
		return
	}
	copy(dst, src)
}

func (e *elements) convert(dst, src []byte) {
	_ = e.converter.Convert(dst, src, nil) // only strings can fail, and they are staged
}
