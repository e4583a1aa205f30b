package gotype

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// A number is the format of an integer, a float or a bool.
type number struct {
	// kind is the Go type with the same bits: one of Int8 to Uint64, Float32,
	// Float64 or Bool. It is Invalid if there is none.
	kind    reflect.Kind
	size    int
	swapped bool // its byte order is not this machine's
	half    bool // it is IEEE's float of 16 bits

	// The rest says which values it has.
	float, signed bool
	digits        int // binary, without the sign
	// A float is below 2^maxExponent, and a multiple of 2^minExponent.
	minExponent, maxExponent int
}

// IEEE's formats.
var (
	float16Format = csrc.FloatFormat{SignAt: 15, ExponentAt: 10, ExponentSize: 5, MantissaSize: 10, Bias: 15}
	float32Format = csrc.FloatFormat{SignAt: 31, ExponentAt: 23, ExponentSize: 8, MantissaSize: 23, Bias: 127}
	float64Format = csrc.FloatFormat{SignAt: 63, ExponentAt: 52, ExponentSize: 11, MantissaSize: 52, Bias: 1023}
)

// The kinds of integer, by size.
var (
	signedKinds   = map[int]reflect.Kind{1: reflect.Int8, 2: reflect.Int16, 4: reflect.Int32, 8: reflect.Int64}
	unsignedKinds = map[int]reflect.Kind{1: reflect.Uint8, 2: reflect.Uint16, 4: reflect.Uint32, 8: reflect.Uint64}
)

var machineIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// integerOf returns an integer of size bytes, of which precision bits hold the value.
func integerOf(size, precision int, signed bool) number {
	n := number{kind: unsignedKinds[size], size: size, signed: signed, digits: precision}
	if signed {
		n.kind, n.digits = signedKinds[size], precision-1
	}
	if precision != 8*size {
		n.kind = reflect.Invalid
	}
	return n
}

func floatOf(kind reflect.Kind, size int, f csrc.FloatFormat) number {
	const widestExponent = 30 // more is beyond every Go type, and would overflow here
	return number{
		kind:        kind,
		size:        size,
		float:       true,
		signed:      true,
		digits:      f.MantissaSize + 1,
		minExponent: 1 - f.Bias - f.MantissaSize,
		maxExponent: 1<<min(f.ExponentSize, widestExponent) - 1 - f.Bias,
	}
}

// goNumber returns the format of an integer, a float or a bool.
func goNumber(t reflect.Type) (n number, ok bool) {
	size := int(t.Size())
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return number{kind: kind, size: size, digits: 1}, true
	case kind >= reflect.Int && kind <= reflect.Int64:
		return integerOf(size, 8*size, true), true
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return integerOf(size, 8*size, false), true
	case kind == reflect.Float32:
		return floatOf(kind, size, float32Format), true
	case kind == reflect.Float64:
		return floatOf(kind, size, float64Format), true
	}
	return number{}, false
}

// datatype returns the HDF5 type of one of Go's numbers.
func (n number) datatype(s *csrc.Scope) csrc.ID {
	if n.float {
		return s.Float(n.size)
	}
	return s.Integer(n.size, n.signed)
}

// holds reports whether every value of other is one of n.
func (n number) holds(other number) bool {
	switch {
	case n.digits < other.digits:
		return false
	case n.float && other.float:
		return n.minExponent <= other.minExponent && n.maxExponent >= other.maxExponent
	case n.float:
		return n.minExponent <= 0 && n.maxExponent > other.digits
	}
	return !other.float && (n.signed || !other.signed)
}

// widest returns the Go number that holds most of what n holds.
func (n number) widest() number {
	if n.float {
		return floatOf(reflect.Float64, 8, float64Format)
	}
	return integerOf(8, 64, n.signed)
}

func isNumeric(t codec.Type) bool {
	return t.Class == codec.Integer || t.Class == codec.Float || t.Class == codec.Enum || t.Class == codec.Bitfield
}

// fileNumber returns the format of a numeric type. An enum or a bitfield is
// taken as the integer with all of its bits.
func fileNumber(s *csrc.Scope, id csrc.ID, file codec.Type) number {
	var n number
	switch {
	case file.Class == codec.Integer:
		n = integerOf(file.Size, file.Precision, file.Signed)
	case file.Class != codec.Float:
		n = integerOf(file.Size, 8*file.Size, file.Signed)
	case !s.IEEEFloat(id):
		format := s.FloatFormat(id)
		n = floatOf(reflect.Invalid, file.Size, format)
		n.half = file.Size == 2 && format == float16Format
	case file.Size == 4:
		n = floatOf(reflect.Float32, 4, float32Format)
	default:
		n = floatOf(reflect.Float64, 8, float64Format)
	}
	n.swapped = file.Size > 1 && file.BigEndian != machineIsBigEndian
	return n
}

// number matches a Go integer, float or bool with a numeric type.
func (m matcher) number(t reflect.Type, id csrc.ID, file codec.Type) (part, error) {
	inGo, _ := goNumber(t)
	inFile := fileNumber(m.s, id, file)
	from, to := oriented(m.Writing, inGo, inFile)
	lossless := to.holds(from) || !m.Writing && readsAsBool(m.s, t, id, file)
	if !lossless && m.Loss == RefuseTypes {
		return part{}, fmt.Errorf("values would be lost between Go's %v and the file's %v (h5io.AllowLoss permits that)", t, file)
	}

	inTransit, transit := inFile, asInFile
	convertible := inFile.kind != reflect.Invalid || inFile.half && !m.Writing
	if !convertible {
		if !m.viaLibrary {
			return part{}, errRareFormat
		}
		// libhdf5 deals in Go's own numbers, but leaves any loss in a read to us.
		inTransit = inGo
		if !lossless && !m.Writing {
			inTransit = inFile.widest()
		}
		transit = func(s *csrc.Scope, _ csrc.ID) csrc.ID { return inTransit.datatype(s) }
		if m.Loss == RefuseValues && !inTransit.holds(inFile) {
			return part{}, fmt.Errorf("no Go type holds every value of the file's %v", file)
		}
	}

	loss := m.Loss
	if lossless {
		loss = RefuseTypes
	}
	from, to = oriented(m.Writing, inGo, inTransit)
	convert, verbatim := numberStep(from, to, loss)
	p := part{convert: convert, size: inTransit.size, verbatim: verbatim, transit: transit}
	if verbatim || from.kind == to.kind {
		p.moves = copyMoves(p.size, !verbatim)
	}
	return p, nil
}

// readsAsBool reports whether the file's type is one that stands for a bool,
// and so fits t: h5py's enum fits any number, and PyTables' bitfield a bool.
func readsAsBool(s *csrc.Scope, t reflect.Type, id csrc.ID, file codec.Type) bool {
	if file.Class == codec.Bitfield {
		return file.Size == 1 && t.Kind() == reflect.Bool
	}
	if file.Class != codec.Enum {
		return false
	}
	names := EnumNames(s, id, file)
	return len(names) == 2 && strings.EqualFold(names[0], "false") && strings.EqualFold(names[1], "true")
}
