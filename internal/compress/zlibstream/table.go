package zlibstream

// How many bits one look-up takes in.
const (
	literalBits  = 12
	distanceBits = 10
)

// An entry says what the next bits of a stream mean. From the bottom it has:
//
//	8 bits   the number of bits to drop from the stream
//	5 bits   a count
//	3 bits   the flags hasLead, isLiteral and isValue
//	16 bits  a value
//
// For the length of a match, the value has two bytes: a literal that leads the
// match, if there is one, and the length less minMatch.
//
// whole_matches.go has one more kind of entry.
//
// The zero entry is for a code that is too long for its table, or not in use.
// The kernel in _gen/inflate.go reads entries too.
type entry uint32

const (
	dropMask   = 1<<countShift - 1
	countShift = 8
	countMask  = 31
	valueShift = 16
	// lengthShift is the place of a match's length, within the value.
	lengthShift = 8

	// hasLead says that the code of a length follows that of a literal.
	hasLead entry = 1 << 13
	// isLiteral says that the value is count bytes: one or two, the first one lowest.
	isLiteral entry = 1 << 14
	// isValue says that the bits to drop are count bits of code, and then extra
	// bits to add to the value.
	isValue entry = 1 << 15
	// endEntry ends a block. It has neither flag.
	endEntry entry = 1 << valueShift
)

func makeEntry(flag entry, value, count, drop int) entry {
	return entry(value)<<valueShift | flag | entry(count)<<countShift | entry(drop)
}

func (e entry) drop() int   { return int(e & dropMask) }
func (e entry) count() int  { return int(e >> countShift & countMask) }
func (e entry) value() int  { return int(e >> valueShift) }
func (e entry) leads() int  { return int(e / hasLead & 1) }
func (e entry) isEnd() bool { return e&^dropMask == endEntry }

// withLength completes a symbol's entry with the length of its code.
func (e entry) withLength(length int) entry {
	if e&isValue != 0 {
		return e + makeEntry(0, 0, length, length)
	}
	return e + makeEntry(0, 0, 0, length)
}

// asSecond returns what to add to the entry of a literal, whose code has that length,
// to have the literal or the length e follow it.
func (e entry) asSecond(firstLength int) entry {
	if e&isLiteral != 0 {
		return makeEntry(0, e.value()<<8, 1, e.drop())
	}
	return e + makeEntry(hasLead, 0, firstLength, 0) - makeEntry(isLiteral, 0, 1, 0)
}

// What the symbols of each code mean. Those that no stream may use have the zero entry.
var (
	literalEntries  [literalSymbols + 2]entry
	distanceEntries [distanceSymbols + 2]entry
	headerEntries   [headerSymbols]entry
)

func init() {
	for symbol := range endOfBlock {
		literalEntries[symbol] = makeEntry(isLiteral, symbol, 1, 0)
	}
	literalEntries[endOfBlock] = endEntry
	for i, s := range lengthSpans {
		literalEntries[firstLength+i] = makeEntry(isValue, int(s.base-minMatch)<<lengthShift, 0, int(s.extra))
	}
	for symbol, s := range distanceSpans {
		distanceEntries[symbol] = makeEntry(isValue, int(s.base), 0, int(s.extra))
	}
	for symbol := range headerEntries {
		headerEntries[symbol] = makeEntry(isValue, symbol, 0, 0)
	}
}

// A table decodes one Huffman code (RFC 1951, section 3.2.2).
type table struct {
	entries [1 << literalBits]entry // indexed by the next bits of the stream
	canon
	start    [maxCodeLength + 2]uint32  // where the symbols of each length begin in sorted
	literals [maxCodeLength + 1]uint32  // how many of them are literals, which come first
	sorted   [literalSymbols + 2]symbol // by code
}

type symbol struct {
	entry  entry
	code   uint16 // in the order of the stream
	number uint16
}

// build fills the first 1<<width entries, and reports whether lengths are valid. Given
// the finished table of distances, it enters whole matches too.
func (t *table) build(lengths []uint8, meanings []entry, width int, distances *table) bool {
	t.canon = newCanon(lengths)
	for length := 1; length <= maxCodeLength; length++ {
		t.start[length+1] = t.start[length] + t.count[length]
	}
	// As in zlib, a code may leave room only if it is empty or one single bit.
	used := t.start[maxCodeLength+1]
	trivial := used <= 1 && used == t.count[1]
	if !t.complete() && !trivial {
		return false
	}
	t.sort(lengths, meanings)

	// A table for one more bit is the last one twice, with the codes of that length.
	t.entries[0] = 0
	starts := make([]matchStart, 0, longestWhole)
	for length := 1; length <= width; length++ {
		half := 1 << (length - 1)
		copy(t.entries[half:], t.entries[:half])
		for _, s := range t.sorted[t.start[length]:t.start[length+1]] {
			t.entries[s.code%(1<<literalBits)] = s.entry
		}
		for first := 1; first < length; first++ {
			if t.literals[first] > 0 {
				t.addPairs(first, length-first)
			}
		}
		if distances != nil {
			t.addWholes(starts, distances, length)
			starts = t.addStarts(starts, length)
		}
	}
	return true
}

// sort gives each symbol its code and its place in t.sorted.
func (t *table) sort(lengths []uint8, meanings []entry) {
	var seen [maxCodeLength + 1]uint32
	clear(t.literals[:])
	for i, length := range lengths {
		length &= maxCodeLength // spares the checks of bounds
		if length == 0 {
			continue
		}
		rank := seen[length]
		seen[length]++
		code := reversed(t.first[length]+rank, uint32(length))
		t.sorted[t.start[length]+rank] = symbol{meanings[i].withLength(int(length)), uint16(code), uint16(i)}
		if meanings[i]&isLiteral != 0 {
			t.literals[length]++
		}
	}
}

// addPairs enters every literal together with every literal or length that may follow
// it, for codes of the given lengths. One look-up then decodes both.
func (t *table) addPairs(firstLength, secondLength int) {
	firsts := t.sorted[t.start[firstLength]:][:t.literals[firstLength]]
	for _, second := range t.sorted[t.start[secondLength]:t.start[secondLength+1]] {
		if second.entry&(isLiteral|isValue) == 0 {
			continue
		}
		laterBits := second.code << (firstLength & maxCodeLength)
		addition := second.entry.asSecond(firstLength)
		for _, first := range firsts {
			t.entries[(first.code|laterBits)%(1<<literalBits)] = first.entry + addition
		}
	}
}

// long returns the entry for a code of more than width bits at the bottom of word.
func (t *table) long(word uint64, width int) entry {
	code := reversed(uint32(word), 16)
	for length := width + 1; length <= maxCodeLength; length++ {
		rank := code>>(16-length) - t.first[length]
		if rank < t.count[length] {
			return t.sorted[t.start[length]+rank].entry
		}
	}
	return 0
}

// tables decodes the symbols of a block.
type tables struct{ literals, distances table }

func (t *tables) build(literals, distances []uint8) bool {
	var forWholes *table
	if wholesPay(literals) {
		forWholes = &t.distances
	}
	return t.distances.build(distances, distanceEntries[:], distanceBits, nil) &&
		t.literals.build(literals, literalEntries[:], literalBits, forWholes)
}
