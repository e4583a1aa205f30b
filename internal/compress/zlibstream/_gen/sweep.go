package main

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat match.go and sweep.go.
const (
	searchBatch = 512
	sweepGain   = 2
)

// sweepRoom is the most positions that a sweep looks at: a batch, the position after
// it, and what makes those whole vectors.
const sweepRoom = searchBatch + 2*vector

// sweeper emits the twin of matcher.sweep. It works out the token for every position,
// with no branch on the data, and then follows them from each to the next.
type sweeper struct {
	src       register // the address of the first position, which is a multiple of vector
	count     register // of the positions, also such a multiple
	constants register
	table     []byte // of the constants

	// These arrays have an entry for each position. Those that come in pairs have one
	// for each chain, and later the first of them has that of the better chain.
	backs   [2]Mem // int16: minus the nearest candidate's distance
	equal   [2]Mem // a bit for each of the candidate's glanceLength bytes that agrees
	lengths Mem    // a byte: of the match
	steps   Mem    // a byte: of the token
	tokens  Mem
}

func sweepKernel() {
	s := new(sweeper)
	// The kernel adds to the table as it goes, so this is filled in at the end.
	table := NewDataAddr(NewStaticSymbol("sweepConstants"), 0)
	TEXT("sweepKernel", 0, "func(src *byte, links *uint16, tokens, tally *uint32, pos, stop int) (added, end, longest int)")
	s.constants = GP64()
	LEAQ(table, s.constants)
	for chain := range s.backs {
		s.backs[chain], s.equal[chain] = AllocLocal(2*sweepRoom), AllocLocal(sweepRoom)
	}
	s.lengths, s.steps, s.tokens = AllocLocal(sweepRoom+vector), AllocLocal(sweepRoom), AllocLocal(4*sweepRoom)

	first := load(Param("pos"))
	ANDQ(I32(-vector), first)
	s.src = load(Param("src"))
	ADDQ(first, s.src)
	s.count = plus(minus(load(Param("stop")), first), vector)
	ANDQ(I32(-vector), s.count)

	s.each("backs", vector/2, func(i register) { s.findBacks(first, i) })
	s.each("compare", 8, s.compare)
	s.each("choose", vector, s.choose)
	s.each("steps", vector, s.findSteps)
	s.each("tokens", vector/4, s.makeTokens)
	s.follow(first)
	byteTable("sweepConstants", s.table)
}

// each runs body for every width positions.
func (s *sweeper) each(label string, width int, body func(i register)) {
	i := constant(0)
	Label(label)
	body(i)
	ADDQ(U8(width), i)
	CMPQ(i, s.count)
	JLT(LabelRef(label))
}

// repeated returns a vector in memory that repeats some bytes.
func (s *sweeper) repeated(pattern ...byte) Mem {
	place := Mem{Base: s.constants, Disp: len(s.table)}
	s.table = append(s.table, bytes.Repeat(pattern, vector/len(pattern))...)
	return place
}

// lanes returns a vector in memory that has n in each 32 bits.
func (s *sweeper) lanes(n int) Mem {
	return s.repeated(binary.LittleEndian.AppendUint32(nil, uint32(n))...)
}

func loadVector(from Mem) reg.VecVirtual {
	v := YMM()
	VMOVDQU(from, v)
	return v
}

// findBacks does half a vector of positions. The ring ends at a multiple of that.
func (s *sweeper) findBacks(first, i register) {
	place, links := GP64(), load(Param("links"))
	LEAQ(at(first, i, 0), place)
	ANDL(U32(ringMask), place.As32())
	for chain, backs := range s.backs {
		v := loadVector(Mem{Base: links, Index: place, Scale: 2, Disp: chain * ringSize})
		VPAND(s.repeated(binary.LittleEndian.AppendUint16(nil, ringMask)...), v, v)
		VPXOR(s.repeated(0xff), v, v)
		VMOVDQU(v, backs.Idx(i, 2))
	}
}

// compare does eight positions, as two vectors of four words.
func (s *sweeper) compare(i register) {
	const words = vector / glanceLength
	here, text := GP64(), YMM()
	LEAQ(at(s.src, i, 0), here)
	VBROADCASTI128(Mem{Base: here}, text)
	for _, start := range []int{0, words} {
		var spread []byte
		for n := range vector {
			spread = append(spread, byte(start+n/glanceLength+n%glanceLength))
		}
		own := YMM()
		VPSHUFB(s.repeated(spread...), text, own)
		for chain, backs := range s.backs {
			candidates := YMM()
			for word := range words {
				back, candidate := GP64(), YMM()
				MOVWQSX(backs.Idx(i, 2).Offset(2*(start+word)), back)
				if word == 0 {
					VPBROADCASTQ(at(here, back, start), candidates)
					continue
				}
				VPBROADCASTQ(at(here, back, start+word), candidate)
				VPBLENDD(U8(3<<(2*word)), candidate, candidates, candidates)
			}
			equal := GP32()
			VPCMPEQB(own, candidates, candidates)
			VPMOVMSKB(candidates, equal)
			MOVL(equal, s.equal[chain].Idx(i, 1).Offset(start))
		}
	}
}

// trailingOnes returns the number of those in each byte of a vector in memory.
func (s *sweeper) trailingOnes(from Mem) reg.VecVirtual {
	const nibbleBits, nibbles = 4, 16
	var ofLow, ofHigh []byte
	for nibble := range uint8(nibbles) {
		ones := byte(bits.TrailingZeros8(^nibble))
		ofLow, ofHigh = append(ofLow, ones), append(ofHigh, nibbleBits+ones)
	}
	ofLow[nibbles-1] = 2 * nibbleBits // so that the high nibble decides
	low, high := loadVector(from), YMM()
	VPSRLW(U8(nibbleBits), low, high)
	mask := s.repeated(nibbles - 1)
	VPAND(mask, low, low)
	VPAND(mask, high, high)
	VPSHUFB(low, loadVector(s.repeated(ofLow...)), low)
	VPSHUFB(high, loadVector(s.repeated(ofHigh...)), high)
	VPMINUB(low, high, low)
	return low
}

