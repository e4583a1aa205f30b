package zstdframe

// A field is a number that an FSE table codes. It is stored as a symbol, which
// stands for a base, and some extra bits to add to that.
type field struct {
	symbols, maxLog int
	cells           [maxSymbols]cell // by symbol, with only the base and the extra bits set
	predefined      fseTable
}

// The three fields of a sequence, in the order of their tables.
const (
	literalsField = iota
	offsetField
	matchField
)

// sequenceFields has the codes of section 3.1.1.3.2.1.1, and the distributions of section 3.1.1.3.2.2.
var sequenceFields = [3]*field{
	literalsField: fieldSpec{
		least: 0, exact: 16, maxLog: 9,
		extra: []uint8{1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
		log:   6,
		shares: []int16{4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1,
			-1, -1, -1, -1},
	}.build(),
	// An offset's base is two to the power of its extra bits. That may not fit in a
	// cell, so it is left out.
	offsetField: fieldSpec{
		noBase: true, exact: 1, maxLog: 8,
		extra: []uint8{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
			27, 28, 29, 30, 31},
		log:    5,
		shares: []int16{1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
	}.build(),
	matchField: fieldSpec{
		least: 3, exact: 32, maxLog: 9,
		extra: []uint8{1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
		log:   6,
		shares: []int16{1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1},
	}.build(),
}

// weightField is the weight of a symbol in a Huffman code.
var weightField = fieldSpec{exact: maxSymbols, maxLog: weightMaxLog}.build()

// A fieldSpec is the short way to write a field down.
type fieldSpec struct {
	least  uint32 // the value of symbol 0
	noBase bool
	exact  int     // how many symbols have no extra bits
	extra  []uint8 // the extra bits of the symbols after those
	maxLog int

	// The predefined distribution, if there is one.
	log    int
	shares []int16
}

func (s fieldSpec) build() *field {
	f := &field{symbols: s.exact + len(s.extra), maxLog: s.maxLog}
	base := s.least
	for symbol, extra := range append(make([]uint8, s.exact), s.extra...) {
		f.cells[symbol] = symbolCell(base, extra)
		if !s.noBase {
			base += 1 << extra
		}
	}
	if s.shares != nil {
		d := distribution{log: s.log, n: len(s.shares)}
		copy(d.shares[:], s.shares)
		f.predefined.build(&d, f)
	}
	return f
}
