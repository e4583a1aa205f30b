package h5filter

import (
	"fmt"
	"math"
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
