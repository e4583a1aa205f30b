package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	// These repeat search.go.
	groupSize    = 4
	wobbleFactor = 0x27d4eb2f
	wobbleBits   = 4

	// commonMatch is the length of most matches among unshuffled 32-bit numbers.
	commonMatch = 4

	// maxCount is the most literals, and match bytes past minMatch, that a kernel
	// writes as one sequence. Longer ones are rare enough to leave to Go.
	maxCount = 255
	// sequenceRoom is more than such a sequence can touch in either format.
	sequenceRoom = maxCount + 2*vector
)

// encoder emits the twin of search.probe and search.take. Its positions count
// from src, except out, which is an address.
type encoder struct {
	asides
	window, minMatch              int
	src, table, multiplier, shift register
	out, anchor, pos              register
	end, back                     register // of a match; back is minus its distance
}

func encodeFunction(name string, window, minMatch int, emit func(e *encoder, literals, extra register)) {
	TEXT(name, NOSPLIT, "func(dst, src []byte, table *uint16, d, anchor, pos, stop int, multiplier uint64, "+
		"shift, step, patience, maxSkip int) (newD, newAnchor, newPos, end, distance int)")
	e := &encoder{
		window: window, minMatch: minMatch, src: param("src"), table: param("table"), multiplier: param("multiplier"), shift: param("shift"),
		out: param("dst"), anchor: param("anchor"), pos: param("pos"), end: GP64(), back: GP64(),
	}
	ADDQ(inFrame("d"), e.out)
	outStop := spill(beforeEnd("dst", sequenceRoom))

	e.search()
	Label("match")
	MOVQ(e.pos, e.end)
	if window == 1<<16 {
		Comment("This one distance does not fit in 16 bits.")
		TESTW(e.back.As16(), e.back.As16())
		JEQ(LabelRef("return"))
	}
	ref := GP64()
	LEAQ(at(e.src, e.back, 0), ref)
	e.extendForward(ref)
	Comment("In numbers, matches often follow one another. Which probe found this one predicts that.")
	CMPQ(e.pos, e.anchor)
	JEQ(LabelRef("adjacent"))
	e.extendBackward(ref)
	e.write(minus(e.pos, e.anchor), outStop, emit)
	JMP(LabelRef("stopped"))
	Label("adjacent")
	e.write(nil, outStop, emit)
	e.finish()
	e.place()
}

// write writes the sequence, if it is short and there is room, and goes on with the
// search unless that is at its end. literals is nil where there are none.
func (e *encoder) write(literals register, outStop Mem, emit func(e *encoder, literals, extra register)) {
	extra := plus(e.end, -e.minMatch)
	SUBQ(e.pos, extra)
	both := clone(extra)
	if literals != nil {
		ORQ(literals, both)
	}
	CMPQ(both, U32(maxCount))
	JHI(LabelRef("return"))
	CMPQ(e.out, outStop)
	JGT(LabelRef("return"))
	emit(e, literals, extra)
	MOVQ(e.end, e.anchor)
	MOVQ(e.end, e.pos)
	CMPQ(e.pos, inFrame("stop"))
	JLT(LabelRef("probe"))
}

// slot returns the table's entry for a position, and the word there.
func (e *encoder) slot(pos register) (Mem, register) {
	word := GP64()
	MOVQ(at(e.src, pos, 0), word)
	hash := clone(word)
	IMULQ(e.multiplier, hash)
	SHRXQ(e.shift, hash, hash)
	return Mem{Base: e.table, Index: hash, Scale: 2}, word
}

// note enters a position in the table.
func (e *encoder) note(pos register) {
	slot, _ := e.slot(pos)
	MOVW(pos.As16(), slot)
}

func (e *encoder) search() {
	Label("probe")
	next := clone(e.pos)
	for i := range groupSize {
		if i > 0 {
			INCQ(e.pos)
		}
		slot, word := e.slot(e.pos)
		here := GP64()
		LEAQ(at(e.src, e.pos, 0), here)
		MOVWLZX(slot, e.back.As32())
		MOVW(e.pos.As16(), slot)
		SUBQ(e.pos, e.back)
		ORQ(I32(-e.window), e.back)
		XORL(at(here, e.back, 0), word.As32())
		if e.minMatch == 3 {
			SHLL(U8(8), word.As32())
		}
		JEQ(LabelRef("match"))
	}
	skip := minus(next, e.anchor)
	SHRXQ(param("patience"), skip, skip)
	CMPQ(skip, inFrame("maxSkip"))
	JGE(e.aside("longest_skip", func() {
		IMUL3L(I32(wobbleFactor), next.As32(), skip.As32())
		SHRL(U8(32-wobbleBits), skip.As32())
		ADDQ(inFrame("maxSkip"), skip)
		JMP(LabelRef("skip"))
	}))
	Label("skip")
	ADDQ(inFrame("step"), next)
	LEAQ(at(next, skip, 0), e.pos)
	CMPQ(e.pos, inFrame("stop"))
	JLT(LabelRef("probe"))
	JMP(LabelRef("stopped"))
}

