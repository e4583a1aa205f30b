package zlibstream

import (
	"math"
	"math/bits"

	"github.com/h5filter/h5go/internal/compress/entropy"
	"github.com/h5filter/h5go/internal/compress/lzparse"
)

// writtenCodeLength limits our literal codes, so that four fit between flushes.
const writtenCodeLength = 13

type encoder struct {
	parser    lzparse.Parser
	buf       *entropy.Buffer
	w         entropy.Writer
	header    header
	literals  [literalSymbols + 2]entropy.Code
	distances [distanceSymbols + 2]entropy.Code
}

// deflate writes the blocks for src, and reports whether dst held them.
func (e *encoder) deflate(dst, src []byte, level int) (n int, ok bool) {
	e.parser.Reset(src, format, efforts[level])
	defer e.parser.Release()
	e.w = entropy.Writer{}
	for last := false; !last; {
		if level == 0 {
			size := min(len(src), math.MaxUint16)
			last = size == len(src)
			e.writeStored(src[:size], last)
			src = src[size:]
		} else {
			b := e.parser.Next()
			last = b.Last
			e.writeLeadingRun(b)
			e.writeBlock(b)
		}
		if last {
			e.w = e.w.Finish(e.buf)
		}
		if e.w.Pos > len(dst)-n {
			return 0, false
		}
		n += copy(dst[n:], e.buf[:e.w.Pos])
		e.w.Pos = 0
	}
	return n, true
}

func (e *encoder) put(value, n int) {
	e.w = e.w.Put(entropy.MakeCode(uint32(value), uint32(n))).Flush(e.buf)
}

func (e *encoder) startBlock(kind int, last bool) {
	if last {
		e.put(kind<<1|1, 3)
	} else {
		e.put(kind<<1, 3)
	}
}

func (e *encoder) writeStored(data []byte, last bool) {
	for first := true; first || len(data) > 0; first = false {
		size := min(len(data), math.MaxUint16)
		e.startBlock(kindStored, last && size == len(data))
		e.w = e.w.Finish(e.buf)
		e.put(size, 16)
		e.put(^size, 16)
		e.w.Pos += copy(e.buf[e.w.Pos:], data[:size])
		data = data[size:]
	}
}

// writeLeadingRun takes a very long first match off a block of many literals, and
// writes it with codes of its own, which are much shorter for its many pieces.
func (e *encoder) writeLeadingRun(b *lzparse.Block) {
	const longRun, fewLiterals, manyLiterals = 16 << 10, 16, 1 << 10
	if len(b.Sequences) == 0 || len(b.Literals) < manyLiterals {
		return
	}
	s := b.Sequences[0]
	if s.Length < longRun || s.Literals > fewLiterals {
		return
	}
	run := lzparse.Block{Data: b.Data[:s.Literals+s.Length], Sequences: b.Sequences[:1], Literals: b.Literals[:s.Literals]}
	b.Data, b.Sequences, b.Literals = b.Data[len(run.Data):], b.Sequences[1:], b.Literals[s.Literals:]
	for _, literal := range run.Literals {
		run.Counts[literal]++
		b.Counts[literal]--
	}
	e.writeBlock(&run)
}

// writeBlock writes b in the best of the three kinds.
func (e *encoder) writeBlock(b *lzparse.Block) {
	var c symbolCounts
	extra := c.count(b)
	// Stored bytes are so much faster to read that coding must save a little.
	worthwhile := 8 * (len(b.Data) - len(b.Data)>>7 + 4)
	if entropy.Bits(c.literals[:]) >= worthwhile {
		e.writeStored(b.Data, b.Last)
		return
	}
	var lengths codeLengths
	dynamic := entropy.Huffman(lengths.literals[:], c.literals[:], writtenCodeLength) +
		entropy.Huffman(lengths.distances[:], c.distances[:], maxCodeLength)
	dynamic += e.header.plan(&lengths)
	fixed := codedSize(c.literals[:], fixedLengths.literals[:]) + codedSize(c.distances[:], fixedLengths.distances[:])
	switch {
	case min(fixed, dynamic)+extra >= worthwhile:
		e.writeStored(b.Data, b.Last)
		return
	case fixed <= dynamic:
		e.startBlock(kindFixed, b.Last)
		lengths = fixedLengths
	default:
		e.startBlock(kindDynamic, b.Last)
		e.writeHeader()
	}
	assignCodes(e.literals[:], lengths.literals[:])
	assignCodes(e.distances[:], lengths.distances[:])
	e.writeSymbols(b)
}

