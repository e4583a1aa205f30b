package zstdframe

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/h5filter/h5go/internal/compress/entropy"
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

// fit makes d follow counts, whose sum is total.
func (d *distribution) fit(counts []uint32, total, maxLog int) {
	used := 0
	for symbol, count := range counts {
		if count > 0 {
			used++
			d.n = symbol + 1
		}
	}
	d.log = min(max(bits.Len(uint(total))-2, bits.Len(uint(used))+1, minTableLog), maxLog)
	shares, left := d.shares[:d.n], 1<<d.log
	for symbol, count := range counts[:d.n] {
		share := max((int(count)<<d.log+total/2)/total, min(int(count), 1))
		shares[symbol] = int16(share)
		left -= share
	}
	// The largest shares make up for the rounding, since they feel it least.
	for left != 0 {
		largest := &shares[slices.Index(shares, slices.Max(shares))]
		change := max(left, -int(*largest+7)/8)
		*largest += int16(change)
		left -= change
	}
}

// cost returns the size in bits of the counted symbols under d.
func (d *distribution) cost(counts []uint32) int {
	var sum uint64
	for symbol, count := range counts {
		if count == 0 {
			continue
		}
		if symbol >= d.n {
			return math.MaxInt32
		}
		sum += uint64(count) * uint64(uint32(d.log)<<entropy.Log2Shift-entropy.Log2(d.states(symbol)))
	}
	return int(sum >> entropy.Log2Shift)
}

// shareField describes the field for a share plus one while so many states are
// left: values below short take one bit fewer than width.
func shareField(left int) (width, short uint32) {
	width = uint32(bits.Len(uint(left + 1)))
	return width, 1<<width - 2 - uint32(left)
}

// write writes the description of d at pos, and returns its end.
func (d *distribution) write(buf *entropy.Buffer, pos int) int {
	w := entropy.Writer{Pos: pos}.Put(entropy.MakeCode(uint32(d.log-minTableLog), 4))
	for symbol, left := 0, 1<<d.log; left > 0; symbol++ {
		value := uint32(d.shares[symbol] + 1)
		width, short := shareField(left)
		if value < short {
			width--
		} else if value >= 1<<(width-1) {
			value += short
		}
		w = w.Put(entropy.MakeCode(value, width)).Flush(buf)
		left -= int(d.states(symbol))
		// After a zero come counts of further zeros, until one is below 3.
		for more := d.shares[symbol] == 0; more; {
			var zeros uint32
			for ; zeros < 3 && d.shares[symbol+1] == 0; zeros++ {
				symbol++
			}
			w, more = w.Put(entropy.MakeCode(zeros, 2)).Flush(buf), zeros == 3
		}
	}
	return w.Finish(buf).Pos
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

// An fseEncoder codes symbols last to first. Its states run from 1<<log to twice that.
type fseEncoder struct {
	log     uint32
	next    [1 << maxTableLog]uint16 // each symbol's states, in order
	symbols [maxSymbols]struct {
		width  uint32 // added to a state, it gives the number of bits to shed, times 1<<16
		offset uint32 // added to what is left of the state, it gives a place in next
	}
}

func (e *fseEncoder) build(d *distribution) {
	e.log = uint32(d.log)
	var places [maxSymbols]uint32
	var total uint32
	for symbol := range d.n {
		if n := d.states(symbol); n > 0 {
			most := e.log + 1 - uint32(bits.Len32(n))
			e.symbols[symbol].width, e.symbols[symbol].offset = most<<16-n<<most, total-n
			places[symbol] = total
			total += n
		}
	}
	var symbols [1 << maxTableLog]uint8
	for state, symbol := range d.spread(&symbols) {
		e.next[places[symbol]] = uint16(1<<e.log + state)
		places[symbol]++
	}
}

// start returns the state for the last symbol of a stream. It is the symbol's
// first, from which a reader cannot go on without running out of bits.
func (e *fseEncoder) start(symbol uint8) uint32 {
	s := e.symbols[symbol]
	most := (s.width + 1<<16 - 1) >> 16
	return uint32(e.next[s.offset+(most<<16-s.width)>>most])
}

func (e *fseEncoder) step(state uint32, symbol uint8) (uint32, entropy.Code) {
	s := e.symbols[symbol%maxSymbols]
	width := (state + s.width) >> 16
	return uint32(e.next[(state>>(width&31)+s.offset)%(1<<maxTableLog)]), entropy.MakeCode(state, width)
}

func (e *fseEncoder) finish(state uint32) entropy.Code { return entropy.MakeCode(state, e.log) }
