package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	// shortMatch is the length of the one copy that serves most matches. A whole
	// vector would more often have to wait for the stores before it.
	shortMatch = vector / 2
	// periodRow is the size of a row of the table of periods.
	periodRow = 2 * vector
)

// decoder holds the registers of the decoding kernel, which are all addresses.
// Between tokens, in and out are where the next one starts, so the kernel can
// leave any token to its caller by returning them.
type decoder struct {
	dst, in, out    register
	inStop, outStop register
	periods         Mem
}

// A match is what the kernel has read of a match token.
type match struct {
	length, distance register
	from             register // where its bytes are
	next             register // where the next token is
}

// periodTable has a row for each distance up to shortMatch: the shuffle that
// repeats so many bytes all over a vector, and then the length of the whole
// repeats in that.
func periodTable() Mem {
	table := GLOBL("periods", RODATA|NOPTR)
	for period := 1; period <= shortMatch; period++ {
		var row [vector]byte
		for i := range row {
			row[i] = byte(i % period)
		}
		start := (period - 1) * periodRow
		for i := 0; i < vector; i += 8 {
			DATA(start+i, U64(binary.LittleEndian.Uint64(row[i:])))
		}
		DATA(start+vector, U64(vector-vector%period))
	}
	return table
}

func decodeKernel() {
	periods := periodTable()
	TEXT("decodeTokens", NOSPLIT, "func(dst, src []byte, d, s, dStop, sStop int) (newD, newS int)")
	d := decoder{
		dst: address("dst", ""), out: address("dst", "d"), outStop: address("dst", "dStop"),
		in: address("src", "s"), inStop: address("src", "sStop"), periods: periods,
	}

	Label("token")
	d.returnAtStop()
	control := GP64()
	MOVBLZX(at(d.in, nil, 0), control.As32())
	CMPL(control.As32(), U8(maxLiterals))
	JCC(LabelRef("match"))

	Comment("Literals, after which a match is likely.")
	Label("literals")
	move(YMM(), at(d.out, nil, 0), at(d.in, nil, 1))
	LEAQ(at(d.out, control, 1), d.out)
	LEAQ(at(d.in, control, 2), d.in)
	d.returnAtStop()
	MOVBLZX(at(d.in, nil, 0), control.As32())
	CMPL(control.As32(), U8(maxLiterals))
	JCS(LabelRef("literals"))

	Label("match")
	m := d.readMatch(control)
	d.copyShort(m)
	d.readLongLength(m)
	d.copyLong(m)

	Label("return")
	SUBQ(d.dst, d.out)
	SUBQ(address("src", ""), d.in)
	Store(d.out, ReturnIndex(0))
	Store(d.in, ReturnIndex(1))
	VZEROUPPER()
	RET()
}

func (d *decoder) returnAtStop() {
	CMPQ(d.in, d.inStop)
	JCC(LabelRef("return"))
	CMPQ(d.out, d.outStop)
	JCC(LabelRef("return"))
}

// readMatch reads a match token with at most one byte of length, and jumps to
// "long_length" for any other.
func (d *decoder) readMatch(control register) match {
	m := match{length: clone(control), distance: clone(control), next: sum(d.in, nil, 2), from: GP64()}
	SHRL(U8(codeShift), m.length.As32())
	ANDL(U8(numberMask), m.distance.As32())
	SHLL(U8(8), m.distance.As32())

	Comment("rest becomes the three bytes after the length.")
	rest, extended := GP64(), GP64()
	MOVL(at(d.in, nil, 1), rest.As32())
	MOVBLZX(at(d.in, nil, 1), extended.As32())
	ADDL(U8(longCode), extended.As32())
	CMPL(control.As32(), U32(longCode<<codeShift))
	CMOVLCC(extended.As32(), m.length.As32())
	CMOVLCC(at(d.in, nil, 2), rest.As32())
	SBBQ(I8(-1), m.next)
	CMPL(m.length.As32(), U32(longCode+255))
	JEQ(LabelRef("long_length"))
	d.readDistance(m, rest)
	return m
}

