package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

// These repeat search.go and token.go.
const (
	byteScore    = 4
	runPeriod    = 4
	runDepth     = 6
	glanceLength = 8

	items       = 512
	lengthItems = 256 - minMatch
	symbolShift = 11
	extraShift  = 16
	noDistance  = 31
)

// effort returns a field of the argument of that type.
func effort(field string) gotypes.Component { return Param("e").Field(field) }

// A match is the registers for the type of that name.
type match struct{ length, distance, score register }

func (m match) set(to match) {
	MOVQ(to.length, m.length)
	MOVQ(to.distance, m.distance)
	MOVQ(to.score, m.score)
}

// tokenizer emits the twin of matcher.searchDeeply. Its methods are the twins of
// those with the same names. Each use of one gets a prefix for its labels.
type tokenizer struct {
	src, links, pos register
	out             register // the address of the next token
	best            match
}

func tokenizeKernel() {
	TEXT("tokenizeKernel", NOSPLIT, "func(src *byte, links *uint16, tokens, tally *uint32, pos, stop int, "+
		"e struct{ longBytes, noScore, depth, crowdedDepth, shortDepth, survey, leap, lazy, lazyDepth, lazyGain, tableBits, margin, sweptToken, sweepLoss int }) "+
		"(added, end, longest int)")
	t := &tokenizer{src: load(Param("src")), links: load(Param("links")), pos: load(Param("pos")), out: load(Param("tokens"))}
	next := func() {
		CMPQ(t.pos, inFrame(Param("stop")))
		JLT(LabelRef("token"))
		JMP(LabelRef("stopped"))
	}

	Label("token")
	t.best = t.glance("first_", "second_look")
	CMPQ(t.best.score, inFrame(effort("noScore")))
	JLE(LabelRef("second_look"))
	Label("found")
	t.deepen("first_", t.depthAt())
	CMPQ(t.best.length, inFrame(effort("lazy")))
	JLT(LabelRef("lazy"))
	Label("chosen")
	CMPQ(t.best.length, U32(maxMatch))
	JEQ(LabelRef("return"))
	t.addMatch()
	ADDQ(t.best.length, t.pos)
	next()

	Label("second_look")
	t.secondLook("second_match")
	t.addLiteral(0)
	INCQ(t.pos)
	next()

	Label("second_match")
	XORL(t.best.length.As32(), t.best.length.As32())
	t.measure("second_", t.best)
	JMP(LabelRef("found"))

	t.lazy()

	Label("stopped")
	XORL(t.best.distance.As32(), t.best.distance.As32())
	Label("return")
	SUBQ(inFrame(Param("tokens")), t.out)
	SHRQ(U8(2), t.out)
	Store(t.out, Return("added"))
	Store(t.pos, Return("end"))
	Store(t.best.distance, Return("longest"))
	VZEROUPPER()
	RET()
}

// lazy lets the best match give way to better ones that start later.
func (t *tokenizer) lazy() {
	Label("lazy")
	earlier := spill(t.best.distance)
	INCQ(t.pos)
	CMPQ(t.pos, inFrame(Param("stop")))
	JGE(LabelRef("keep"))
	ADDQ(inFrame(effort("lazyGain")), t.best.score)
	XORL(t.best.distance.As32(), t.best.distance.As32())
	later := t.glance("later_", "glanced")
	CMPQ(later.score, t.best.score)
	JLE(LabelRef("glanced"))
	t.best.set(later)
	Label("glanced")
	t.deepen("later_", load(effort("lazyDepth")))
	TESTQ(t.best.distance, t.best.distance)
	JEQ(LabelRef("keep"))
	t.addLiteral(-1)
	CMPQ(t.best.length, inFrame(effort("lazy")))
	JLT(LabelRef("lazy"))
	JMP(LabelRef("chosen"))

	Label("keep")
	DECQ(t.pos)
	MOVQ(earlier, t.best.distance)
	JMP(LabelRef("chosen"))
}

// rate sets the score of m.
func (m match) rate() {
	LZCNTL(m.distance.As32(), m.score.As32())
	LEAQ(Mem{Base: m.score, Index: m.length, Scale: byteScore}, m.score)
}

// nearest returns the match with the nearest candidate on a chain, of up to glanceLength bytes.
func (t *tokenizer) nearest(chain int, here register) match {
	m := match{GP64(), GP64(), GP64()}
	MOVWLZX(Mem{Base: t.links, Index: masked(t.pos, ringMask), Scale: 2, Disp: chain * ringSize}, m.distance.As32())
	ANDL(U32(ringMask), m.distance.As32())
	there := minus(here, m.distance)
	INCL(m.distance.As32())
	MOVQ(Mem{Base: here}, m.length)
	XORQ(Mem{Base: there, Disp: -1}, m.length)
	TZCNTQ(m.length, m.length)
	SHRL(U8(3), m.length.As32())
	m.rate()
	LEAQ(Mem{Base: m.score, Index: masked(m.length, glanceLength), Scale: 2}, m.score)
	return m
}

