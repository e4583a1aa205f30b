package gotype

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// A part is the conversion of one value: a whole element, or a field of one.
type part struct {
	convert    step
	size       int  // in the transit type
	verbatim   bool // convert only copies
	leavesGaps bool // convert does not set every byte of its target
	// moves, if there are any, and then rest, unless it is nil, do the same as convert.
	moves []move
	rest  step
	// transit returns the part's transit type, given the file's. It is used only
	// for a conversion that goes through libhdf5.
	transit func(s *csrc.Scope, file csrc.ID) csrc.ID
}

// asInFile is the transit of a part that libhdf5 does not convert.
func asInFile(_ *csrc.Scope, file csrc.ID) csrc.ID { return file }

// errRareFormat makes Match start again, with the help of libhdf5.
var errRareFormat = errors.New("the number has a format that only libhdf5 converts")

// A matcher pairs the parts of a Go type with those of a file's type.
type matcher struct {
	Request
	s          *csrc.Scope
	viaLibrary bool // the transit type may differ from the file's
}

// oriented returns the source's and the target's of two things.
func oriented[T any](writing bool, inGo, inFile T) (from, to T) {
	if writing {
		return inGo, inFile
	}
	return inFile, inGo
}

func (m matcher) match(t reflect.Type, id csrc.ID, file codec.Type) (part, error) {
	if err := m.s.Err(); err != nil {
		return part{}, err
	}
	dims, elem := ArrayOf(t)
	_, isNumber := goNumber(t)
	switch {
	case file.Class == codec.Array && len(dims) > 0 && slices.Equal(dims, file.Dims):
		return m.array(elem, id, file)
	case file.Class == codec.Array && len(dims) > len(file.Dims) && slices.Equal(dims[:len(file.Dims)], file.Dims):
		// The rest of Go's dimensions belong to the file's elements, as [4][8]byte has four strings.
		for range file.Dims {
			t = t.Elem()
		}
		return m.array(t, id, file)
	case file.Class == codec.Compound && isComposite(t):
		return m.compound(t, id, file)
	case file.Class == codec.Complex && isComplex(t):
		return m.complexNumber(t, id, file)
	case StandsForBytes(t, file):
		bytes := part{convert: copyOf(file.Size), size: file.Size, verbatim: true, transit: asInFile}
		if file.Size <= maxMoves {
			bytes.moves = copyMoves(file.Size, false)
		}
		return bytes, nil
	case t.Kind() == reflect.String:
		return m.text(t, id, file)
	case isNumber && isNumeric(file):
		return m.number(t, id, file)
	case isComplex(t) && isNumeric(file) && !m.Writing:
		realPart, err := m.number(halfOf(t), id, file)
		realPart.convert = thenClear(realPart.convert, int(t.Size())/2)
		realPart.verbatim, realPart.moves = false, nil
		return realPart, err
	}
	return part{}, mismatch(t, file)
}

func mismatch(t reflect.Type, file codec.Type) error {
	if file.Class == codec.VarLen || file.Class == codec.Reference {
		return codec.Unsupportedf("the file's %v is variable-length data or a reference, which no Go type stands for", file)
	}
	return fmt.Errorf("the file has %v, not Go's %v", file, t)
}

// StandsForBytes reports whether t is the plain bytes of a fixed-length string or an opaque type.
func StandsForBytes(t reflect.Type, file codec.Type) bool {
	if file.Variable || file.Class != codec.String && file.Class != codec.Opaque {
		return false
	}
	_, elem := ArrayOf(t)
	isByte := elem.Kind() == reflect.Uint8 || elem.Kind() == reflect.Int8
	return isByte && int(t.Size()) == file.Size
}

// array matches an array type with a Go array of elem.
func (m matcher) array(elem reflect.Type, id csrc.ID, file codec.Type) (part, error) {
	base, err := m.match(elem, m.s.BaseType(id), *file.Elem)
	if err != nil {
		return part{}, err
	}
	length := 1
	for _, n := range file.Dims {
		length *= n
	}
	if length*file.Elem.Size != file.Size {
		return part{}, codec.Corruptf("the array %v has a size of %d", file, file.Size)
	}
	whole := repeated(base, length, int(elem.Size()), m.Writing)
	whole.transit = func(s *csrc.Scope, id csrc.ID) csrc.ID {
		return s.NewArray(base.transit(s, s.BaseType(id)), file.Dims)
	}
	return whole, nil
}

// complexNumber matches HDF5 2's own class of complex numbers, which is two floats.
func (m matcher) complexNumber(t reflect.Type, id csrc.ID, file codec.Type) (part, error) {
	if 2*file.Elem.Size != file.Size {
		return part{}, codec.Corruptf("the type %v is made of %v", file, file.Elem)
	}
	half := halfOf(t)
	m.viaLibrary = false // no transit type is built for this class
	base, err := m.number(half, m.s.BaseType(id), *file.Elem)
	if errors.Is(err, errRareFormat) {
		return part{}, codec.Unsupportedf("complex numbers made of %v", file.Elem)
	}
	if err != nil {
		return part{}, err
	}
	whole := repeated(base, 2, int(half.Size()), m.Writing)
	whole.transit = asInFile
	return whole, nil
}

