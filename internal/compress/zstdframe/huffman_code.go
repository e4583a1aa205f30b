package zstdframe

import "math/bits"

const (
	maxCodeBits  = 11
	maxWeights   = 255 // that are stored: the last symbol's follows from them
	weightMaxLog = 6
)

// A huffmanCode gives each byte a string of bits (section 4.2.1).
//
// It is stored as weights. A symbol of weight w has a code of longest+1-w bits,
// and one of weight 0 does not occur.
type huffmanCode struct {
	lengths           [256]uint8 // by symbol, for those that occur
	shortest, longest int
	// symbols lists those that occur, from the highest code down. Short codes come first.
	symbols []uint8

	storage [256]uint8 // of symbols
	weights [256]uint8
	table   fseTable // of the weights
}

// read reads the description at the start of src, and returns what follows it.
func (c *huffmanCode) read(src region) (rest region, err error) {
	// A first byte from here on counts plain weights. One below is the size of coded ones.
	const firstPlain = 128
	if src.len() == 0 {
		return rest, errLiterals
	}
	first := int(src.bytes()[0])
	count, size := 0, first
	if first >= firstPlain {
		count = first - firstPlain + 1
		size = (count + 1) / 2
	}
	stored, rest, ok := src.skip(1).cut(size)
	if !ok {
		return rest, errLiterals
	}
	if first >= firstPlain {
		c.readPlainWeights(stored.bytes())
	} else if count, err = c.readCodedWeights(stored); err != nil {
		return rest, err
	}
	return rest, c.assign(count)
}

// readPlainWeights reads two weights from each byte (section 4.2.1.1).
func (c *huffmanCode) readPlainWeights(src []byte) {
	for i, pair := range src {
		c.weights[2*i] = pair >> 4
		c.weights[2*i+1] = pair & 0xf
	}
}

// readCodedWeights reads weights in an FSE code, and returns their number (section 4.2.1.2).
// Two states take turns, until one of them runs out of bits.
func (c *huffmanCode) readCodedWeights(src region) (count int, err error) {
	stream, err := c.table.read(src, weightField)
	if err != nil {
		return 0, err
	}
	r, ok := newBitReader(stream)
	if !ok {
		return 0, errLiterals
	}
	current := c.table.cell(r.take(uint8(c.table.log)))
	other := c.table.cell(r.take(uint8(c.table.log)))
	if r.overrun() {
		return 0, errLiterals
	}
	for !r.overrun() {
		if count+2 > maxWeights {
			return 0, errLiterals
		}
		c.weights[count] = uint8(current.base())
		count++
		next := c.table.cell(current.next() + r.take(current.width()))
		current, other = other, next
	}
	c.weights[count] = uint8(current.base())
	return count + 1, nil
}

// assign turns the first count weights into codes (section 4.2.1.3).
func (c *huffmanCode) assign(count int) error {
	// A symbol of weight w takes 1<<(w-1) of the 1<<longest strings of bits.
	var perWeight [maxCodeBits + 1]int
	taken := 0
	for _, weight := range c.weights[:count] {
		if weight > maxCodeBits {
			return errLiterals
		}
		perWeight[weight]++
		taken += 1 << weight >> 1
	}
	c.longest = bits.Len(uint(taken))
	left := uint(1<<c.longest - taken)
	if taken == 0 || c.longest > maxCodeBits || bits.OnesCount(left) != 1 {
		return errLiterals
	}
	lastWeight := bits.Len(left)
	c.weights[count] = uint8(lastWeight)
	perWeight[lastWeight]++

	// Codes rise with the weight, and within one weight with the symbol.
	var ends [maxCodeBits + 1]int
	listed := 0
	for weight := maxCodeBits; weight >= 0; weight-- {
		listed += perWeight[weight]
		ends[weight] = listed
	}
	c.symbols = c.storage[:ends[1]]
	for symbol, weight := range c.weights[:count+1] {
		ends[weight]--
		c.storage[ends[weight]] = uint8(symbol)
		c.lengths[symbol] = uint8(c.longest+1) - weight
	}
	c.shortest = int(c.lengths[c.symbols[0]])
	return nil
}
