package zstdframe

import (
	"encoding/binary"
	"math/bits"
)

const (
	minTableLog = 5
	maxTableLog = 9
	maxStates   = 1 << maxTableLog
	maxSymbols  = 64
)

// A cell is one state of an FSE table (section 4.1). The assembly shares its
// layout, which is, from the lowest bit up:
//
//	 8 bits  total: width plus extra
//	 8 bits  width: how many bits to read and add to next
//	16 bits  next: the least state that can follow
//	 8 bits  extra: how many bits to read and add to base
//	24 bits  base: the least value of the state's symbol
//
// It is the sum of a symbolCell and a transitionCell.
type cell uint64

const (
	widthShift = 8
	nextShift  = 16
	extraShift = 32
	baseShift  = 40
)

func symbolCell(base uint32, extra uint8) cell {
	return cell(extra) | cell(extra)<<extraShift | cell(base)<<baseShift
}

func transitionCell(next uint16, width uint8) cell {
	return cell(width) | cell(width)<<widthShift | cell(next)<<nextShift
}

func (c cell) total() uint8 { return uint8(c) }
func (c cell) width() uint8 { return uint8(c >> widthShift) }
func (c cell) next() uint32 { return uint32(c) >> nextShift }
func (c cell) extra() uint8 { return uint8(c >> extraShift) }
func (c cell) base() uint32 { return uint32(c >> baseShift) }

// An fseTable has 1<<log states. The assembly shares its layout.
type fseTable struct {
	log   int
	cells [maxStates]cell
}

func (t *fseTable) cell(state uint32) cell { return t.cells[state%maxStates] }

// read builds t from the description at the start of src, and returns what follows it.
func (t *fseTable) read(src region, f *field) (rest region, err error) {
	var d distribution
	size, ok := d.read(src.bytes(), f)
	if !ok || size > src.len() {
		return rest, errTable
	}
	t.build(&d, f)
	return src.skip(size), nil
}

// transitions has a transitionCell for each size of table and each rank. A symbol
// with n states gives them the ranks from n to 2n-1, in order.
var transitions = func() (all [maxTableLog + 1]*[2 * maxStates]uint32) {
	for log := minTableLog; log <= maxTableLog; log++ {
		all[log] = new([2 * maxStates]uint32)
		for rank := 1; rank < 2<<log; rank++ {
			width := log + 1 - bits.Len(uint(rank))
			next := rank<<width - 1<<log
			all[log][rank] = uint32(transitionCell(uint16(next), uint8(width)))
		}
	}
	return all
}()

func (t *fseTable) build(d *distribution, f *field) {
	var ranks [maxSymbols]uint32
	for symbol := range d.n {
		ranks[symbol] = uint32(d.states(symbol))
	}
	var storage [maxStates]uint8
	symbols := d.spread(&storage)

	t.log = d.log
	byRank, bySymbol := transitions[d.log][:], f.cells[:]
	cells := t.cells[:len(symbols)]
	for state, symbol := range symbols {
		symbol %= maxSymbols
		rank := ranks[symbol]
		ranks[symbol] = rank + 1
		cells[state] = bySymbol[symbol] + cell(byRank[rank%(2*maxStates)])
	}
}

// A distribution shares the 1<<log states of a table among the first n symbols.
type distribution struct {
	log, n int
	shares [maxSymbols]int16
}

// rare is the share of a symbol that gets one state, but deserves less.
const rare = -1

func (d *distribution) states(symbol int) int {
	share := int(d.shares[symbol])
	return max(share, -share)
}

// read reads a description (section 4.1.1), and returns its size. That is more
// than src holds if the description is cut short.
func (d *distribution) read(src []byte, f *field) (size int, ok bool) {
	// No description is as long as this, so its bits can be read with no checks.
	var padded [2 * maxSymbols]byte
	copy(padded[:], src)
	position := 0
	peek := func(width int) int {
		word := binary.LittleEndian.Uint32(padded[position>>3:])
		return int(word>>(position&7)) & (1<<(width&31) - 1)
	}

	const logBits, runBits, longestRun = 4, 2, 3
	d.log = minTableLog + peek(logBits)
	position += logBits
	if d.log > f.maxLog {
		return 0, false
	}
	left := 1 << d.log
	for left > 0 {
		if d.n >= f.symbols {
			return 0, false
		}
		// The value is the share plus one, and so at most left+1. Where its width
		// could hold more, that many of the lowest values take one bit fewer.
		width := bits.Len(uint(left + 1))
		spare := 1<<width - 1 - (left + 1)
		value := peek(width - 1)
		switch {
		case value < spare:
			width--
		case peek(width) != value:
			value = peek(width) - spare
		}
		position += width
		share := value - 1
		d.shares[d.n] = int16(share)
		left -= d.states(d.n)
		d.n++

		// A share of zero is followed by counts of further zeros.
		moreZeros := share == 0
		for moreZeros && d.n < f.symbols {
			zeros := peek(runBits)
			position += runBits
			d.n += zeros
			moreZeros = zeros == longestRun
		}
	}
	return (position + 7) / 8, true
}

// spread returns the symbol of each state. Rare symbols get the last states, and
// the others are dealt out in steps that visit every state once.
func (d *distribution) spread(symbols *[maxStates]uint8) []uint8 {
	size := 1 << d.log
	common := size
	// The hand has each symbol as often as its share says. It is written eight at a time.
	var hand [maxStates + 8]uint8
	held := 0
	for symbol, share := range d.shares[:d.n] {
		if share == rare {
			common--
			symbols[common] = uint8(symbol)
			continue
		}
		eight := uint64(symbol) * 0x0101010101010101
		binary.LittleEndian.PutUint64(hand[held:], eight)
		for i := 8; i < int(share); i += 8 {
			binary.LittleEndian.PutUint64(hand[held+i:], eight)
		}
		held += int(share)
	}

	step, mask := uint(size/2+size/8+3), uint(size-1)%maxStates
	state := uint(0)
	for _, symbol := range hand[:held] {
		for state&mask >= uint(common) {
			state += step
		}
		symbols[state&mask%maxStates] = symbol
		state += step
	}
	return symbols[:size]
}
