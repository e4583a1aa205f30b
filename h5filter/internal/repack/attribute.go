package repack

import (
	"fmt"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
)

// copyAnnotations copies an object's comment and attributes. An attribute with
// references has to wait, and to keep their order so do all that follow it.
func (r *repacker) copyAnnotations(s *csrc.Scope, o *object, to, from csrc.ID) {
	s.CopyComment(to, from)
	names := s.AttributesInOrder(from)
	for i, name := range names {
		if r.copyAttribute(s, to, from, name, nil) {
			continue
		}
		r.postpone(o, func(s *csrc.Scope) {
			to, from := r.open(s, o.to), r.open(s, o.from)
			references := r.newTranslator(o.name)
			for _, name := range names[i:] {
				r.copyAttribute(s, to, from, name, references)
			}
		})
		return
	}
}

// postpone runs a step for an object once all objects have been copied.
func (r *repacker) postpone(o *object, step func(s *csrc.Scope)) {
	r.postponed = append(r.postponed, func() error { return objectError(o.name, source.Do(step)) })
}

// copyAttribute returns false, and does nothing, if the attribute holds references
// and there is no translator for them.
func (r *repacker) copyAttribute(s *csrc.Scope, to, from csrc.ID, name string, references *translator) bool {
	waits := false
	err := s.Try(func() {
		attribute := s.OpenAttribute(from, name)
		datatype := s.AttributeType(attribute)
		elem := hdf.DescribeType(s, datatype)
		waits = references == nil && source.Holds(elem, source.IsReference)
		if waits {
			return
		}
		memory := s.CopyType(datatype)
		data := r.readAttribute(s, attribute, memory, elem)
		if s.Err() != nil {
			return
		}
		count := len(data) / elem.Size
		size := len(data) + len(name) + linkBytes
		if elem.Variable {
			defer source.Free(s, elem, memory, data)
			size += references.translate(s, elem, data) + count*valueBytes
		}
		stored := r.outputType(s, datatype)
		r.out.add(s, 0, int64(size), func() {
			s.WriteAttribute(s.CreateAttributeLike(to, name, stored, attribute), memory, data)
		})
	})
	if err != nil {
		s.Fail(fmt.Errorf("attribute %q: %w", name, err))
	}
	return !waits
}

func (r *repacker) readAttribute(s *csrc.Scope, attribute, datatype csrc.ID, elem codec.Type) []byte {
	shape, _ := s.Extent(s.AttributeSpace(attribute))
	size, err := grid.Bytes(shape, elem.Size)
	s.Fail(err)
	// In a file with short addresses, variable data takes less room than in memory.
	if int64(size/2) > r.src.Info.Size() {
		s.Fail(codec.Corruptf("its %d bytes are more than the file has", size))
	}
	if s.Err() != nil {
		return nil
	}
	data := make([]byte, size)
	s.ReadAttribute(attribute, datatype, data)
	return data
}
