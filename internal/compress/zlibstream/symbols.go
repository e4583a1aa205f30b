package zlibstream

// symbolCounts counts the symbols of a slice or a block.
type symbolCounts struct {
	literals  [literalSymbols]uint32
	distances [distanceSymbols]uint32
	total     int // of literals
	extra     int // the extra bits of the lengths and distances
	ideal     int // the bits that the symbols take under ideal codes
}

// countBytes sets c to the counts of plain bytes.
func (c *symbolCounts) countBytes(data []byte) {
	*c = symbolCounts{total: len(data)}
	(*histogram)(c.literals[:]).count(data)
	c.measure()
}

// countTokens sets c to the counts of some tokens.
func (c *symbolCounts) countTokens(t *tally) {
	*c = symbolCounts{}
	copy(c.literals[:endOfBlock], t.items[:])
	for length := minMatch; length <= maxMatch; length++ {
		c.literals[firstLength+int(lengthSymbols[length])] += t.items[lengthItems+length]
	}
	copy(c.distances[:], t.distances[:])
	for _, n := range c.literals {
		c.total += int(n)
	}
	for i, s := range lengthSpans {
		c.extra += int(c.literals[firstLength+i]) * int(s.extra)
	}
	for symbol, s := range distanceSpans {
		c.extra += int(c.distances[symbol]) * int(s.extra)
	}
	c.measure()
}

// join sets c to the sum of a and b.
func (c *symbolCounts) join(a, b *symbolCounts) {
	for i := range c.literals {
		c.literals[i] = a.literals[i] + b.literals[i]
	}
	for i := range c.distances {
		c.distances[i] = a.distances[i] + b.distances[i]
	}
	c.total, c.extra = a.total+b.total, a.extra+b.extra
	c.measure()
}

func (c *symbolCounts) measure() { c.ideal = idealBits(c.literals[:]) + idealBits(c.distances[:]) }

// size estimates the bits that the symbols take under Huffman codes.
func (c *symbolCounts) size() int {
	// Only where there are few bits to a symbol does it matter that codes take whole bits.
	const fewBits = 3
	if c.ideal > fewBits*c.total {
		return c.ideal + c.extra
	}
	literals := c.literals
	literals[endOfBlock] = 1
	var lengths [literalSymbols]uint8
	return huffmanLengths(lengths[:], literals[:], writtenCodeLength) + idealBits(c.distances[:]) + c.extra
}

// resembles reports whether c and other seem to come from one kind of data:
// sharing a code would cost them less than an eighth of a bit for each symbol.
func (c *symbolCounts) resembles(other *symbolCounts) bool {
	var joint symbolCounts
	joint.join(c, other)
	return joint.ideal-c.ideal-other.ideal < joint.total/8
}

var lengthSymbols = func() (table [maxMatch + 1]uint8) {
	for symbol, s := range lengthSpans {
		for length := int(s.base); length <= maxMatch; length++ {
			table[length] = uint8(symbol)
		}
	}
	return table
}()
