package zstdframe

import "encoding/binary"

// A singleTable gives the next symbol for the next bits of a stream, as many as the
// longest code has. An entry is two bytes: the length of the code, and the symbol.
type singleTable [2 << maxCodeBits]byte

func (t *singleTable) lookUp(bits uint64) (length, symbol uint8) {
	entry := 2 * (bits % (1 << maxCodeBits))
	return t[entry], t[entry+1]
}

// build fills the table from its end, since that is the order of c.symbols.
func (t *singleTable) build(c *huffmanCode) {
	rest := t[:2<<c.longest]
	for _, symbol := range c.symbols {
		length := c.lengths[symbol]
		size := 2 << ((c.longest - int(length)) & 15)
		part := rest[len(rest)-size:]
		rest = rest[:len(rest)-size]

		fourEntries := (uint64(length) | uint64(symbol)<<8) * 0x0001_0001_0001_0001
		switch size {
		case 2:
			binary.LittleEndian.PutUint16(part, uint16(fourEntries))
		case 4:
			binary.LittleEndian.PutUint32(part, uint32(fourEntries))
		case 8:
			binary.LittleEndian.PutUint64(part, fourEntries)
		default:
			for len(part) >= 16 {
				binary.LittleEndian.PutUint64(part, fourEntries)
				binary.LittleEndian.PutUint64(part[8:], fourEntries)
				part = part[16:]
			}
		}
	}
}

// A packedEntry holds up to three symbols. The assembly shares its layout, which
// is, from the lowest bit up:
//
//	 8 bits  the length of their codes together
//	24 bits  the third, the second and the first symbol
//	32 bits  their number
//
// It is the sum of an entry for each.
type packedEntry uint64

const packedSymbols = 3

// makeEntry returns the entry for the first (0), second or third symbol alone.
func makeEntry(symbol, length uint8, place int) packedEntry {
	symbolShift := 8 * (packedSymbols - place)
	return packedEntry(length) | packedEntry(symbol)<<(symbolShift&31) | 1<<32
}

func (e packedEntry) length() uint8 { return uint8(e) }
func (e packedEntry) count() int    { return int(e >> 32) }

type packedEntries [1 << maxCodeBits]packedEntry

// A packedTable gives all the symbols whose codes fit in the next maxCodeBits of a stream.
type packedTable struct {
	entries packedEntries
	// These hold, for the bits left after one symbol and after two, a table for each
	// number of such bits. That for n bits starts at 1<<n.
	seconds, thirds packedEntries
}

// noSymbols is such a set of tables with nothing in them.
var noSymbols packedEntries

func (t *packedTable) build(c *huffmanCode) {
	for n := 0; n <= maxCodeBits-2*c.shortest; n++ {
		fillEntries(t.thirds[1<<n:2<<n], n, c, 2, &noSymbols)
	}
	for n := 0; n <= maxCodeBits-c.shortest; n++ {
		fillEntries(t.seconds[1<<n:2<<n], n, c, 1, &t.thirds)
	}
	fillEntries(t.entries[:], maxCodeBits, c, 0, &t.seconds)
}

// fillEntries fills a table for n bits. Each entry gets, in the given place, the
// symbol whose code starts those bits, and then what later has for the bits left over.
func fillEntries(table []packedEntry, n int, c *huffmanCode, place int, later *packedEntries) {
	for _, symbol := range c.symbols {
		length := c.lengths[symbol]
		if int(length) > n {
			break
		}
		entry := makeEntry(symbol, length, place)
		size := 1 << ((n - int(length)) & 15)
		tails := later[size : 2*size]
		part := table[len(table)-size:][:len(tails)]
		for i, tail := range tails {
			part[i] = entry + tail
		}
		table = table[:len(table)-size]
	}
	clear(table) // the codes that start with these bits are longer
}
