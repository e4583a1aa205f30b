package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The search, as in the package.
const (
	minMatch   = 5
	unhashed   = 64 - 8*minMatch
	multiplier = 0x9e3779b97f4a7c15 << unhashed % (1 << 64)
	groupSize  = 4
	goodMatch  = 7
	longMatch  = 8
	window     = 1 << 16

	// These repeat lz77.Wobble.
	wobbleFactor, wobbleBits = 0x27d4eb2f, 4
)

// encoder holds the registers of the encoding kernel. Its positions count from
// src, but for out, which is an address.
type encoder struct {
	src, table, multiplier, hashShift register
	out, anchor, pos, good            register
	last                              Mem      // the position of src's last byte
	back, end                         register // of a match; back is minus its distance

	// rare holds the code for rare cases, which is placed after the main loop.
	rare []func()
}

func encodeKernel() {
	TEXT("encodeTokens", NOSPLIT, "func(dst, src []byte, table *uint16, "+
		"d, anchor, pos, good, stop, hashShift, patience, maxSkip int) (newD, newAnchor, newPos, newGood int)")
	e := &encoder{
		src: address("src", ""), table: argument("table"), multiplier: GP64(), hashShift: argument("hashShift"),
		out: address("dst", "d"), anchor: argument("anchor"), pos: argument("pos"), good: argument("good"),
		last: AllocLocal(8), back: GP64(), end: GP64(),
	}
	MOVQ(U64(multiplier), e.multiplier)
	length := GP64()
	Load(Param("src").Len(), length)
	MOVQ(sum(length, nil, -1), e.last)

	e.search()
	Label("match")
	earlier := sum(e.src, e.back, 0)
	e.extendForward(earlier)
	e.extendBackward(earlier)
	e.writeLiterals()
	e.writeMatch()

	Comment("Note the end of the match, unless it is too near the end of src to hash.")
	CMPQ(sum(e.end, nil, 7), e.last)
	JGT(LabelRef("return"))
	noted := sum(e.pos, nil, -2)
	slot, _ := e.slot(noted)
	MOVW(noted.As16(), slot)
	CMPQ(e.pos, inFrame("stop"))
	JLT(LabelRef("probe"))

	Label("return")
	SUBQ(address("dst", ""), e.out)
	for i, r := range []register{e.out, e.anchor, e.pos, e.good} {
		Store(r, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
	for _, place := range e.rare {
		place()
	}
}

// aside returns a label, and has body placed there later.
func (e *encoder) aside(label string, body func()) LabelRef {
	e.rare = append(e.rare, func() {
		Label(label)
		body()
	})
	return LabelRef(label)
}

// slot returns the table's entry for a position, and the word there.
func (e *encoder) slot(pos register) (Mem, register) {
	word := GP64()
	MOVQ(at(e.src, pos, 0), word)
	hash := clone(word)
	IMULQ(e.multiplier, hash)
	SHRXQ(e.hashShift, hash, hash)
	return Mem{Base: e.table, Index: hash, Scale: 2}, word
}

// search jumps to "match" with pos and back set, or to "return".
func (e *encoder) search() {
	Label("probe")
	skip := difference(e.pos, e.good)
	for range groupSize {
		slot, word := e.slot(e.pos)
		here := sum(e.src, e.pos, 0)
		MOVWLZX(slot, e.back.As32())
		MOVW(e.pos.As16(), slot)
		SUBQ(e.pos, e.back)
		ORQ(I32(-window), e.back)
		XORQ(at(here, e.back, 0), word)
		SHLQ(U8(unhashed), word)
		JEQ(LabelRef("match"))
		INCQ(e.pos)
	}
	SHRXQ(argument("patience"), skip, skip)
	CMPQ(skip, inFrame("maxSkip"))
	JGE(e.aside("longest_skip", func() {
		IMUL3L(I32(wobbleFactor), e.pos.As32(), skip.As32())
		SHRL(U8(32-wobbleBits), skip.As32())
		ADDQ(inFrame("maxSkip"), skip)
		JMP(LabelRef("skip"))
	}))
	Label("skip")
	ADDQ(skip, e.pos)
	CMPQ(e.pos, inFrame("stop"))
	JLT(LabelRef("probe"))
	JMP(LabelRef("return"))
}

// extendForward sets end to the first byte from pos on that differs from
// earlier's, or to the last.
func (e *encoder) extendForward(earlier register) {
	equal := GP64()
	compare := func() {
		v := YMM()
		VMOVDQU(at(e.src, e.end, 0), v)
		VPCMPEQB(at(earlier, e.end, 0), v, v)
		VPMOVMSKB(v, equal.As32())
		INCL(equal.As32()) // clears the bits of the equal bytes at the start
	}
	MOVQ(e.pos, e.end)
	compare()
	JEQ(e.aside("forward", func() {
		ADDQ(U8(vector), e.end)
		CMPQ(sum(e.end, nil, vector), e.last)
		JGT(LabelRef("forward_byte"))
		compare()
		JEQ(LabelRef("forward"))
		JMP(LabelRef("differs"))

		Label("forward_byte")
		CMPQ(e.end, e.last)
		JEQ(LabelRef("backward"))
		b := GP8()
		MOVB(at(e.src, e.end, 0), b)
		CMPB(b, at(earlier, e.end, 0))
		JNE(LabelRef("backward"))
		INCQ(e.end)
		JMP(LabelRef("forward_byte"))
	}))
	Label("differs")
	TZCNTL(equal.As32(), equal.As32())
	ADDQ(equal, e.end)
}

// extendBackward moves pos back over the literals that equal earlier's bytes. A pos
// before the anchor moves up to it.
func (e *encoder) extendBackward(earlier register) {
	Label("backward")
	from := sum(e.pos, e.back, 0)
	CMPQ(from, U8(8))
	JLT(e.aside("backward_byte", func() {
		CMPQ(e.pos, e.anchor)
		CMOVQLT(e.anchor, e.pos)
		JLE(LabelRef("extended"))
		TESTQ(from, from)
		JEQ(LabelRef("extended"))
		b := GP8()
		MOVB(at(e.src, e.pos, -1), b)
		CMPB(b, at(earlier, e.pos, -1))
		JNE(LabelRef("extended"))
		DECQ(e.pos)
		JMP(LabelRef("backward"))
	}))
	equal := GP64()
	MOVQ(at(e.src, e.pos, -8), equal)
	XORQ(at(earlier, e.pos, -8), equal)
	BSWAPQ(equal)
	TZCNTQ(equal, equal)
	SHRL(U8(3), equal.As32())
	lower(equal, difference(e.pos, e.anchor))
	SUBQ(equal, e.pos)
	CMPQ(equal, U8(8))
	JEQ(LabelRef("backward"))
	Label("extended")
}

// advance adds n to out, or n-1 if the last comparison found "below".
func (e *encoder) advance(n int) { SBBQ(I8(-n), e.out) }

// writeLiterals writes the bytes from anchor up to pos, of which there may be none.
func (e *encoder) writeLiterals() {
	count := difference(e.pos, e.anchor)
	Label("literals")
	move(YMM(), at(e.out, nil, 1), at(e.src, e.anchor, 0))
	CMPQ(count, U8(maxLiterals))
	JHI(e.aside("full_token", func() {
		MOVB(U8(maxLiterals-1), at(e.out, nil, 0))
		ADDQ(U8(1+maxLiterals), e.out)
		ADDQ(U8(maxLiterals), e.anchor)
		SUBQ(U8(maxLiterals), count)
		JMP(LabelRef("literals"))
	}))
	MOVB(sum(count, nil, -1).As8(), at(e.out, nil, 0))
	CMPQ(count, U8(1))
	e.advance(1)
	ADDQ(count, e.out)
}

// moveOn sets where the search goes on after a match of that length.
func (e *encoder) moveOn(length register) {
	MOVQ(e.end, e.anchor)
	LEAQ(at(e.end, nil, -1), e.pos)
	CMPQ(length, U8(longMatch))
	CMOVQLT(e.end, e.pos)
	CMPQ(length, U8(goodMatch))
	CMOVQGE(e.pos, e.good)
}

// writeMatch writes the match from pos up to end, and moves on. It writes the
// optional bytes of the token in any case, and passes them only if they count.
func (e *encoder) writeMatch() {
	distance := e.back
	NEGQ(distance)
	near := constant(farBase)
	lower(near, distance)
	DECL(near.As32())

	code := difference(e.end, e.pos)
	e.moveOn(code)
	SUBQ(U8(lengthBias), code)
	control, high := constant(longCode), clone(near)
	lower(control, code)
	SHLL(U8(codeShift), control.As32())
	SHRL(U8(8), high.As32())
	ORL(high.As32(), control.As32())
	MOVB(control.As8(), at(e.out, nil, 0))

	Label("length")
	CMPQ(code, U32(longCode+255))
	JGE(e.aside("long_length", func() {
		INCQ(e.out)
		MOVB(U8(255), at(e.out, nil, 0))
		SUBQ(U32(255), code)
		JMP(LabelRef("length"))
	}))
	SUBQ(U8(longCode), code)
	MOVB(code.As8(), at(e.out, nil, 1))
	e.advance(2)

	MOVB(near.As8(), at(e.out, nil, 0))
	far := sum(distance, nil, -farBase)
	ROLW(U8(8), far.As16())
	MOVW(far.As16(), at(e.out, nil, 1))
	CMPQ(distance, U32(farBase))
	afterFar := sum(e.out, nil, 3)
	LEAQ(at(e.out, nil, 1), e.out)
	CMOVQCC(afterFar, e.out)
}
