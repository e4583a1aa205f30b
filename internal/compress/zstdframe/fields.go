package zstdframe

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
		base += 1 << f.extra[symbol]
	}
	return f
}
