package zlibstream

import "math"

// writtenCodeLength limits our literal codes, so that four fit between flushes.
const writtenCodeLength = 13

// A blockWriter turns blocks into bits.
type blockWriter struct {
	buf    *blockBuffer
	bits   bitWriter
	header header

	literals  [literalSymbols + 2]code
	items     [items]code          // a length's code has its extra bits after it
	distances [noDistance + 1]code // each with room after it for its extra bits
}

func (w *blockWriter) put(value, n int) {
	w.bits = w.bits.put(makeCode(uint32(value), uint32(n))).flush(w.buf)
}

// startBlock writes BFINAL and BTYPE (RFC 1951, section 3.2.3).
func (w *blockWriter) startBlock(kind int, last bool) {
	if last {
		w.put(1, 1)
	} else {
		w.put(0, 1)
	}
	w.put(kind, 2)
}

// writeStored writes data as it is, in as many blocks as that takes (RFC 1951, section 3.2.4).
func (w *blockWriter) writeStored(data []byte, last bool) {
	for {
		size := min(len(data), math.MaxUint16)
		w.startBlock(kindStored, last && size == len(data))
		w.bits = w.bits.finish(w.buf)
		w.put(size, 16)
		w.put(^size, 16)
		w.bits.pos += copy(w.buf[w.bits.pos:], data[:size])
		data = data[size:]
		if len(data) == 0 {
			return
		}
	}
}

// writeBlock writes b in the best of the three kinds. It stands for data, and
// takes its tokens from the start of tokens.
func (w *blockWriter) writeBlock(b *block, data []byte, tokens []token, last bool) {
	c := &b.counts
	c.literals[endOfBlock] = 1
	// Stored bytes are so much faster to read that coding must save a little.
	worthwhile := 8 * (len(data) - len(data)/128 + 4)
	if c.ideal+c.extra >= worthwhile {
		w.writeStored(data, last)
		return
	}
	var lengths codeLengths
	dynamic := huffmanLengths(lengths.literals[:], c.literals[:], writtenCodeLength)
	dynamic += huffmanLengths(lengths.distances[:], c.distances[:], maxCodeLength)
	dynamic += w.header.plan(&lengths)
	fixed := codedSize(c.literals[:], fixedLengths.literals[:]) + codedSize(c.distances[:], fixedLengths.distances[:])
	switch {
	case min(fixed, dynamic)+c.extra >= worthwhile:
		w.writeStored(data, last)
		return
	case fixed <= dynamic:
		w.startBlock(kindFixed, last)
		lengths = fixedLengths
	default:
		w.startBlock(kindDynamic, last)
		w.writeHeader()
	}
	w.setCodes(&lengths)
	for _, p := range b.parts {
		w.writeBytes(p.plain)
		w.writeTokens(tokens[:p.tokens])
		tokens = tokens[p.tokens:]
	}
	w.bits = w.bits.put(w.literals[endOfBlock]).flush(w.buf)
}

func codedSize(counts []uint32, lengths []uint8) (size int) {
	for symbol, count := range counts {
		size += int(count) * int(lengths[symbol])
	}
	return size
}

// setCodes works out what to write for each field of a token.
func (w *blockWriter) setCodes(lengths *codeLengths) {
	assignCodes(w.literals[:], lengths.literals[:])
	copy(w.items[:endOfBlock], w.literals[:])
	for length := minMatch; length <= maxMatch; length++ {
		i := int(lengthSymbols[length])
		w.items[lengthItems+length] = w.literals[firstLength+i].then(lengthSpans[i].extraBits(uint32(length)))
	}
	assignCodes(w.distances[:], lengths.distances[:])
	for symbol, s := range distanceSpans {
		w.distances[symbol] = w.distances[symbol].then(makeCode(0, uint32(s.extra)))
	}
	w.distances[noDistance] = makeCode(0, 0)
}

// assignCodes gives each symbol its code (RFC 1951, section 3.2.2).
func assignCodes(codes []code, lengths []uint8) {
	next := newCanon(lengths).first
	for symbol, length := range lengths {
		codes[symbol] = makeCode(reversed(next[length], uint32(length)), uint32(length))
		next[length]++
	}
}

func (s span) extraBits(value uint32) code {
	return makeCode(value-uint32(s.base), uint32(s.extra))
}

// room returns the buffer for a kernel, after checking that it holds n more symbols.
func (w *blockWriter) room(n int) *byte {
	const flushed = 8
	return &w.buf[:w.bits.pos+n*maxSymbolBytes+flushed][0]
}

func (w *blockWriter) writeTokens(tokens []token) {
	bits, buf := w.bits, w.buf
	if useKernels && len(tokens) > 0 {
		w.bits.pos, w.bits.pending, w.bits.count = writeTokensKernel(tokens, &w.items[0], &w.distances[0],
			w.room(len(tokens)), bits.pos, bits.pending, bits.count)
		return
	}
	for _, t := range tokens {
		distance := w.distances[t.distanceSymbol()] | t.extraBits()
		bits = bits.put(w.items[t.item()]).put(distance).flush(buf)
	}
	w.bits = bits
}

func (w *blockWriter) writeBytes(data []byte) {
	bits, buf, codes := w.bits, w.buf, &w.literals
	if useKernels && len(data) >= 4 {
		n := len(data) - len(data)%4
		bits.pos, bits.pending, bits.count = writeBytesKernel(data[:n], &codes[0], w.room(n), bits.pos, bits.pending, bits.count)
		data = data[n:]
	}
	for ; len(data) >= 8; data = data[8:] {
		bits = bits.put4(codes[data[0]], codes[data[1]], codes[data[2]], codes[data[3]]).flush(buf)
		bits = bits.put4(codes[data[4]], codes[data[5]], codes[data[6]], codes[data[7]]).flush(buf)
	}
	for _, literal := range data {
		bits = bits.put(codes[literal]).flush(buf)
	}
	w.bits = bits
}
