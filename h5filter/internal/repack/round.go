package repack

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bitround"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/hdf"
)

// bitsAttribute is where netCDF records BitRound's number of bits.
const bitsAttribute = "_QuantizeBitRoundNumberOfSignificantBits"

// markerAttributes name the values that mean "no data" by the CF conventions.
var markerAttributes = []string{"_FillValue", "missing_value"}

// mantissaBits gives the bits of a float's mantissa by its size.
var mantissaBits = map[int]int{4: 23, 8: 52}

// Roundable reports whether a type is float32 or float64.
func Roundable(t codec.Type) bool {
	return t.Class == codec.Float && mantissaBits[t.Size] != 0 && t.Precision == 8*t.Size
}

// A rounder rounds the values of one dataset.
type rounder struct {
	elem codec.Type
	bits int
	// spared holds the values that must stay as they are, each as the file stores it.
	spared [][]byte
}

// newRounder returns nil if rounding would change nothing.
func newRounder(d *source.Dataset, bits int) (*rounder, error) {
	if bits < 0 {
		return nil, fmt.Errorf("cannot keep %d bits", bits)
	}
	if !Roundable(d.Type) || bits >= mantissaBits[d.Type.Size] {
		return nil, nil
	}
	r := &rounder{elem: d.Type, bits: bits}
	r.spare(d.Fill)
	err := source.Do(func(s *csrc.Scope) {
		for _, name := range markerAttributes {
			r.spare(readNumbers(s, d.ID(), name, s.TypeOf(d.ID())))
		}
	})
	return r, err
}

func (r *rounder) spare(values []byte) {
	for value := range slices.Chunk(values, r.elem.Size) {
		known := slices.ContainsFunc(r.spared, func(other []byte) bool { return bytes.Equal(other, value) })
		if !known {
			r.spared = append(r.spared, value)
		}
	}
}

// readNumbers returns an attribute's values as datatype, or nil unless it is a few numbers.
func readNumbers(s *csrc.Scope, object csrc.ID, name string, datatype csrc.ID) []byte {
	const few = 64
	if !s.AttributeExists(object, name) {
		return nil
	}
	attribute := s.OpenAttribute(object, name)
	class := hdf.DescribeType(s, s.AttributeType(attribute)).Class
	shape, _ := s.Extent(s.AttributeSpace(attribute))
	count := source.Elements(shape)
	if class != codec.Float && class != codec.Integer || count > few {
		return nil
	}
	values := make([]byte, int(count)*s.TypeSize(datatype))
	s.ReadAttribute(attribute, datatype, values)
	return values
}

// round rounds elements in place.
func (r *rounder) round(w *engine.Worker, elements []byte) {
	size := r.elem.Size
	if len(r.spared) < 2 {
		bitround.Round(elements, size, r.elem.BigEndian, r.bits, slices.Concat(r.spared...))
		return
	}
	// Round spares one value, so the others are put back.
	before := w.Scratch(1, len(elements))
	copy(before, elements)
	bitround.Round(elements, size, r.elem.BigEndian, r.bits, r.spared[0])
	for _, value := range r.spared[1:] {
		for at := 0; at < len(before); at += size {
			if bytes.Equal(before[at:at+size], value) {
				copy(elements[at:], value)
			}
		}
	}
}

// recordRounding sets netCDF's attribute on a copy, unless an earlier rounding kept fewer bits.
func (r *repacker) recordRounding(s *csrc.Scope, ds csrc.ID, bits int) {
	const int32Size = 4
	datatype := s.Integer(int32Size, true)
	earlier := readNumbers(s, ds, bitsAttribute, datatype)
	if len(earlier) == int32Size && int(binary.NativeEndian.Uint32(earlier)) <= bits {
		return
	}
	value := binary.NativeEndian.AppendUint32(nil, uint32(bits))
	r.out.add(s, 0, linkBytes, func() {
		if len(earlier) == int32Size {
			s.WriteAttribute(s.OpenAttribute(ds, bitsAttribute), datatype, value)
			return
		}
		if s.AttributeExists(ds, bitsAttribute) {
			s.DeleteAttribute(ds, bitsAttribute)
		}
		one := []int{1}
		s.WriteAttribute(s.CreatePlainAttribute(ds, bitsAttribute, datatype, s.NewSpace(one, one)), datatype, value)
	})
}
