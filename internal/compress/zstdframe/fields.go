package zstdframe

import "math/bits"

// The three numbers of a sequence, in the order of their tables.
const (
	literalsField = iota
	offsetField
	matchField
)

// The ways in which a block gives a field's table.
const (
	modePredefined = iota
	modeRLE
	modeDescribed
	modeRepeat
)

// firstOffsets are the recent distances at the start of a frame.
var firstOffsets = [3]uint32{1, 4, 8}

// A field is coded as a symbol, which stands for a base, and extra bits to add to that.
type field struct {
	symbols, maxLog int
	base            [maxSymbols]uint32
	extra           [maxSymbols]uint8
	predefined      *distribution
	small           [128]uint8 // the symbols of the lowest values
}

var fields = [3]*field{
	literalsField: newField(0, 16, 9, []uint8{1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
		newDistribution(6, 4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1,
			-1, -1, -1, -1)),
	offsetField: newField(1, 1, 8, []uint8{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
		24, 25, 26, 27, 28, 29, 30, 31},
		newDistribution(5, 1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1)),
	matchField: newField(3, 32, 9, []uint8{1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
		newDistribution(6, 1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1)),
}

// newField returns a field whose values start at least, with some exact symbols
// and then some with extra bits.
func newField(least uint32, exact, maxLog int, extra []uint8, predefined *distribution) *field {
	f := &field{symbols: exact + len(extra), maxLog: maxLog, predefined: predefined}
	copy(f.extra[exact:], extra)
	for symbol, base := 0, least; symbol < f.symbols; symbol++ {
		f.base[symbol] = base
		for i := int(min(base-least, 128)); i < len(f.small); i++ {
			f.small[i] = uint8(symbol)
		}
		base += 1 << f.extra[symbol]
	}
	return f
}

// lengthSymbol returns the symbol for a length that is n above the field's least.
// Past the small ones there is a symbol for each power of two, up to 1<<16.
func (f *field) lengthSymbol(n uint32) uint8 {
	if n < uint32(len(f.small)) {
		return f.small[n]
	}
	return uint8(f.symbols - 18 + bits.Len32(n))
}
