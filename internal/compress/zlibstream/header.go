package zlibstream

// The fields at the start of a dynamic block (RFC 1951, section 3.2.7).
const (
	literalCountBits  = 5 // HLIT
	distanceCountBits = 5 // HDIST
	symbolCountBits   = 4 // HCLEN
	headerLengthBits  = 3 // each length of the header's own code

	leastHeaderSymbols  = 4
	maxHeaderCodeLength = 1<<headerLengthBits - 1
)

// A header is the start of a dynamic block, as the encoder plans it.
type header struct {
	literals, distances, symbols int // how many lengths it gives of each code
	runs                         []run
	lengths                      [headerSymbols]uint8
}

// A run is a symbol of the header, and how many lengths it stands for.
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
	size += huffmanLengths(h.lengths[:], counts[:], maxHeaderCodeLength)
	h.symbols = headerSymbols
	for h.symbols > leastHeaderSymbols && h.lengths[headerOrder[h.symbols-1]] == 0 {
		h.symbols--
	}
	return size + literalCountBits + distanceCountBits + symbolCountBits + headerLengthBits*h.symbols
}

func appendRuns(runs []run, lengths []uint8) []run {
	for i := 0; i < len(lengths); {
		length, n := lengths[i], 1
		for n < runSpans[repeatZeroLong].most() && i+n < len(lengths) && lengths[i+n] == length {
			n++
		}
		r := run{length, 1}
		switch {
		case length == 0 && n >= int(runSpans[repeatZeroLong].base):
			r = run{repeatZeroLong, uint8(n)}
		case length == 0 && n >= int(runSpans[repeatZero].base):
			r = run{repeatZero, uint8(n)}
		case n >= int(runSpans[repeatLast].base) && i > 0 && lengths[i-1] == length:
			r = run{repeatLast, uint8(min(n, runSpans[repeatLast].most()))}
		}
		runs = append(runs, r)
		i += int(r.count)
	}
	return runs
}

func (w *blockWriter) writeHeader() {
	h := &w.header
	w.put(h.literals-firstLength, literalCountBits)
	w.put(h.distances-1, distanceCountBits)
	w.put(h.symbols-leastHeaderSymbols, symbolCountBits)
	for _, symbol := range headerOrder[:h.symbols] {
		w.put(int(h.lengths[symbol]), headerLengthBits)
	}
	var codes [headerSymbols]code
	assignCodes(codes[:], h.lengths[:])
	for _, r := range h.runs {
		w.bits = w.bits.put(codes[r.symbol]).put(runSpans[r.symbol].extraBits(uint32(r.count))).flush(w.buf)
	}
}

// readHeader reads the start of a dynamic block into d's tables.
func (d *decoder) readHeader() error {
	literals := firstLength + d.take(literalCountBits)
	distances := 1 + d.take(distanceCountBits)
	symbols := leastHeaderSymbols + d.take(symbolCountBits)
	if literals > literalSymbols || distances > distanceSymbols {
		return errHeader
	}
	var own [headerSymbols]uint8
	for _, symbol := range headerOrder[:symbols] {
		own[symbol] = uint8(d.take(headerLengthBits))
	}
	ownTable := &d.dynamic.distances // free until the end of the header
	if !ownTable.build(own[:], headerEntries[:], maxHeaderCodeLength, nil) {
		return errHeader
	}
	var space [literalSymbols + distanceSymbols]uint8
	lengths := space[:literals+distances]
	if !d.readLengths(lengths, ownTable) || lengths[endOfBlock] == 0 {
		return errHeader
	}
	if !d.dynamic.build(lengths[:literals], lengths[literals:]) {
		return errHeader
	}
	return nil
}

// readLengths fills lengths from symbols in the header's own code, and reports
// whether those were valid.
func (d *decoder) readLengths(lengths []uint8, own *table) bool {
	for i := 0; i < len(lengths); {
		if d.bits.ready() < maxHeaderCodeLength {
			d.bits = d.bits.refill(d.src)
		}
		e := own.entries[d.bits.word%(1<<maxHeaderCodeLength)]
		if e&isValue == 0 {
			return false
		}
		d.bits = d.bits.drop(e)
		symbol := e.value()
		if symbol < repeatLast {
			lengths[i] = uint8(symbol)
			i++
			continue
		}
		end := i + int(runSpans[symbol].base) + d.take(runSpans[symbol].extra)
		if end > len(lengths) || symbol == repeatLast && i == 0 {
			return false
		}
		var length uint8
		if symbol == repeatLast {
			length = lengths[i-1]
		}
		for ; i < end; i++ {
			lengths[i] = length
		}
	}
	return true
}
