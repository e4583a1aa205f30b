package zstdframe

import (
	"encoding/binary"
	"math/bits"
)

const (
	minTableLog = 5
	maxTableLog = 9
	maxSymbols  = 64
)

// A distribution shares the 1<<log states of an FSE table among the first n
// symbols. A share of -1 is one state, for a symbol that is rarer still.
type distribution struct {
	log, n int
	shares [maxSymbols]int16
}

func newDistribution(log int, shares ...int16) *distribution {
	d := &distribution{log: log, n: len(shares)}
	copy(d.shares[:], shares)
	return d
}

func (d *distribution) states(symbol int) uint32 {
	return uint32(max(d.shares[symbol], -d.shares[symbol]))
}

// shareField describes the field for a share plus one while so many states are
// left: values below short take one bit fewer than width.
func shareField(left int) (width, short uint32) {
	width = uint32(bits.Len(uint(left + 1)))
	return width, 1<<width - 2 - uint32(left)
}

// read reads the description at the start of src, and returns what follows it.
func (d *distribution) read(src []byte, maxLog, symbols int) (rest []byte, err error) {
	// No description is as long as this, so its bits can be read with no checks.
	var padded [2 * maxSymbols]byte
	copy(padded[:], src)
	*d = distribution{log: int(padded[0]&15) + minTableLog}
	if d.log > maxLog {
		return nil, errTable
	}
	pos := uint32(4)
	peek := func(width uint32) uint32 {
		return binary.LittleEndian.Uint32(padded[pos/8:]) >> (pos % 8) & (1<<(width&31) - 1)
	}
	for left := 1 << d.log; left > 0; {
		if d.n >= symbols {
			return nil, errTable
		}
		width, short := shareField(left)
		value := peek(width - 1)
		if value < short {
			width--
		} else if long := peek(width); long != value {
			value = long - short
		}
		pos += width
		d.shares[d.n] = int16(value) - 1
		left -= int(d.states(d.n))
		d.n++
		for more := value == 1; more && d.n < symbols; pos += 2 {
			zeros := int(peek(2))
			d.n, more = d.n+zeros, zeros == 3
		}
	}
	return skip(src, uint64(pos+7)/8)
}

// spread gives each state its symbol.
func (d *distribution) spread(symbols *[1 << maxTableLog]uint8) []uint8 {
	size := 1 << d.log
	common := size
	for symbol, share := range d.shares[:d.n] {
		if share < 0 {
			common--
			symbols[common] = uint8(symbol)
		}
	}
	state, step := 0, size>>1+size>>3+3
	for symbol, share := range d.shares[:d.n] {
		for range share {
			symbols[state] = uint8(symbol)
			for state = (state + step) & (size - 1); state >= common; {
				state = (state + step) & (size - 1)
			}
		}
	}
	return symbols[:size]
}