// extendForward moves end to the first byte that differs from ref's.
func (e *encoder) extendForward(ref register) {
	equal := GP64()
	Comment("Most matches end within a word, which is sooner compared than a vector.")
	MOVQ(at(e.src, e.pos, e.minMatch), equal)
	XORQ(at(ref, e.pos, e.minMatch), equal)
	JEQ(e.aside("forward", func() {
		v := YMM()
		Label("compare")
		VMOVDQU(at(e.src, e.end, 0), v)
		VPCMPEQB(at(ref, e.end, 0), v, v)
		VPMOVMSKB(v, equal.As32())
		INCL(equal.As32()) // clears the bits of the equal bytes at the start
		JNE(LabelRef("differs"))
		ADDQ(U8(vector), e.end)
		CMPQ(e.end, inFrame("stop"))
		JLT(LabelRef("compare"))
		JMP(LabelRef("return"))
		Label("differs")
		TZCNTL(equal.As32(), equal.As32())
		ADDQ(equal, e.end)
		JMP(LabelRef("extended"))
	}))
	TZCNTQ(equal, equal)
	SHRL(U8(3), equal.As32())
	if e.minMatch < commonMatch {
		Comment("With a branch for the commonest length, the next probe need not wait for this comparison.")
		LEAQ(Mem{Base: e.pos, Disp: commonMatch}, e.end)
		CMPL(equal.As32(), U8(commonMatch-e.minMatch))
		JEQ(LabelRef("extended"))
	}
	LEAQ(at(e.pos, equal, e.minMatch), e.end)
	Label("extended")
}

// extendBackward moves pos back over the literals that equal ref's bytes.
func (e *encoder) extendBackward(ref register) {
	Label("backward")
	from := plus(e.pos, -8)
	ADDQ(e.back, from)
	JMI(LabelRef("return"))
	equal := GP64()
	MOVQ(at(e.src, e.pos, -8), equal)
	XORQ(at(ref, e.pos, -8), equal)
	BSWAPQ(equal)
	TZCNTQ(equal, equal)
	SHRL(U8(3), equal.As32())
	lower(equal, minus(e.pos, e.anchor))
	SUBQ(equal, e.pos)
	CMPQ(equal, U8(8))
	JEQ(LabelRef("backward"))
}

func (e *encoder) finish() {
	Label("stopped")
	XORL(e.back.As32(), e.back.As32())
	MOVQ(e.pos, e.end)
	Label("return")
	SUBQ(param("dst"), e.out)
	NEGQ(e.back)
	for i, r := range []register{e.out, e.anchor, e.pos, e.end, e.back} {
		Store(r, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

// count writes what n has above limit to the byte at out+offset, and moves out
// past that byte, or only up to it if n is below limit. It returns min(n, limit).
func (e *encoder) count(n register, limit, offset int) register {
	MOVB(plus(n, -limit).As8(), Mem{Base: e.out, Disp: offset})
	field := constant(limit)
	CMPQ(n, field)
	CMOVQCS(n, field)
	advance(e.out, offset+1)
	return field
}

func (e *encoder) emitLZ4(literals, extra register) {
	e.note(plus(e.end, -2))
	tokenAt := e.pos // free until the next probe
	MOVQ(e.out, tokenAt)
	var token register
	if literals == nil {
		token = constant(0)
		INCQ(e.out)
	} else {
		token = e.literalsLZ4(literals)
	}
	NEGQ(e.back)
	MOVW(e.back.As16(), Mem{Base: e.out})
	ORQ(e.count(extra, 15, 2), token)
	MOVB(token.As8(), Mem{Base: tokenAt})
}

// literalsLZ4 writes what follows a token up to the distance, and returns the token's high nibble.
func (e *encoder) literalsLZ4(literals register) register {
	token := e.count(literals, 15, 1)
	SHLL(U8(4), token.As32())
	copyVector(Mem{Base: e.out}, at(e.src, e.anchor, 0))
	CMPQ(literals, U8(vector))
	JHI(e.aside("literals", func() {
		ADDQ(e.src, e.anchor)
		copyLoop("copy", e.out, e.anchor, literals, 1)
		JMP(LabelRef("copied"))
	}))
	Label("copied")
	ADDQ(literals, e.out)
	return token
}

func (e *encoder) literalsLZF(literals register) {
	const maxRun = vector
	Label("run")
	copyVector(Mem{Base: e.out, Disp: 1}, at(e.src, e.anchor, 0))
	CMPQ(literals, U8(maxRun))
	JHI(e.aside("full_run", func() {
		MOVB(U8(maxRun-1), Mem{Base: e.out})
		ADDQ(U8(maxRun+1), e.out)
		ADDQ(U8(maxRun), e.anchor)
		SUBQ(U8(maxRun), literals)
		JMP(LabelRef("run"))
	}))
	MOVB(plus(literals, -1).As8(), Mem{Base: e.out})
	CMPQ(literals, U8(1))
	advance(e.out, 1)
	ADDQ(literals, e.out)
}

func (e *encoder) emitLZF(literals, extra register) {
	e.note(plus(e.end, -1))
	if literals != nil {
		e.literalsLZF(literals)
	}
	controlAt := clone(e.out)
	ADDQ(U8(e.minMatch-2), extra)
	control := e.count(extra, 7, 1)
	NOTQ(e.back) // the distance less 1
	MOVB(e.back.As8(), Mem{Base: e.out})
	INCQ(e.out)
	SHLL(U8(5), control.As32())
	SHRL(U8(8), e.back.As32())
	ORQ(e.back, control)
	MOVB(control.As8(), Mem{Base: controlAt})
}
