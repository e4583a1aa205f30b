package gotype

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// text matches a Go string with a string type, an enum, or the sequence of
// single characters in which MATLAB keeps a name.
func (m matcher) text(t reflect.Type, id csrc.ID, file codec.Type) (part, error) {
	var decode func(element []byte) string
	var encode encoder
	switch {
	case file.Class == codec.String && file.Variable:
		decode, encode = csrc.StringAt, putVariable
	case file.Class == codec.String:
		fixed := fixedString{pad: m.s.StringPad(id), cuts: m.Loss == AllowLoss}
		decode, encode = fixed.get, fixed.put
	case file.Class == codec.Enum && signedKinds[file.Size] != reflect.Invalid:
		names := newEnum(m.s, id, file)
		decode, encode = names.get, names.put
	case file.Class == codec.VarLen && file.Elem.Class == codec.String && file.Elem.Size == 1 && !m.Writing:
		decode = csrc.SequenceAt
	default:
		return part{}, mismatch(t, file)
	}
	p := part{convert: readStrings(decode, file.Size), size: file.Size, transit: asInFile}
	if m.Writing {
		p.convert = writeStrings(encode, file.Size)
	}
	return p, nil
}

// An encoder sets an element to a text.
type encoder func(element []byte, text string, texts *csrc.Texts) error

func readStrings(decode func(element []byte) string, size int) step {
	return func(r run) error {
		for i := range r.count {
			*(*string)(r.to.at(i)) = decode(r.from.bytes(i, size))
		}
		return nil
	}
}

func writeStrings(encode encoder, size int) step {
	return func(r run) error {
		for i := range r.count {
			text := *(*string)(r.from.at(i))
			if strings.ContainsRune(text, 0) {
				return fmt.Errorf("the string %.40q holds a NUL byte, where HDF5 would end it", text)
			}
			if err := encode(r.to.bytes(i, size), text, r.texts); err != nil {
				return err
			}
		}
		return nil
	}
}

func putVariable(element []byte, text string, texts *csrc.Texts) error {
	texts.Put(element, text)
	return nil
}

// A fixedString is a string type of fixed length.
type fixedString struct {
	pad  csrc.StringPad
	cuts bool // a text that does not fit is cut short
}

func (f fixedString) get(element []byte) string {
	switch f.pad {
	case csrc.NullPadded:
		element = bytes.TrimRight(element, "\x00")
	case csrc.SpacePadded: // one that was never written is all NULs
		element = bytes.TrimRight(element, " \x00")
	default:
		element, _, _ = bytes.Cut(element, []byte{0})
	}
	return string(element)
}

// put lets a text fill even a null-terminated string, as netCDF, PyTables and MATLAB do.
func (f fixedString) put(element []byte, text string, _ *csrc.Texts) error {
	if len(text) > len(element) {
		if !f.cuts {
			return fmt.Errorf("the string %.40q has %d bytes, and the file's strings hold %d (h5io.AllowLoss cuts it short)",
				text, len(text), len(element))
		}
		end := len(element)
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	filler := byte(0)
	if f.pad == csrc.SpacePadded {
		filler = ' '
		if strings.HasSuffix(text, " ") && !f.cuts {
			return fmt.Errorf("the string %.40q ends in a space, which the file takes for padding (h5io.AllowLoss drops it)", text)
		}
	}
	for i := copy(element, text); i < len(element); i++ {
		element[i] = filler
	}
	return nil
}