type symbolCounts struct {
	literals  [literalSymbols]uint32
	distances [distanceSymbols]uint32
}

// count counts the symbols of b, and returns the number of extra bits.
func (c *symbolCounts) count(b *lzparse.Block) (extra int) {
	copy(c.literals[:], b.Counts[:])
	c.literals[endOfBlock] = 1
	for _, s := range b.Sequences {
		pieces := uint32(0)
		for rest := s.Length; rest > 0; pieces++ {
			length := piece(rest)
			rest -= length
			symbol := lengthSymbols[length]
			c.literals[firstLength+int(symbol)]++
			extra += int(lengthSpans[symbol].extra)
		}
		symbol := distanceSymbol(s.Distance)
		c.distances[symbol] += pieces
		extra += int(pieces) * int(distanceSpans[symbol].extra)
	}
	return extra
}

// piece returns how much of a match to write next, leaving no rest too short to write.
func piece(length uint32) uint32 {
	if length <= maxMatch {
		return length
	}
	return min(maxMatch, length-minMatch)
}

var lengthSymbols = func() (table [maxMatch + 1]uint8) {
	for symbol, s := range lengthSpans {
		for length := int(s.base); length <= maxMatch; length++ {
			table[length] = uint8(symbol)
		}
	}
	return table
}()

func distanceSymbol(distance uint32) uint32 {
	extra := uint32(bits.Len32((distance-1)|2)) - 2
	return 2*extra + (distance-1)>>(extra&31)
}

func codedSize(counts []uint32, lengths []uint8) (size int) {
	for symbol, count := range counts {
		size += int(count) * int(lengths[symbol])
	}
	return size
}

func assignCodes(codes []entropy.Code, lengths []uint8) {
	next := newCanon(lengths).first
	for symbol, length := range lengths {
		if length > 0 {
			codes[symbol] = entropy.MakeCode(reversed(next[length], uint32(length)), uint32(length))
			next[length]++
		}
	}
}

func (s span) extraBits(value uint32) entropy.Code {
	return entropy.MakeCode(value-uint32(s.base), uint32(s.extra))
}

func (e *encoder) writeSymbols(b *lzparse.Block) {
	w, literals := e.w, b.Literals
	for _, s := range b.Sequences {
		if s.Literals > 0 {
			w, literals = e.writeLiterals(w, literals[:s.Literals]), literals[s.Literals:]
		}
		d := distanceSymbol(s.Distance)
		distance, distanceExtra := e.distances[d], distanceSpans[d].extraBits(s.Distance)
		for rest := s.Length; rest > 0; {
			length := piece(rest)
			rest -= length
			l := lengthSymbols[length]
			w = w.Put4(e.literals[firstLength+int(l)], lengthSpans[l].extraBits(length), distance, distanceExtra).Flush(e.buf)
		}
	}
	e.w = e.writeLiterals(w, literals).Put(e.literals[endOfBlock]).Flush(e.buf)
}

func (e *encoder) writeLiterals(w entropy.Writer, l []byte) entropy.Writer {
	codes, buf := &e.literals, e.buf
	for ; len(l) >= 8; l = l[8:] {
		w = w.Put4(codes[l[0]], codes[l[1]], codes[l[2]], codes[l[3]]).Flush(buf)
		w = w.Put4(codes[l[4]], codes[l[5]], codes[l[6]], codes[l[7]]).Flush(buf)
	}
	for _, literal := range l {
		w = w.Put(codes[literal]).Flush(buf)
	}
	return w
}
