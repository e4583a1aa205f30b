// Package bitround rounds floats so that their low bits repeat, which a
// compressor then removes. It has netCDF's three methods, and gives netCDF's bits.
//
// Each function works in place on float32 values, where elemSize is 4, or on
// float64 values, where it is 8. Any other size changes nothing. Zero, NaN, the
// infinities and the fill value stay as they are. fill is nil, or one element in
// the byte order of data.
package bitround

import (
	"encoding/binary"
	"math/bits"
)

// Round keeps keepBits bits of each value's mantissa, as netCDF's BitRound does:
// to the nearest, with ties away from zero. A value that would become infinite
// is rounded toward zero instead.
func Round(data []byte, elemSize int, bigEndian bool, keepBits int, fill []byte) {
	f, ok := newFloats(data, elemSize, bigEndian, fill)
	if !ok || keepBits >= f.mantissaBits {
		return
	}
	dropped := f.dropped(keepBits)
	for i := range f.count {
		value := f.load(i)
		if !f.spared(value) {
			f.store(i, f.round(value, dropped))
		}
	}
}

// floats is a view of bytes as the bits of IEEE 754 numbers.
type floats struct {
	data      []byte
	count     int
	wide      bool // float64
	bigEndian bool

	mantissaBits int
	exponentMask uint64
	signMask     uint64
	fill         uint64 // 0, which is spared anyway, where there is none
}

func newFloats(data []byte, elemSize int, bigEndian bool, fill []byte) (floats, bool) {
	var f floats
	switch elemSize {
	case 4:
		f = floats{mantissaBits: 23, exponentMask: 0xff << 23, signMask: 1 << 31}
	case 8:
		f = floats{mantissaBits: 52, exponentMask: 0x7ff << 52, signMask: 1 << 63, wide: true}
	default:
		return f, false
	}
	f.bigEndian = bigEndian
	if len(fill) == elemSize {
		f.data = fill
		f.fill = f.load(0)
	}
	f.data = data
	f.count = len(data) / elemSize
	return f, true
}

func (f *floats) load(i int) uint64 {
	if f.wide {
		value := binary.LittleEndian.Uint64(f.data[8*i:])
		if f.bigEndian {
			return bits.ReverseBytes64(value)
		}
		return value
	}
	value := binary.LittleEndian.Uint32(f.data[4*i:])
	if f.bigEndian {
		value = bits.ReverseBytes32(value)
	}
	return uint64(value)
}

func (f *floats) store(i int, value uint64) {
	if f.wide {
		if f.bigEndian {
			value = bits.ReverseBytes64(value)
		}
		binary.LittleEndian.PutUint64(f.data[8*i:], value)
		return
	}
	narrow := uint32(value)
	if f.bigEndian {
		narrow = bits.ReverseBytes32(narrow)
	}
	binary.LittleEndian.PutUint32(f.data[4*i:], narrow)
}

// spared reports whether a value is zero, NaN, infinite or the fill value.
func (f *floats) spared(value uint64) bool {
	return value&^f.signMask == 0 || value&f.exponentMask == f.exponentMask || value == f.fill
}

// dropped returns the mask of the mantissa's bits past the first keepBits.
func (f *floats) dropped(keepBits int) uint64 {
	keepBits = min(max(keepBits, 0), f.mantissaBits)
	return 1<<(f.mantissaBits-keepBits) - 1
}

// round adds half of the last bit that is kept, and clears the dropped ones. A
// carry out of the mantissa raises the exponent, which is the right result
// until the exponent means infinity.
func (f *floats) round(value, dropped uint64) uint64 {
	half := (dropped + 1) >> 1
	rounded := (value + half) &^ dropped
	if rounded&f.exponentMask == f.exponentMask {
		return value &^ dropped
	}
	return rounded
}