// glance jumps to the label none where its twin returns the zero match.
func (t *tokenizer) glance(prefix, none string) match {
	here := t.here()
	m, long := t.nearest(0, here), t.nearest(1, here)
	CMPL(m.length.As32(), U8(minMatch))
	CMOVQLT(m.length, m.score)
	CMPL(long.score.As32(), m.score.As32())
	CMOVQGT(long.length, m.length)
	CMOVQGT(long.distance, m.distance)
	CMOVQGT(long.score, m.score)
	CMPL(m.length.As32(), U8(minMatch))
	JLT(LabelRef(none))
	CMPL(m.length.As32(), U8(glanceLength))
	JNE(LabelRef(prefix + "measured"))
	t.measure(prefix+"glance_", m)
	Label(prefix + "measured")
	return m
}

// secondLook sets the best match's distance, and jumps to the label found if four bytes match.
func (t *tokenizer) secondLook(found string) {
	first := masked(linkAt(t.links, t.pos), ringMask)
	INCQ(first)
	LEAQ(at(first, linkAt(t.links, minus(t.pos, first)), 1), t.best.distance)
	lower(t.best.distance, t.farthest())
	here, word := t.here(), GP64()
	MOVL(Mem{Base: here}, word.As32())
	CMPL(Mem{Base: minus(here, t.best.distance)}, word.As32())
	JEQ(LabelRef(found))
}

// farthest returns the greatest distance that a match at pos may have.
func (t *tokenizer) farthest() register {
	distance := constant(maxDistance)
	lower(distance, t.pos)
	return distance
}

func (t *tokenizer) here() register {
	address := GP64()
	LEAQ(at(t.src, t.pos, 0), address)
	return address
}

// measure extends m from its present length, and rates it.
func (t *tokenizer) measure(prefix string, m match) {
	here := t.here()
	there := minus(here, m.distance)
	equal, v := m.score, YMM()
	Label(prefix + "compare")
	VMOVDQU(at(here, m.length, 0), v)
	VPCMPEQB(at(there, m.length, 0), v, v)
	VPMOVMSKB(v, equal.As32())
	INCL(equal.As32()) // clears the bits of the equal bytes at the start
	JNE(LabelRef(prefix + "differs"))
	ADDQ(U8(vector), m.length)
	CMPQ(m.length, U32(maxMatch))
	JLT(LabelRef(prefix + "compare"))
	Label(prefix + "differs")
	TZCNTL(equal.As32(), equal.As32())
	ADDQ(equal, m.length)
	lower(m.length, constant(maxMatch))
	m.rate()
}

func (t *tokenizer) depthAt() register {
	depth, place, short := load(effort("depth")), masked(t.pos, ringMask), GP64()
	MOVWLZX(Mem{Base: t.links, Index: place, Scale: 2}, short.As32())
	CMPW(Mem{Base: t.links, Index: place, Scale: 2, Disp: ringSize}, short.As16())
	CMOVQEQ(inFrame(effort("crowdedDepth")), depth)
	return depth
}

func (t *tokenizer) deepen(prefix string, depth register) {
	done := LabelRef(prefix + "deepened")
	Comment("Without a sign, a distance of 0 less 1 is above any length.")
	CMPQ(plus(t.best.distance, -1), plus(t.best.length, -1))
	CMOVQCS(plus(depth, runDepth), depth)
	Label(prefix + "choose")
	TESTQ(depth, depth)
	JEQ(done)
	CMPQ(t.best.length, U32(maxMatch))
	JEQ(done)
	links, start, candidate := t.chooseChain(prefix, depth)

	Comment("candidate is a position on the chain, and start the one in the match that it stands for.")
	floor := spill(minus(start, t.farthest()))
	lastBytes, last := GP64(), GP64()
	LEAQ(at(t.here(), t.best.length, -3), lastBytes)
	MOVL(Mem{Base: lastBytes}, last.As32())
	SUBQ(start, lastBytes)
	savedStart := spill(start)

	Label(prefix + "step")
	link := linkAt(links, candidate)
	DECQ(candidate)
	SUBQ(link, candidate)
	CMPQ(candidate, floor)
	JLT(done)
	CMPL(at(lastBytes, candidate, 0), last.As32())
	JEQ(LabelRef(prefix + "promising"))
	Label(prefix + "no_better")
	DECQ(depth)
	JNE(LabelRef(prefix + "step"))
	JMP(done)

	Label(prefix + "promising")
	savedLinks, savedLast := spill(links), spill(last)
	m := match{constant(0), GP64(), GP64()}
	MOVQ(savedStart, m.distance)
	SUBQ(candidate, m.distance)
	t.measure(prefix+"deep_", m)
	MOVQ(savedLinks, links)
	MOVQ(savedLast, last)
	CMPQ(m.score, t.best.score)
	JLE(LabelRef(prefix + "no_better"))
	CMPQ(m.length, U8(minMatch))
	JLT(LabelRef(prefix + "no_better"))
	t.best.set(m)
	DECQ(depth)
	JMP(LabelRef(prefix + "choose"))
	Label(string(done))
}

