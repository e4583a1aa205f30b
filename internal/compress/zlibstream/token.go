package zlibstream

import "math/bits"

// A token is a literal or a match. Both have one form, so that writing them
// takes no branch. From the bottom it has:
//
//	9 bits   the item: a literal's byte, or lengthItems plus a match's length
//	2 bits   zeros
//	5 bits   the distance's symbol, or noDistance
//	16 bits  the distance's extra bits, at the top
//
// The kernels in _gen read and write tokens too.
type token uint32

const (
	items       = 512
	lengthItems = 256 - minMatch
	symbolShift = 11
	extraShift  = 16
	noDistance  = 31 // a symbol that no stream uses, whose code has no bits
)

func (t token) item() int           { return int(t % items) }
func (t token) distanceSymbol() int { return int(t >> symbolShift % (noDistance + 1)) }

// extraBits returns the distance's extra bits where a code has its last bits.
func (t token) extraBits() code { return code(t>>extraShift) << (64 - extraShift) }

func literalToken(literal byte) token { return noDistance<<symbolShift | token(literal) }

// matchToken finds the distance's symbol by the pattern in the table of RFC 1951,
// section 3.2.5: the top two bits of distance-1 choose it, and the rest are extra.
func matchToken(length, distance int) token {
	offset := uint64(distance - 1)
	extra := uint64(bits.Len64(offset|2) - 2)
	symbol := 2*extra + offset>>(extra&63)
	return token(offset<<((32-extra)&63) | symbol<<symbolShift | uint64(lengthItems+length))
}

// A tally counts the fields of some tokens.
type tally struct {
	items     [items]uint32
	distances [noDistance + 1]uint32 // literals are not counted here
}

// A tokenList holds tokens, and counts them as they come.
type tokenList struct {
	tokens []token // its capacity is enough for a block
	tally
}

func (l *tokenList) addLiteral(literal byte) {
	l.tokens = append(l.tokens, literalToken(literal))
	l.items[literal]++
}

func (l *tokenList) addMatch(length, distance int) {
	t := matchToken(length, distance)
	l.tokens = append(l.tokens, t)
	l.items[t.item()]++
	l.distances[t.distanceSymbol()]++
}
