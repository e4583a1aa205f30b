package zfp

import (
	"errors"
	"fmt"
	"math"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zfpstream"
)

// The positions in a user's parameters, and their number.
const (
	cdMode      = 0
	cdValues    = 2
	cdUserCount = 6
)

// The modes. modeAmbiguous stands for Options that choose more than one.
const (
	modeAmbiguous = iota
	modeRate
	modePrecision
	modeAccuracy
	modeExpert
	modeReversible
)

var errAmbiguous = errors.New("choose one mode: accuracy, rate, precision or expert, or none of them for reversible")

func userParams(mode uint32, values ...int) []uint32 {
	params := make([]uint32, cdUserCount)
	params[cdMode] = mode
	for i, value := range values {
		params[cdValues+i] = codec.Param(value)
	}
	return params
}

func floatParams(mode uint32, value float64) []uint32 {
	params := userParams(mode)
	bits := math.Float64bits(value)
	params[cdValues] = uint32(bits)
	params[cdValues+1] = uint32(bits >> 32)
	return params
}

func expertParams(m zfpstream.Mode) []uint32 {
	return userParams(modeExpert, m.MinBits, m.MaxBits, m.MaxPrecision, m.MinExponent)
}

// A request is a user's parameters. C's macros leave out the zeros at the end.
type request [cdUserCount]uint32

func requestOf(params []uint32) (r request) {
	copy(r[:], params)
	return r
}

func (r request) whole(i int) int { return int(int32(r[cdValues+i])) }

func (r request) float() float64 {
	return math.Float64frombits(uint64(r[cdValues]) | uint64(r[cdValues+1])<<32)
}

func (r request) expert() zfpstream.Mode {
	return zfpstream.Mode{MinBits: r.whole(0), MaxBits: r.whole(1), MaxPrecision: r.whole(2), MinExponent: r.whole(3)}
}

// modeOf returns the mode that a user's parameters ask for. As in C, an accuracy
// or a precision of 0 sets no limit.
func modeOf(params []uint32, array zfpstream.Array) (zfpstream.Mode, error) {
	mode := zfpstream.Unlimited
	if len(params) == 0 {
		return mode, nil
	}
	r := requestOf(params)
	switch r[cdMode] {
	case modeRate:
		return rateMode(r.float(), array)
	case modeAccuracy:
		return accuracyMode(r.float())
	case modePrecision:
		if r.whole(0) != 0 {
			mode.MaxPrecision = r.whole(0)
		}
		return mode, nil
	case modeExpert:
		mode = r.expert()
		mode.MaxBits = min(mode.MaxBits, zfpstream.MaxBlockBits) // no block is longer
		return mode, nil
	case modeReversible:
		return zfpstream.Reversible, nil
	case modeAmbiguous:
		return mode, errAmbiguous
	}
	return mode, fmt.Errorf("the mode is %d, not from %d to %d", r[cdMode], modeRate, modeReversible)
}

func rateMode(rate float64, array zfpstream.Array) (zfpstream.Mode, error) {
	mode := zfpstream.Unlimited
	highest := float64(zfpstream.MaxBlockBits / array.BlockSize())
	if math.IsNaN(rate) || rate < 0 || rate > highest {
		return mode, fmt.Errorf("the rate is %v, not from 0 to %v bits for each value", rate, highest)
	}
	bits := int(math.Round(rate * float64(array.BlockSize())))
	mode.MaxBits = max(bits, mode.PrefixBits(array.Type))
	mode.MinBits = mode.MaxBits
	return mode, nil
}

func accuracyMode(accuracy float64) (zfpstream.Mode, error) {
	mode := zfpstream.Unlimited
	if math.IsNaN(accuracy) || accuracy < 0 || math.IsInf(accuracy, 1) {
		return mode, fmt.Errorf("the accuracy is %v, not a finite number from 0 up", accuracy)
	}
	if accuracy > 0 {
		mode.MinExponent = math.Ilogb(accuracy)
	}
	return mode, nil
}

// asUserParams turns stored parameters into a user's that ask for the same mode.
// It returns any others as they are.
func asUserParams(params []uint32) []uint32 {
	if !isStored(params) {
		return params
	}
	header, err := readHeader(params)
	if err != nil {
		return params
	}

	// Each of the plain modes differs from Unlimited in one thing.
	mode := header.Mode
	rate, precision, accuracy := zfpstream.Unlimited, zfpstream.Unlimited, zfpstream.Unlimited
	rate.MinBits, rate.MaxBits = mode.MaxBits, mode.MaxBits
	precision.MaxPrecision = mode.MaxPrecision
	accuracy.MinExponent = mode.MinExponent
	tolerance := math.Ldexp(1, mode.MinExponent)
	switch {
	case mode == zfpstream.Reversible:
		return userParams(modeReversible)
	case mode == rate:
		return floatParams(modeRate, float64(mode.MaxBits)/float64(header.BlockSize()))
	case mode == precision:
		return userParams(modePrecision, mode.MaxPrecision)
	case mode == accuracy && tolerance > 0 && !math.IsInf(tolerance, 1):
		return floatParams(modeAccuracy, tolerance)
	}
	return expertParams(mode)
}