// repeated returns the part for length values in a row, each goSize bytes in Go.
func repeated(base part, length, goSize int, writing bool) part {
	fromSize, toSize := oriented(writing, goSize, base.size)
	convert := func(r run) error {
		rows := r.count
		r.count = length
		if r.from.stride == length*fromSize && r.to.stride == length*toSize { // the arrays touch
			rows, r.count = 1, rows*length
		}
		from, to := r.from, r.to
		for i := range rows {
			r.from, r.to = column{from.at(i), fromSize}, column{to.at(i), toSize}
			if err := base.convert(r); err != nil {
				return err
			}
		}
		return nil
	}
	size := length * base.size
	if base.verbatim && !base.leavesGaps {
		convert = copyOf(size)
	}
	whole := part{convert: convert, size: size, verbatim: base.verbatim, leavesGaps: base.leavesGaps}
	if base.rest == nil && length*toSize <= maxMoves {
		for i := range length {
			whole.moves = appendMoves(whole.moves, base.moves, i*toSize, i*fromSize)
		}
	}
	return whole
}

// A pair is a field and the member of a compound that it is converted from, or to.
type pair struct {
	part
	name                    string // the field's
	member                  int    // the member's index
	goOffset, transitOffset int
}

// compound pairs fields with members by name. A read may leave members out.
func (m matcher) compound(t reflect.Type, id csrc.ID, file codec.Type) (part, error) {
	members := m.s.Members(id)
	if err := m.s.Err(); err != nil {
		return part{}, err
	}
	used := make([]bool, len(members))
	var pairs []pair
	var goBytes, transitBytes int // that belong to pairs
	for _, f := range fields(t) {
		i := findMember(file.Members, f.names)
		if i < 0 || used[i] {
			return part{}, fmt.Errorf("no member is left for the field %q in the file's %v", f.names[0], file)
		}
		used[i] = true
		matched, err := m.match(f.typ, members[i].Type, file.Members[i].Type)
		if err != nil {
			return part{}, fmt.Errorf("field %q: %w", f.names[0], err)
		}
		p := pair{part: matched, name: f.names[0], member: i, goOffset: f.offset, transitOffset: members[i].Offset}
		if m.viaLibrary { // the transit type has just the pairs, packed
			p.transitOffset = transitBytes
		}
		pairs = append(pairs, p)
		goBytes += int(f.typ.Size())
		transitBytes += p.size
	}
	unused := slices.Index(used, false)
	if unused >= 0 && (m.Writing || isComplex(t)) {
		return part{}, fmt.Errorf("%v has no field for the file's member %q", t, members[unused].Name)
	}

	whole := part{convert: eachPair(pairs, m.Writing), size: file.Size}
	if m.viaLibrary {
		whole.size = transitBytes
		whole.transit = packedCompound(pairs, transitBytes)
	}
	_, whole.leavesGaps = oriented(m.Writing, goBytes < int(t.Size()), transitBytes < whole.size)
	whole.verbatim = unused < 0 && whole.size == int(t.Size())
	for _, p := range pairs {
		whole.leavesGaps = whole.leavesGaps || p.leavesGaps
		whole.verbatim = whole.verbatim && p.verbatim && p.goOffset == p.transitOffset
	}
	whole.moves, whole.rest = splitMoves(pairs, m.Writing)
	return whole, nil
}

// splitMoves returns the moves of all the pairs, and the step for what those leave.
func splitMoves(pairs []pair, writing bool) (moves []move, rest step) {
	var others []pair
	for _, p := range pairs {
		from, to := oriented(writing, p.goOffset, p.transitOffset)
		moves = appendMoves(moves, p.moves, to, from)
		if p.moves != nil {
			p.convert = p.rest
		}
		if p.convert != nil {
			others = append(others, p)
		}
	}
	if others == nil {
		return moves, nil
	}
	return moves, eachPair(others, writing)
}

// eachPair returns the step that converts structs, one field at a time.
func eachPair(pairs []pair, writing bool) step {
	return func(r run) error {
		from, to := r.from, r.to
		for i := range pairs {
			p := &pairs[i]
			fromOffset, toOffset := oriented(writing, p.goOffset, p.transitOffset)
			r.from, r.to = from.moved(fromOffset), to.moved(toOffset)
			if err := p.convert(r); err != nil {
				return fmt.Errorf("field %q: %w", p.name, err)
			}
		}
		return nil
	}
}

// packedCompound returns the transit of a compound that libhdf5 converts.
func packedCompound(pairs []pair, size int) func(*csrc.Scope, csrc.ID) csrc.ID {
	return func(s *csrc.Scope, file csrc.ID) csrc.ID {
		inFile := s.Members(file)
		if s.Err() != nil {
			return -1
		}
		var members []csrc.Member
		for _, p := range pairs {
			member := inFile[p.member]
			members = append(members, csrc.Member{Name: member.Name, Offset: p.transitOffset, Type: p.transit(s, member.Type)})
		}
		return newCompound(s, size, members)
	}
}
