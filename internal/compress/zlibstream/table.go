package zlibstream

const (
	literalBits  = 12 // how many bits one look-up takes in
	distanceBits = 8
)

// An entry says what the next bits of a stream mean. From the bottom it has the
// number of bits to drop (8 bits), a count (4), flags (4) and a value (16). The
// zero entry is for a code that is too long for its table, or not in use.
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota) // the value is count bytes: one or two
	isValue                            // the bits to drop are count of code, then extra bits to add to the value
	isEnd
)

const oneCount entry = 1 << 8

func (e entry) count() int { return int(e >> 8 & 15) }
func (e entry) value() int { return int(e >> 16) }

// withLength completes a symbol's entry with the length of its code.
func (e entry) withLength(length int) entry {
	if e&isValue != 0 {
		e += entry(length) * oneCount
	}
	return e + entry(length)
}

func (s span) entry() entry { return entry(s.base)<<16 | isValue | entry(s.extra) }

// What the symbols of each code mean.
var literalEntries, distanceEntries, headerEntries = func() (l [literalSymbols + 2]entry, d [distanceSymbols + 2]entry, h [headerSymbols]entry) {
	for symbol := range endOfBlock {
		l[symbol] = entry(symbol)<<16 | isLiteral | oneCount
	}
	l[endOfBlock] = isEnd
	for i, s := range lengthSpans {
		l[firstLength+i] = s.entry()
	}
	for i, s := range distanceSpans {
		d[i] = s.entry()
	}
	for i := range h {
		h[i] = span{base: uint16(i)}.entry()
	}
	return l, d, h
}()

// A table decodes one Huffman code.
type table struct {
	entries [1 << literalBits]entry
	canon
	start  [maxCodeLength + 2]uint32  // where the symbols of each length begin in sorted
	sorted [literalSymbols + 2]symbol // by code
}

type symbol struct {
	entry entry
	code  uint32 // in the order of the stream
}

// build fills the first 1<<width entries, and reports whether lengths are valid.
func (t *table) build(lengths []uint8, meanings []entry, width int) bool {
	t.canon = newCanon(lengths)
	for length := 1; length <= maxCodeLength; length++ {
		t.start[length+1] = t.start[length] + t.count[length]
	}
	// As in zlib, a code may leave room only if it is empty or one single bit.
	used := t.start[maxCodeLength+1]
	if t.first[maxCodeLength+1] != 2<<maxCodeLength && (used > 1 || used != t.count[1]) {
		return false
	}
	var seen, literals [maxCodeLength + 1]uint32
	for i, length := range lengths {
		if length &= 15; length > 0 {
			rank := seen[length]
			seen[length]++
			t.sorted[t.start[length]+rank] = symbol{meanings[i].withLength(int(length)), reversed(t.first[length]+rank, uint32(length))}
			if meanings[i]&isLiteral != 0 {
				literals[length]++
			}
		}
	}
	// A table for one more bit is the last one twice, with the codes of that length.
	t.entries[0] = 0
	for length := 1; length <= width; length++ {
		copy(t.entries[1<<(length-1):], t.entries[:1<<(length-1)])
		for _, s := range t.sorted[t.start[length]:t.start[length+1]] {
			t.entries[s.code%(1<<literalBits)] = s.entry
		}
		for first := 1; first < length; first++ {
			if second := length - first; literals[first] > 0 && literals[second] > 0 {
				t.addPairs(t.sorted[t.start[first]:][:literals[first]], t.sorted[t.start[second]:][:literals[second]], first)
			}
		}
	}
	return true
}

// addPairs enters each of the literals seconds after each of firsts, whose codes
// have the given length.
func (t *table) addPairs(firsts, seconds []symbol, length int) {
	for _, b := range seconds {
		code, more := b.code<<(length&15), b.entry>>16<<24|b.entry&(isLiteral-1)
		for _, a := range firsts {
			t.entries[(a.code|code)%(1<<literalBits)] = a.entry + more
		}
	}
}

// long returns the entry for a code of more than width bits at the bottom of word.
func (t *table) long(word uint64, width int) entry {
	code := reversed(uint32(word), 16)
	for length := width + 1; length <= maxCodeLength; length++ {
		if rank := code>>(16-length) - t.first[length]; rank < t.count[length] {
			return t.sorted[t.start[length]+rank].entry
		}
	}
	return 0
}

// tables decodes the symbols of a block.
type tables struct{ literals, distances table }

func (t *tables) build(literals, distances []uint8) bool {
	return t.literals.build(literals, literalEntries[:], literalBits) &&
		t.distances.build(distances, distanceEntries[:], distanceBits)
}