// chooseChain returns a position on the chain, where its twin returns a distance.
// For the short chain it also lowers depth.
func (t *tokenizer) chooseChain(prefix string, depth register) (links, start, candidate register) {
	links, start = GP64(), GP64()
	shortDepth := clone(depth)
	lower(shortDepth, inFrame(effort("shortDepth")))
	LEAQ(Mem{Base: t.links, Disp: ringSize}, links)
	LEAQ(at(t.pos, t.best.length, 1), start)
	shortStart := plus(start, -minMatch)
	SUBQ(inFrame(effort("longBytes")), start)
	CMPQ(start, t.pos)
	CMOVQLT(t.links, links)
	CMOVQLT(shortStart, start)
	CMOVQLT(shortDepth, depth)

	last := load(effort("survey"))
	LEAQ(at(last, t.pos, 1), last)
	lower(last, start)
	SUBQ(t.best.distance, last)
	insideEnd := spill(last)

	leapEnd := load(effort("leap"))
	ADDQ(t.pos, leapEnd)
	Label(prefix + "leap")
	CMPQ(start, leapEnd)
	JGE(LabelRef(prefix + "leapt"))
	CMPL(linkAt(links, start).As32(), U8(runPeriod))
	JCC(LabelRef(prefix + "leapt"))
	INCQ(start)
	JMP(LabelRef(prefix + "leap"))
	Label(prefix + "leapt")

	Comment("inside goes through the strings of best's source, and at least the first.")
	candidate = clone(start)
	longest, inside := linkAt(links, start), minus(t.pos, t.best.distance)
	Label(prefix + "survey")
	next := linkAt(links, inside)
	CMPL(next.As32(), longest.As32())
	CMOVQHI(next, longest)
	CMOVQHI(inside, candidate)
	LEAQ(at(inside, t.best.distance, 0), next)
	CMOVQHI(next, start)
	INCQ(inside)
	CMPQ(inside, insideEnd)
	JLT(LabelRef(prefix + "survey"))
	return links, start, candidate
}

func linkAt(links, pos register) register {
	link := masked(pos, ringMask)
	MOVWLZX(Mem{Base: links, Index: link, Scale: 2}, link.As32())
	return link
}

// addLiteral adds the byte at an offset from pos.
func (t *tokenizer) addLiteral(offset int) {
	token := GP64()
	MOVBLZX(at(t.src, t.pos, offset), token.As32())
	INCL(Mem{Base: load(Param("tally")), Index: token, Scale: 4})
	ORL(U32(noDistance<<symbolShift), token.As32())
	t.add(token)
}

func (t *tokenizer) addMatch() {
	offset, extra, symbol := plus(t.best.distance, -1), GP64(), GP64()
	zeros := clone(offset)
	ORL(U8(2), zeros.As32())
	LZCNTL(zeros.As32(), zeros.As32())
	MOVL(U32(30), extra.As32())
	SUBL(zeros.As32(), extra.As32())
	SHRXL(extra.As32(), offset.As32(), symbol.As32())
	LEAQ(Mem{Base: symbol, Index: extra, Scale: 2}, symbol)

	tally := load(Param("tally"))
	INCL(Mem{Base: tally, Index: t.best.length, Scale: 4, Disp: 4 * lengthItems})
	INCL(Mem{Base: tally, Index: symbol, Scale: 4, Disp: 4 * items})

	token := GP64()
	ADDL(U8(2), zeros.As32()) // now 32-extra
	SHLXQ(zeros, offset, token)
	SHLL(U8(symbolShift), symbol.As32())
	ORL(symbol.As32(), token.As32())
	LEAQ(at(token, t.best.length, lengthItems), token)
	t.add(token)
}

func (t *tokenizer) add(token register) {
	MOVL(token.As32(), Mem{Base: t.out})
	ADDQ(U8(4), t.out)
}