// readDistance completes a match whose distance has only its high bits. rest holds
// the token's bytes from the distance on, and m.next points after the first of them.
func (d *decoder) readDistance(m match, rest register) {
	low := GP64()
	MOVBLZX(rest.As8(), low.As32())
	LEAQ(at(m.distance, low, 1), m.distance)
	BSWAPL(rest.As32())
	SHRL(U8(8), rest.As32())
	MOVWLZX(rest.As16(), rest.As32())
	ADDL(U32(farBase), rest.As32())
	afterFar := sum(m.next, nil, 2)
	CMPL(m.distance.As32(), U32(farBase))
	CMOVQEQ(afterFar, m.next)
	CMOVLEQ(rest.As32(), m.distance.As32())

	ADDQ(U8(lengthBias), m.length)
	MOVQ(d.out, m.from)
	SUBQ(m.distance, m.from)
	CMPQ(m.from, d.dst)
	JLT(LabelRef("return"))
}

// copyShort copies a match that one half vector serves, and jumps to "long" for
// any other.
func (d *decoder) copyShort(m match) {
	most := constant(shortMatch)
	lower(most, m.distance)
	CMPQ(m.length, most)
	JGT(LabelRef("long"))
	move(XMM(), at(d.out, nil, 0), at(m.from, nil, 0))
	ADDQ(m.length, d.out)
	MOVQ(m.next, d.in)
	JMP(LabelRef("token"))
}

// readLongLength reads the rest of a match whose first byte of length is 255.
func (d *decoder) readLongLength(m match) {
	Label("long_length")
	CMPQ(m.next, d.inStop)
	JCC(LabelRef("return"))
	more := GP64()
	MOVBLZX(at(m.next, nil, -1), more.As32())
	INCQ(m.next)
	ADDQ(more, m.length)
	CMPL(more.As32(), U32(255))
	JEQ(LabelRef("long_length"))
	rest := GP64()
	MOVL(at(m.next, nil, -1), rest.As32())
	d.readDistance(m, rest)
}

// copyLong copies any match that ends before outStop.
func (d *decoder) copyLong(m match) {
	Label("long")
	end := sum(d.out, m.length, 0)
	CMPQ(end, d.outStop)
	JHI(LabelRef("return"))
	MOVQ(m.next, d.in)
	CMPQ(m.distance, U8(shortMatch))
	JLS(LabelRef("repeat"))

	Comment("Each pass copies all that lies between from and out, which doubles it.")
	Label("pass")
	count, done := difference(d.out, m.from), constant(0)
	lower(count, difference(end, d.out))
	Label("copy")
	move(YMM(), at(d.out, done, 0), at(m.from, done, 0))
	move(YMM(), at(d.out, done, vector), at(m.from, done, vector))
	ADDQ(U8(2*vector), done)
	CMPQ(done, count)
	JLT(LabelRef("copy"))
	ADDQ(count, d.out)
	CMPQ(d.out, end)
	JCS(LabelRef("pass"))
	JMP(LabelRef("token"))

	Comment("A short period is spread over a vector, which is stored again and again.")
	Label("repeat")
	table, step, pattern := GP64(), GP64(), YMM()
	LEAQ(d.periods, table)
	IMUL3Q(U8(periodRow), m.distance, m.distance)
	VBROADCASTI128(at(m.from, nil, 0), pattern)
	VPSHUFB(at(table, m.distance, -periodRow), pattern, pattern)
	MOVQ(at(table, m.distance, vector-periodRow), step)
	Label("store")
	VMOVDQU(pattern, at(d.out, nil, 0))
	VMOVDQU(pattern, at(d.out, step, 0))
	LEAQ(Mem{Base: d.out, Index: step, Scale: 2}, d.out)
	CMPQ(d.out, end)
	JCS(LabelRef("store"))
	MOVQ(end, d.out)
	JMP(LabelRef("token"))
}
