package blosclz

import "github.com/h5filter/h5go/internal/codec"

// wide is the size of the fixed copies that serve short tokens.
const wide = maxLiterals

// Decompress decodes the stream src, whose content must be exactly as long as
// dst. Any error is a codec.ErrCorrupt.
func Decompress(dst, src []byte) error {
	d, s := 0, 0
	for s < len(src) {
		code, number := int(src[s]>>codeShift), int(src[s]&numberMask)
		if s++; code == 0 || s == 1 {
			n := number + 1
			switch {
			case len(src)-s >= wide && len(dst)-d >= wide:
				*(*[wide]byte)(dst[d:]) = [wide]byte(src[s:])
			case len(src)-s >= n && len(dst)-d >= n:
				copy(dst[d:], src[s:s+n])
			default:
				return overrun(dst)
			}
			d, s = d+n, s+n
			continue
		}

		n := code + lengthBias
		for more := code == longCode; more && s < len(src) && n <= len(dst); s++ {
			n += int(src[s])
			more = src[s] == 255
		}
		if s >= len(src) || n > len(dst)-d {
			return overrun(dst)
		}
		distance := number<<8 + int(src[s]) + 1
		if s++; distance == farBase {
			if len(src)-s < 2 {
				return overrun(dst)
			}
			distance += int(src[s])<<8 | int(src[s+1])
			s += 2
		}
		switch from := d - distance; {
		case from < 0:
			return codec.Corruptf("a BloscLZ match starts before the data")
		case n <= wide && n <= distance && len(dst)-d >= wide:
			*(*[wide]byte)(dst[d:]) = [wide]byte(dst[from:])
			d += n
		default:
			// Where the match overlaps itself, each copy doubles the repeated part.
			for end := d + n; d < end; {
				d += copy(dst[d:end], dst[from:d])
			}
		}
	}
	if d != len(dst) {
		return codec.Corruptf("a BloscLZ stream holds %d bytes, not %d", d, len(dst))
	}
	return nil
}

func overrun(dst []byte) error {
	return codec.Corruptf("a BloscLZ stream is cut short, or holds more than %d bytes", len(dst))
}
