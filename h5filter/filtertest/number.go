package filtertest

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/h5filter/h5go/h5filter"
)

// isNumber reports whether the functions of this file can read and write a type.
func isNumber(t h5filter.Type) bool {
	if t.Class == h5filter.ClassFloat {
		return t.Size == 4 || t.Size == 8
	}
	return t.Class == h5filter.ClassInteger && t.Size <= 8
}

// shift returns the position, in bits, of byte i of a number.
func shift(t h5filter.Type, i int) int {
	if t.Order == binary.BigEndian {
		return 8 * (t.Size - 1 - i)
	}
	return 8 * i
}

func bitsOf(src []byte, t h5filter.Type) (bits uint64) {
	for i, b := range src[:t.Size] {
		bits |= uint64(b) << shift(t, i)
	}
	return bits
}

func floatOf(src []byte, t h5filter.Type) float64 {
	if t.Size == 4 {
		return float64(math.Float32frombits(uint32(bitsOf(src, t))))
	}
	return math.Float64frombits(bitsOf(src, t))
}

func putNumber(dst []byte, t h5filter.Type, x float64) {
	var bits uint64
	switch {
	case t.Class == h5filter.ClassInteger:
		bits = uint64(x)
	case t.Size == 4:
		bits = uint64(math.Float32bits(float32(x)))
	default:
		bits = math.Float64bits(x)
	}
	for i := range t.Size {
		dst[i] = byte(bits >> shift(t, i))
	}
}

// largestError returns the greatest distance between the elements of two chunks of
// one length, and the first element that has it.
func largestError(want, got []byte, t h5filter.Type) (largest float64, element int) {
	for i := range len(want) / t.Size {
		at := i * t.Size
		d := distance(want[at:], got[at:], t)
		if d > largest {
			largest, element = d, i
		}
	}
	return largest, element
}

// distance returns how far apart two elements are, or their furthest members. It
// is infinite where no number measures the difference.
func distance(a, b []byte, t h5filter.Type) float64 {
	a, b = a[:t.Size], b[:t.Size]
	switch {
	case bytes.Equal(a, b):
		return 0
	case t.Class == h5filter.ClassCompound:
		var largest float64
		for _, m := range t.Members {
			largest = max(largest, distance(a[m.Offset:], b[m.Offset:], m.Type))
		}
		return largest
	case t.Class == h5filter.ClassArray || t.Class == h5filter.ClassComplex:
		largest, _ := largestError(a, b, *t.Elem)
		return largest
	case !isNumber(t):
		return math.Inf(1)
	case t.Class == h5filter.ClassFloat:
		return floatDistance(floatOf(a, t), floatOf(b, t))
	}
	x, y := bitsOf(a, t), bitsOf(b, t)
	if t.Signed { // flipping the sign bit keeps distances, and orders them as unsigned
		sign := uint64(1) << (8*t.Size - 1)
		x, y = x^sign, y^sign
	}
	return float64(max(x, y) - min(x, y))
}

func floatDistance(x, y float64) float64 {
	switch {
	case math.IsNaN(x) && math.IsNaN(y):
		return 0
	case math.IsNaN(x) || math.IsNaN(y):
		return math.Inf(1)
	}
	return math.Abs(x - y)
}
