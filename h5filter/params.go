package h5filter

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// FloatParams returns the two parameters that hold x, the low half of its bits
// first. That is netCDF's encoding, and what [Parse] makes of "0.01d". A float32,
// such as "1.5f", is the one parameter [math.Float32bits].
func FloatParams(x float64) []uint32 { return splitBits(math.Float64bits(x)) }

// ParamFloat is the inverse of [FloatParams]. It returns the number that
// params[i] and params[i+1] hold, or an error if they are not there.
func ParamFloat(params []uint32, i int) (float64, error) {
	if i < 0 || i > len(params)-2 {
		return 0, fmt.Errorf("a float64 at position %d needs two parameters, and there are %d in all", i, len(params))
	}
	low, high := uint64(params[i]), uint64(params[i+1])
	return math.Float64frombits(high<<32 | low), nil
}

func splitBits(bits uint64) []uint32 { return []uint32{uint32(bits), uint32(bits >> 32)} }

// parseConstant returns the one or two parameters for a number in a spec. It
// reads netCDF's type suffixes, in either letter case:
//
//	none, u   32 bits
//	b, ub     8 bits, in a parameter whose other bits are zero
//	s, us     16 bits, likewise
//	l, ul     64 bits, in two parameters
//	f, d      a float32 in one parameter, a float64 in two
//
// netCDF cuts off what does not fit the type. Here that is an error.
func parseConstant(text string) (params []uint32, ok bool) {
	text = strings.ToLower(text)
	number := strings.TrimRight(text, "ubslfd")
	suffix := text[len(number):]
	if suffix == "" && strings.HasSuffix(number, ".") {
		suffix = "f"
	}
	if suffix == "f" || suffix == "d" {
		x, err := strconv.ParseFloat(number, 64)
		if suffix == "d" {
			return FloatParams(x), err == nil
		}
		overflows := math.IsInf(float64(float32(x)), 0) && !math.IsInf(x, 0)
		return []uint32{math.Float32bits(float32(x))}, err == nil && !overflows
	}
	width, ok := integerWidths[strings.TrimLeft(suffix, "u")]
	if !ok {
		return nil, false
	}
	bits, ok := parseInteger(number, width)
	if width == 64 {
		return splitBits(bits), ok
	}
	return []uint32{uint32(bits)}, ok
}

var integerWidths = map[string]int{"b": 8, "s": 16, "": 32, "l": 64, "ll": 64}

// parseInteger returns the low width bits of a number that fits them, signed or unsigned.
func parseInteger(text string, width int) (bits uint64, ok bool) {
	signed, err := strconv.ParseInt(text, 10, width)
	if err == nil {
		mask := uint64(math.MaxUint64) >> (64 - width)
		return uint64(signed) & mask, true
	}
	bits, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, width)
	return bits, err == nil
}
