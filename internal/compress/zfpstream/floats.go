package zfpstream

import "math"

// Floats are held as their bits. A block's exponent e is the one that math.Frexp
// gives for its largest magnitude, and its integers are the values times
// 2^(width-2-e), which leaves room for the transform.

// A layout describes the fields of the float whose size is I's.
type layout struct {
	mantissaBits uint
	bias         int
}

func layoutOf[I integer]() layout {
	if width[I]() == 32 {
		return layout{mantissaBits: 23, bias: 127}
	}
	return layout{mantissaBits: 52, bias: 1023}
}

// The exponents that mark the blocks with no ordinary one.
func (l layout) zeroExponent() int      { return -l.bias }
func (l layout) nonFiniteExponent() int { return l.bias + 2 }

// magnitudeMask returns all the bits but the sign.
func magnitudeMask[I integer]() I { return I(lowBits(width[I]() - 1)) }

// blockExponent returns the exponent of a block. Subnormal values count as the
// largest of their kind.
func blockExponent[I integer](values []I) int {
	var largest I
	for _, value := range values {
		largest = max(largest, value&magnitudeMask[I]())
	}
	l := layoutOf[I]()
	if largest == 0 {
		return l.zeroExponent()
	}
	return int(largest>>l.mantissaBits) - l.bias + 1
}

// scaleExponent returns the power of two that one unit of a block's integers stands for.
func scaleExponent[I integer](exponent int) int { return exponent - (int(width[I]()) - 2) }

// scaleOverflows reports whether C's factor from floats to integers is infinite.
func scaleOverflows[I integer](exponent int) bool {
	return -scaleExponent[I](exponent) > layoutOf[I]().bias
}

// leastExponent returns the lowest exponent whose unit is not rounded to zero.
// That unit is the smallest subnormal, so it serves for all smaller blocks too.
func leastExponent[I integer]() int {
	l := layoutOf[I]()
	return 1 - l.bias - int(l.mantissaBits) + int(width[I]()) - 2
}

// powerOfTwo is a faster math.Ldexp(1, n), for n up to 1023.
func powerOfTwo(n int) float64 {
	const bias, mantissaBits = 1023, 52
	if n > -bias {
		return math.Float64frombits(uint64(n+bias) << mantissaBits)
	}
	return math.Float64frombits(1 << mantissaBits >> uint(1-bias-n))
}

// quantize turns finite floats into integers, rounding toward zero.
func quantize[I integer](integers, floats []I, exponent int) {
	integers = integers[:len(floats)]
	shift := -scaleExponent[I](exponent)
	if width[I]() == 32 {
		scale := powerOfTwo(shift)
		for i, value := range floats {
			integers[i] = I(float64(math.Float32frombits(uint32(value))) * scale)
		}
		return
	}
	// The whole factor may be too large for a float64.
	first, second := powerOfTwo(shift/2), powerOfTwo(shift-shift/2)
	for i, value := range floats {
		integers[i] = I(math.Float64frombits(uint64(value)) * first * second)
	}
}

// dequantize is the inverse of quantize. It rounds in the float's own type, as C does.
func dequantize[I integer](floats, integers []I, exponent int) {
	floats = floats[:len(integers)]
	unit := powerOfTwo(scaleExponent[I](exponent))
	if width[I]() == 32 {
		narrowUnit := float32(unit)
		for i, value := range integers {
			floats[i] = I(math.Float32bits(float32(value) * narrowUnit))
		}
		return
	}
	for i, value := range integers {
		floats[i] = I(math.Float64bits(float64(value) * unit))
	}
}

// flipNegatives turns the bits of floats into integers of the same order, and back.
func flipNegatives[I integer](values []I) {
	for i, value := range values {
		allSign := value >> (width[I]() - 1)
		values[i] = value ^ allSign&magnitudeMask[I]()
	}
}
