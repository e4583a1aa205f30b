package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	// A token that starts this far from the ends needs no further check while
	// its literals and its match fit in a vector each.
	inMargin  = vector + 8
	outMargin = 2 * vector

	// maxPeriod is the longest distance whose match one shuffle can spread out.
	maxPeriod = 16
	// patternSize is the size of a row of the pattern table.
	patternSize = 2 * vector
)

// decoder emits the kernel that decodes LZF. All its positions are addresses. Between
// tokens, in and out are where the next one starts, so that a kernel can give up
// at any point by returning them.
type decoder struct {
	asides
	patterns        Mem
	dst, in, out    register
	inStop, outStop register
	outLimit        Mem // the latest end of a long copy
}

// patternTable has a row for each period: the shuffle that repeats a vector's
// first bytes, and then the length of the whole periods in the result.
func patternTable() Mem {
	table := GLOBL("patterns", RODATA|NOPTR)
	for period := 1; period <= maxPeriod; period++ {
		row := make([]byte, vector, patternSize)
		for i := range row {
			row[i] = byte(i % period)
		}
		row = binary.LittleEndian.AppendUint64(row, uint64(vector-vector%period))
		for i := 0; i < len(row); i += 8 {
			DATA((period-1)*patternSize+i, U64(binary.LittleEndian.Uint64(row[i:])))
		}
	}
	return table
}

func decodeFunction(patterns Mem) {
	TEXT("decodeLZF", NOSPLIT, "func(dst, src []byte, d, s, stop int) (newD, newS int)")
	d := &decoder{
		patterns: patterns, dst: param("dst"), in: param("src"), out: param("dst"),
		inStop: beforeEnd("src", inMargin), outStop: beforeEnd("dst", outMargin),
	}
	d.outLimit = spill(d.outStop)
	ADDQ(inFrame("s"), d.in)
	ADDQ(inFrame("d"), d.out)
	stop := param("stop")
	ADDQ(d.dst, stop)
	lower(d.outStop, stop)
	JMP(LabelRef("next"))

	Label("token")
	d.tokenLZF()
	Label("next")
	CMPQ(d.in, d.inStop)
	JGE(LabelRef("return"))
	CMPQ(d.out, d.outStop)
	JLT(LabelRef("token"))

	Label("return")
	SUBQ(d.dst, d.out)
	SUBQ(param("src"), d.in)
	Store(d.out, ReturnIndex(0))
	Store(d.in, ReturnIndex(1))
	VZEROUPPER()
	RET()
	d.place()
}

// giveUpIfPast returns from the kernel if start+n is beyond limit.
func giveUpIfPast(start, n register, limit Op) register {
	end := GP64()
	LEAQ(at(start, n, 0), end)
	CMPQ(end, limit)
	JGT(LabelRef("return"))
	return end
}

// extendLength adds the byte at in+offset to a length field that is full, and
// moves in past that byte, or else only up to it.
func extendLength(field register, full int, in register, offset int) {
	extended := loadByte(Mem{Base: in, Disp: offset})
	ADDL(U8(full), extended.As32())
	CMPL(field.As32(), U8(full))
	CMOVLEQ(extended.As32(), field.As32())
	advance(in, offset+1)
}

// tokenLZF treats literals as a match that is copied from the input, so that no
// branch depends on the kind of token.
func (d *decoder) tokenLZF() {
	control := loadByte(Mem{Base: d.in})
	Comment("Noise is full runs of literals, one after another. That branch is well predicted.")
	CMPL(control.As32(), U8(vector-1))
	JEQ(d.aside("full_run", func() {
		copyVector(Mem{Base: d.out}, Mem{Base: d.in, Disp: 1})
		ADDQ(U8(1+vector), d.in)
		ADDQ(U8(vector), d.out)
		JMP(LabelRef("next"))
	}))
	length, in := clone(control), clone(d.in)
	SHRL(U8(5), length.As32())
	extendLength(length, 7, in, 1)
	ADDL(U8(2), length.As32())
	distance := clone(control)
	ANDL(U8(31), distance.As32())
	SHLL(U8(8), distance.As32())
	LEAQ(at(distance, loadByte(Mem{Base: in}), 1), distance)
	INCQ(in)
	from := minus(d.out, distance)
	earliest := clone(from)

	CMPL(control.As32(), U8(32))
	CMOVQCS(d.out, earliest)
	CMOVQCS(plus(d.in, 1), from)
	afterRun := GP64()
	LEAQ(at(d.in, control, 2), afterRun)
	CMOVQCS(afterRun, in)
	LEAQ(Mem{Base: control, Disp: 1}, control)
	CMOVQCS(control, length)
	CMOVQCS(control, distance)
	CMPQ(earliest, d.dst)
	JLT(LabelRef("return"))
	long := d.aside("long", func() { d.longMatch(d.out, from, distance, length, in) })
	d.shortCopy(d.out, from, distance, length, in, long)
}

// shortCopy ends a token whose copy fits in a vector and does not overlap itself,
// and jumps to long for any other. The next token is at in.
func (d *decoder) shortCopy(to, from, distance, length, in register, long LabelRef) {
	most := constant(vector)
	lower(most, distance)
	CMPQ(length, most)
	JHI(long)
	copyVector(Mem{Base: to}, Mem{Base: from})
	LEAQ(at(to, length, 0), d.out)
	MOVQ(in, d.in)
}

// longMatch ends a token with any match. The next token is at in.
func (d *decoder) longMatch(to, from, distance, length, in register) {
	end := giveUpIfPast(to, length, d.outLimit)
	MOVQ(in, d.in)
	CMPQ(distance, U8(maxPeriod))
	JLS(LabelRef("pattern"))

	Comment("Each pass copies all there is so far, which doubles it.")
	Label("double")
	n := minus(to, from)
	lower(n, minus(end, to))
	copyLoop("copy_match", to, from, n, 2)
	ADDQ(n, to)
	CMPQ(to, end)
	JLT(LabelRef("double"))
	MOVQ(end, d.out)
	JMP(LabelRef("next"))

	Label("pattern")
	table, step, v := GP64(), GP64(), YMM()
	LEAQ(d.patterns, table)
	IMUL3Q(U8(patternSize), distance, distance)
	VBROADCASTI128(Mem{Base: from}, v)
	VPSHUFB(at(table, distance, -patternSize), v, v)
	MOVQ(at(table, distance, vector-patternSize), step)
	Label("fill")
	VMOVDQU(v, Mem{Base: to})
	VMOVDQU(v, at(to, step, 0))
	LEAQ(Mem{Base: to, Index: step, Scale: 2}, to)
	CMPQ(to, end)
	JLT(LabelRef("fill"))
	MOVQ(end, d.out)
	JMP(LabelRef("next"))
}
