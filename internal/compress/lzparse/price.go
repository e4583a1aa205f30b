package lzparse

import (
	"math/bits"

	"github.com/h5filter/h5go/internal/compress/entropy"
)

const (
	bit          = 8           // prices are in eighths of a bit
	leastPrice   = 3 * bit / 2 // a common byte is less common among the literals that matches leave
	priceStretch = 8 << 10     // how much data one sample serves
	priceSamples = 256

	// A match this long pays at any price and distance.
	surelyPays = 32

	// Without Format.Repeats, a match states its distance again for every piece.
	// From a distance above nearDistance, a nearer one may serve the next piece.
	pieceLength  = 258
	nearDistance = 64
)

// A sample estimates what each byte value would cost as a literal.
type sample struct {
	counts [256]uint16
	end    int // of the stretch that it was taken from
}

// samplePrice is the price of a value seen so many times in a sample.
var samplePrice = func() (table [priceSamples + 1]uint8) {
	for n := range table {
		size := entropy.Log2(priceSamples) - entropy.Log2(uint32(max(n, 1)))
		table[n] = uint8(max(size*bit>>entropy.Log2Shift, leastPrice))
	}
	return table
}()

// take counts bytes spread over the stretch of src that starts at pos.
func (s *sample) take(src []byte, pos int) {
	*s = sample{end: min(pos+priceStretch, len(src))}
	stretch := src[pos:s.end]
	// Multiples of the golden ratio do not fall in step with any element size.
	var at uint32
	for range priceSamples {
		at += 0x9e3779b9
		s.counts[stretch[uint64(at)*uint64(len(stretch))>>32]]++
	}
}

// meanPrice returns the mean price of the four low bytes of word.
func (s *sample) meanPrice(word uint64) int {
	return (int(samplePrice[s.counts[byte(word)]]) + int(samplePrice[s.counts[byte(word>>8)]]) +
		int(samplePrice[s.counts[byte(word>>16)]]) + int(samplePrice[s.counts[byte(word>>24)]])) >> 2
}

// matchPrice estimates what a match costs.
func (m *matcher) matchPrice(length, distance int) int {
	const recentBits, habitBits = 6, 2
	distanceBits := bits.Len(uint(distance))
	switch {
	case !m.Repeats && distance == m.recent[0] && distance <= nearDistance:
		// A near distance that recurs is an element's size, and gets a short code.
		return (m.SymbolBits - habitBits + distanceBits*(1+length>>8)) * bit
	case !m.Repeats:
		return (m.SymbolBits + distanceBits*(1+length>>8)) * bit
	case distance == m.recent[0] || distance == m.recent[1]:
		return recentBits * bit
	}
	return (m.SymbolBits + distanceBits) * bit
}
