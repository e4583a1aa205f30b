package zlibstream

import "github.com/h5filter/h5go/internal/compress/entropy"

const maxHeaderCodeLength = 7

// A header is the start of a dynamic block, as the encoder plans it.
type header struct {
	literals, distances, symbols int // how many lengths it gives of each code
	runs                         []run
	lengths                      [headerSymbols]uint8
}

type run struct{ symbol, count uint8 }

// inUse returns lengths without the zeros at its end.
func inUse(lengths []uint8) []uint8 {
	for lengths[len(lengths)-1] == 0 {
		lengths = lengths[:len(lengths)-1]
	}
	return lengths
}

// plan makes h describe the codes, and returns its size in bits.
func (h *header) plan(l *codeLengths) (size int) {
	literals, distances := inUse(l.literals[:]), inUse(l.distances[:])
	h.literals, h.distances = len(literals), len(distances)
	h.runs = appendRuns(appendRuns(h.runs[:0], literals), distances)

	var counts [headerSymbols]uint32
	for _, r := range h.runs {
		counts[r.symbol]++
		size += int(runSpans[r.symbol].extra)
	}
	size += entropy.Huffman(h.lengths[:], counts[:], maxHeaderCodeLength)
	h.symbols = headerSymbols
	for h.symbols > 4 && h.lengths[headerOrder[h.symbols-1]] == 0 {
		h.symbols--
	}
	return size + 5 + 5 + 4 + 3*h.symbols
}

func appendRuns(runs []run, lengths []uint8) []run {
	for i := 0; i < len(lengths); {
		length, n := lengths[i], 1
		for n < 138 && i+n < len(lengths) && lengths[i+n] == length {
			n++
		}
		r := run{length, 1}
		switch {
		case length == 0 && n >= 11:
			r = run{repeatZeroLong, uint8(n)}
		case length == 0 && n >= 3:
			r = run{repeatZero, uint8(n)}
		case n >= 3 && i > 0 && lengths[i-1] == length:
			r = run{repeatLast, uint8(min(n, 6))}
		}
		runs = append(runs, r)
		i += int(r.count)
	}
	return runs
}

func (e *encoder) writeHeader() {
	h := &e.header
	e.put(h.literals-firstLength, 5)
	e.put(h.distances-1, 5)
	e.put(h.symbols-4, 4)
	for _, symbol := range headerOrder[:h.symbols] {
		e.put(int(h.lengths[symbol]), 3)
	}
	var codes [headerSymbols]entropy.Code
	assignCodes(codes[:], h.lengths[:])
	for _, r := range h.runs {
		e.w = e.w.Put(codes[r.symbol]).Put(runSpans[r.symbol].extraBits(uint32(r.count))).Flush(e.buf)
	}
}

// readHeader reads the start of a dynamic block into d's tables.
func (d *decoder) readHeader() error {
	literals, distances, symbols := firstLength+d.take(5), 1+d.take(5), 4+d.take(4)
	if literals > literalSymbols || distances > distanceSymbols {
		return errHeader
	}
	var own [headerSymbols]uint8
	for _, symbol := range headerOrder[:symbols] {
		own[symbol] = uint8(d.take(3))
	}
	code := &d.dynamic.distances // free until the end of the header
	if !code.build(own[:], headerEntries[:], maxHeaderCodeLength) {
		return errHeader
	}
	var space [literalSymbols + distanceSymbols]uint8
	lengths := space[:0]
	for len(lengths) < literals+distances {
		d.bits = d.bits.refill(d.src)
		e := code.entries[d.bits.word%(1<<maxHeaderCodeLength)]
		d.bits = d.bits.drop(e)
		symbol, length, n := e.value(), uint8(e.value()), 1
		if symbol >= repeatLast {
			length, n = 0, int(runSpans[symbol].base)+d.take(runSpans[symbol].extra)
		}
		if e&isValue == 0 || len(lengths)+n > literals+distances || symbol == repeatLast && len(lengths) == 0 {
			return errHeader
		}
		if symbol == repeatLast {
			length = lengths[len(lengths)-1]
		}
		for range n {
			lengths = append(lengths, length)
		}
	}
	if lengths[endOfBlock] == 0 || !d.dynamic.build(lengths[:literals], lengths[literals:]) {
		return errHeader
	}
	return nil
}