// choose is matcher.quickMatch.
func (s *sweeper) choose(i register) {
	short, long := s.trailingOnes(s.equal[0].Idx(i, 1)), s.trailingOnes(s.equal[1].Idx(i, 1))
	longWins := YMM()
	VPCMPGTB(short, long, longWins)
	VPMAXUB(short, long, long)
	VMOVDQU(long, s.lengths.Idx(i, 1))
	for _, offset := range []int{0, vector} {
		if offset > 0 {
			VEXTRACTI128(U8(1), longWins, longWins.AsX())
		}
		wide, better := YMM(), s.backs[0].Idx(i, 2).Offset(offset)
		VPMOVSXBW(longWins.AsX(), wide)
		VPBLENDVB(wide, s.backs[1].Idx(i, 2).Offset(offset), loadVector(better), wide)
		VMOVDQU(wide, better)
	}
}

// findSteps gives a position a step of 1 if its token is a literal.
func (s *sweeper) findSteps(i register) {
	length, toBeat, literal := loadVector(s.lengths.Idx(i, 1)), YMM(), YMM()
	VPADDB(s.repeated(sweepGain-1), length, toBeat)
	VPCMPGTB(toBeat, loadVector(s.lengths.Idx(i, 1).Offset(1)), literal)
	tooShort := YMM()
	VPCMPGTB(length, loadVector(s.repeated(minMatch)), tooShort)
	VPOR(tooShort, literal, literal)
	VPBLENDVB(literal, s.repeated(1), length, length)
	VMOVDQU(length, s.steps.Idx(i, 1))
}

// makeTokens is matchToken and literalToken. A float's exponent gives the logarithm.
func (s *sweeper) makeTokens(i register) {
	const mantissaBits, exponentBias = 23, 127
	offset, extra, symbol := YMM(), YMM(), YMM()
	VPMOVSXWD(s.backs[0].Idx(i, 2), offset)
	VPXOR(s.lanes(-1), offset, offset)
	VPOR(s.lanes(2), offset, extra)
	VCVTDQ2PS(extra, extra)
	VPSRLD(U8(mantissaBits), extra, extra)
	VPSUBD(s.lanes(exponentBias+1), extra, extra)
	VPSRLVD(extra, offset, symbol)
	VPADDD(extra, symbol, symbol)
	VPADDD(extra, symbol, symbol)
	VPSLLD(U8(symbolShift), symbol, symbol)

	token, step := YMM(), YMM()
	VPSUBD(extra, loadVector(s.lanes(32)), extra)
	VPSLLVD(extra, offset, token)
	VPMOVZXBD(s.steps.Idx(i, 1), step)
	VPADDD(s.lanes(lengthItems), symbol, symbol)
	VPADDD(step, token, token)
	VPADDD(symbol, token, token)

	literal := YMM()
	VPMOVZXBD(at(s.src, i, 0), literal)
	VPOR(s.lanes(noDistance<<symbolShift), literal, literal)
	VPCMPEQD(s.lanes(1), step, step)
	VBLENDVPS(step, literal, token, token)
	VMOVDQU(token, s.tokens.Idx(i, 4))
}

// follow adds the tokens that start from pos up to stop, and returns from the kernel.
// Its positions count from first.
func (s *sweeper) follow(first register) {
	pos, stop := minus(load(Param("pos")), first), minus(load(Param("stop")), first)
	out, tally := load(Param("tokens")), load(Param("tally"))
	m, token := match{GP64(), GP64(), GP64()}, GP64()
	Label("token")
	MOVBLZX(s.steps.Idx(pos, 1), m.length.As32())
	MOVL(s.tokens.Idx(pos, 4), token.As32())
	CMPL(m.length.As32(), U8(glanceLength))
	JEQ(LabelRef("long"))
	Label("add")
	ADDQ(m.length, pos)
	MOVL(token.As32(), Mem{Base: out})
	ADDQ(U8(4), out)
	INCL(Mem{Base: tally, Index: masked(token, items-1), Scale: 4})
	MOVWLZX(token.As16(), token.As32())
	SHRL(U8(symbolShift), token.As32())
	INCL(Mem{Base: tally, Index: token, Scale: 4, Disp: 4 * items})
	CMPQ(pos, stop)
	JLT(LabelRef("token"))
	XORL(m.distance.As32(), m.distance.As32())

	Label("return")
	Comment("The tally has counted literals as a distance too.")
	MOVL(U32(0), Mem{Base: tally, Disp: 4 * (items + noDistance)})
	SUBQ(inFrame(Param("tokens")), out)
	SHRQ(U8(2), out)
	ADDQ(first, pos)
	Store(out, Return("added"))
	Store(pos, Return("end"))
	Store(m.distance, Return("longest"))
	VZEROUPPER()
	RET()

	Label("long")
	MOVWQSX(s.backs[0].Idx(pos, 2), m.distance)
	NEGQ(m.distance)
	(&tokenizer{src: s.src, pos: pos}).measure("long_", m)
	CMPQ(m.length, U32(maxMatch))
	JEQ(LabelRef("return"))
	LEAL(at(token, m.length, -glanceLength), token.As32())
	JMP(LabelRef("add"))
}
