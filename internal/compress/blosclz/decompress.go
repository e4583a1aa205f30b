package blosclz

import "github.com/h5filter/h5go/internal/codec"

const (
	// wide is the size of the fixed copies that serve short tokens.
	wide = maxLiterals
	// decodeMargin is how far the kernel may read and write past its stops.
	decodeMargin = 2 * wide
)

// Decompress decodes the stream src, whose content must be exactly as long as
// dst. Any error is a codec.ErrCorrupt.
func Decompress(dst, src []byte) error {
	d, s := 0, 0
	for s < len(src) {
		// The first token is literals, whatever its code says.
		code, number := int(src[s]>>codeShift), int(src[s]&numberMask)
		isLiterals := code == 0 || s == 0
		s++
		if isLiterals {
			n := number + 1
			switch {
			case len(src)-s >= wide && len(dst)-d >= wide:
				*(*[wide]byte)(dst[d:]) = [wide]byte(src[s:])
			case len(src)-s >= n && len(dst)-d >= n:
				copy(dst[d:], src[s:s+n])
			default:
				return overrun(dst)
			}
			d += n
			s += n
		} else {
			n := code + lengthBias
			more := code == longCode
			for more && s < len(src) && n <= len(dst) {
				n += int(src[s])
				more = src[s] == 255
				s++
			}
			if s >= len(src) || n > len(dst)-d {
				return overrun(dst)
			}
			distance := number<<8 + int(src[s]) + 1
			s++
			if distance == farBase {
				if len(src)-s < 2 {
					return overrun(dst)
				}
				distance += int(src[s])<<8 | int(src[s+1])
				s += 2
			}
			if distance > d {
				return codec.Corruptf("a BloscLZ match starts before the data")
			}
			copyMatch(dst, d, n, distance)
			d += n
		}

		// The kernel does the ordinary tokens that follow.
		dStop, sStop := min(d+kernelWindow, len(dst)-decodeMargin), len(src)-decodeMargin
		if useKernels && d < dStop && s < sStop {
			d, s = decodeTokens(dst, src, d, s, dStop, sStop)
		}
	}
	if d != len(dst) {
		return codec.Corruptf("a BloscLZ stream holds %d bytes, not %d", d, len(dst))
	}
	return nil
}

// copyMatch repeats, at dst[d:], the n bytes that start distance bytes before.
func copyMatch(dst []byte, d, n, distance int) {
	from, end := d-distance, d+n
	if n <= wide && n <= distance && len(dst)-d >= wide {
		*(*[wide]byte)(dst[d:]) = [wide]byte(dst[from:])
		return
	}
	// Where the match overlaps itself, each copy doubles the repeated part.
	for d < end {
		d += copy(dst[d:end], dst[from:d])
	}
}

func overrun(dst []byte) error {
	return codec.Corruptf("a BloscLZ stream is cut short, or holds more than %d bytes", len(dst))
}
