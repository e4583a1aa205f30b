package zlibstream

import "math/bits"

// The kinds of block (RFC 1951, section 3.2.3).
const (
	kindStored = iota
	kindFixed
	kindDynamic
)

// The alphabets and limits of RFC 1951, sections 3.2.5 and 3.2.7.
const (
	endOfBlock      = 256
	firstLength     = 257
	literalSymbols  = 286 // literals, the end of a block, and lengths
	distanceSymbols = 30
	minMatch        = 3
	maxMatch        = 258
	maxDistance     = 32 << 10
	maxCodeLength   = 15
)

// A span is the values that a symbol stands for: base plus so many extra bits.
type span struct {
	base  uint16
	extra uint8
}

func (s span) most() int { return int(s.base) + 1<<s.extra - 1 }

// spans returns n spans that follow on from least, with perWidth of each width.
func spans(n, least, perWidth int) []span {
	all := make([]span, n)
	for symbol := range all {
		extra := max(symbol/perWidth-1, 0)
		all[symbol] = span{uint16(least), uint8(extra)}
		least += 1 << extra
	}
	return all
}

// The two tables of RFC 1951, section 3.2.5.
var (
	lengthSpans   = [literalSymbols - firstLength]span(append(spans(28, minMatch, 4), span{base: maxMatch}))
	distanceSpans = [distanceSymbols]span(spans(distanceSymbols, 1, 2))
)

// codeLengths describes the two codes of a block. Only the fixed ones use the
// last two places of each.
type codeLengths struct {
	literals  [literalSymbols + 2]uint8
	distances [distanceSymbols + 2]uint8
}

// fixedLengths are the codes of RFC 1951, section 3.2.6.
var fixedLengths = func() (l codeLengths) {
	for symbol := range l.literals {
		switch {
		case symbol < 144 || symbol >= 280:
			l.literals[symbol] = 8
		case symbol < 256:
			l.literals[symbol] = 9
		default:
			l.literals[symbol] = 7
		}
	}
	for symbol := range l.distances {
		l.distances[symbol] = 5
	}
	return l
}()

// A dynamic block's header gives the code lengths in a code of its own, whose
// symbols from repeatLast on stand for runs (RFC 1951, section 3.2.7).
const (
	repeatLast     = 16
	repeatZero     = 17
	repeatZeroLong = 18
	headerSymbols  = 19
)

var (
	headerOrder = [headerSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	runSpans    = [headerSymbols]span{repeatLast: {3, 2}, repeatZero: {3, 3}, repeatZeroLong: {11, 7}}
)

// A canon tells which codes a set of lengths stands for. Those of one length
// are consecutive, in the order of their symbols (RFC 1951, section 3.2.2).
type canon struct {
	count [maxCodeLength + 2]uint32 // of the codes of each length
	first [maxCodeLength + 2]uint32 // the lowest code of each length
}

func newCanon(lengths []uint8) (c canon) {
	for _, length := range lengths {
		if length > 0 {
			c.count[length&maxCodeLength]++
		}
	}
	for length := 1; length <= maxCodeLength; length++ {
		c.first[length+1] = (c.first[length] + c.count[length]) << 1
	}
	return c
}

// complete reports whether every string of bits starts with exactly one code.
func (c *canon) complete() bool { return c.first[maxCodeLength+1] == 1<<(maxCodeLength+1) }

// reversed returns a code's bits in the order of the stream (RFC 1951, section 3.1.1).
func reversed(code, length uint32) uint32 {
	return uint32(bits.Reverse16(uint16(code))) >> ((16 - length) & 31)
}
