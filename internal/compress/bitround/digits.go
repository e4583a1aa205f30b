package bitround

import "math"

const (
	bitsPerDigit = math.Ln10 / math.Ln2
	digitsPerBit = math.Ln2 / math.Ln10
	// maxDigits is more than a float64 holds, so more than that changes nothing.
	maxDigits = 20
)

// Groom keeps enough bits for a number of decimal digits, as netCDF's BitGroom
// does. It clears the other bits in every second value and sets them in the
// rest, so that the errors cancel in a mean.
func Groom(data []byte, elemSize int, bigEndian bool, digits int, fill []byte) {
	f, ok := newFloats(data, elemSize, bigEndian, fill)
	if !ok {
		return
	}
	keepBits := int(math.Ceil(float64(min(digits, maxDigits))*bitsPerDigit)) + 1
	dropped := f.dropped(keepBits)
	for i := range f.count {
		value := f.load(i)
		switch {
		case f.spared(value):
		case i%2 == 0:
			f.store(i, value&^dropped)
		default:
			f.store(i, value|dropped)
		}
	}
}

// Granular is [Round] with, for each value, the fewest bits that hold a number
// of its decimal digits, as in netCDF's Granular BitRound.
func Granular(data []byte, elemSize int, bigEndian bool, digits int, fill []byte) {
	f, ok := newFloats(data, elemSize, bigEndian, fill)
	if !ok {
		return
	}
	digits = min(digits, maxDigits)
	for i := range f.count {
		value := f.load(i)
		if f.spared(value) {
			continue
		}
		keepBits := bitsForDigits(f.magnitude(value), digits)
		f.store(i, f.round(value, f.dropped(keepBits)))
	}
}

func (f *floats) magnitude(value uint64) float64 {
	value &^= f.signMask
	if f.wide {
		return math.Float64frombits(value)
	}
	return float64(math.Float32frombits(uint32(value)))
}

// bitsForDigits returns how many bits of mantissa hold the first digits of x,
// which is positive and finite.
func bitsForDigits(x float64, digits int) int {
	fraction, exponent := math.Frexp(x)

	// The binary exponent gives the count of digits before the point, or one
	// less. math.Log10 would not do: it gives less than 15 for 1e15. netCDF uses
	// a logarithm, and so keeps more bits of some powers of ten than the C filter.
	wholeDigits := int(math.Floor(float64(exponent-1)*digitsPerBit)) + 1
	if x >= math.Pow10(wholeDigits) {
		wholeDigits++
	}

	if fraction == 0.5 {
		exponent++
	}
	lastDigit := int(math.Floor(bitsPerDigit * float64(wholeDigits-digits)))
	return exponent - lastDigit - 1
}
