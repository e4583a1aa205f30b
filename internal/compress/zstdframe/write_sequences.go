package zstdframe

import (
	"math/bits"
	"slices"

	"github.com/h5filter/h5go/internal/compress/entropy"
	"github.com/h5filter/h5go/internal/compress/lzparse"
)

// longCount is the least number of sequences that takes three bytes to state.
const longCount = 0x7f00

// A codedSequence has each field's symbol, and its extra bits.
type codedSequence struct {
	symbol [3]uint8
	extra  [3]entropy.Code
}

type sequenceEncoder struct {
	recent [3]uint32
	coded  []codedSequence
	counts [3][maxSymbols]uint32
	own    [3]fseEncoder
}

var predefinedEncoders = func() (tables [3]fseEncoder) {
	for i, f := range fields {
		tables[i].build(f.predefined)
	}
	return tables
}()

// write writes a block's sequences section at pos, and returns its end.
func (e *sequenceEncoder) write(buf *entropy.Buffer, pos int, sequences []lzparse.Sequence) int {
	n := len(sequences)
	pos = len(appendCount(buf[:pos], n))
	if n == 0 {
		return pos
	}
	e.code(sequences)
	var tables [3]*fseEncoder
	modes, end := 0, pos+1
	for i := range tables {
		var mode int
		mode, end = e.writeTable(buf, end, i)
		modes |= mode << (6 - 2*i)
		if tables[i] = &e.own[i]; mode == modePredefined {
			tables[i] = &predefinedEncoders[i]
		}
	}
	buf[pos] = byte(modes)
	return writeSequenceStream(buf, end, e.coded, tables[literalsField], tables[offsetField], tables[matchField])
}

func appendCount(dst []byte, n int) []byte {
	switch {
	case n < 128:
		return append(dst, byte(n))
	case n < longCount:
		return append(dst, byte(128+n>>8), byte(n))
	}
	return append(dst, 255, byte(n-longCount), byte((n-longCount)>>8))
}

// code fills e.coded and e.counts.
func (e *sequenceEncoder) code(sequences []lzparse.Sequence) {
	e.coded = slices.Grow(e.coded[:0], len(sequences))[:len(sequences)]
	clear(e.counts[:])
	literals, matches := fields[literalsField], fields[matchField]
	for i, s := range sequences {
		offset := e.offsetValue(s)
		l, o, m := literals.lengthSymbol(s.Literals), uint8(bits.Len32(offset)-1), matches.lengthSymbol(s.Length-3)
		e.counts[literalsField][l]++
		e.counts[offsetField][o]++
		e.counts[matchField][m]++
		c := &e.coded[i]
		c.symbol[literalsField], c.extra[literalsField] = l, literals.extraBits(l, s.Literals)
		c.symbol[offsetField], c.extra[offsetField] = o, entropy.MakeCode(offset, uint32(o))
		c.symbol[matchField], c.extra[matchField] = m, matches.extraBits(m, s.Length)
	}
}

// offsetValue returns the number that stands for a distance: 1 to 3 for a recent
// one. With no literals the newest cannot recur, so the others move up.
func (e *sequenceEncoder) offsetValue(s lzparse.Sequence) uint32 {
	r, shift := &e.recent, min(s.Literals, 1)
	value := s.Distance + 3
	switch {
	case s.Distance == r[0] && shift == 1:
		return 1
	case s.Distance == r[1]:
		r[0], r[1] = r[1], r[0]
		return 1 + shift
	case s.Distance == r[2]:
		value = 2 + shift
	}
	r[0], r[1], r[2] = s.Distance, r[0], r[1]
	return value
}

// writeTable picks the cheapest table for field i, and describes it at pos if need be.
func (e *sequenceEncoder) writeTable(buf *entropy.Buffer, pos, i int) (mode, end int) {
	f, counts := fields[i], e.counts[i][:fields[i].symbols]
	var d distribution
	if first := e.coded[0].symbol[i]; int(counts[first]) == len(e.coded) && len(e.coded) > 2 {
		d.n, d.shares[first] = int(first)+1, 1
		e.own[i].build(&d)
		buf[pos] = first
		return modeRLE, pos + 1
	}
	if len(e.coded) <= 8 {
		return modePredefined, pos
	}
	d.fit(counts, len(e.coded), f.maxLog)
	end = d.write(buf, pos)
	if f.predefined.cost(counts) <= d.cost(counts)+8*(end-pos) {
		return modePredefined, pos
	}
	e.own[i].build(&d)
	return modeDescribed, end
}

func writeSequenceStream(buf *entropy.Buffer, pos int, coded []codedSequence, literals, offsets, matches *fseEncoder) int {
	w := entropy.Writer{Pos: pos}
	last := coded[len(coded)-1].symbol
	l, o, m := literals.start(last[literalsField]), offsets.start(last[offsetField]), matches.start(last[matchField])
	for i := len(coded) - 1; i >= 0; i-- {
		c := &coded[i]
		var lCode, oCode, mCode entropy.Code
		if i < len(coded)-1 {
			o, oCode = offsets.step(o, c.symbol[offsetField])
			m, mCode = matches.step(m, c.symbol[matchField])
			l, lCode = literals.step(l, c.symbol[literalsField])
		}
		w = w.Put4(oCode, mCode, lCode, c.extra[literalsField]).Flush(buf)
		w = w.Put(c.extra[matchField]).Put(c.extra[offsetField]).Flush(buf)
	}
	return endStream(buf, w.Put(matches.finish(m)).Put(offsets.finish(o)).Put(literals.finish(l)))
}

func (f *field) extraBits(symbol uint8, value uint32) entropy.Code {
	return entropy.MakeCode(value-f.base[symbol%maxSymbols], uint32(f.extra[symbol%maxSymbols]))
}
