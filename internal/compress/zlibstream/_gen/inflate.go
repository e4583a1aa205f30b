package main

import (
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// These repeat table.go and whole_matches.go, which explain an entry.
const (
	literalBits  = 12
	distanceBits = 10
	countShift   = 8
	valueShift   = 16
	lengthShift  = 24
	hasLeadBit   = 13
	isWhole      = 1 << hasLeadBit
	isLiteral    = 1 << 14
	isValue      = 1 << 15
)

const (
	// maxPeriod is the longest distance whose match one shuffle can spread out.
	maxPeriod = 16
	// patternSize is the size of a row of the pattern table.
	patternSize = 2 * vector
)

// patternTable has a row for each period: the shuffle that repeats a vector's
// first bytes, and then the length of the whole periods in the result.
func patternTable() Mem {
	data := make([]byte, maxPeriod*patternSize)
	for period := 1; period <= maxPeriod; period++ {
		row := data[(period-1)*patternSize:]
		for i := range vector {
			row[i] = byte(i % period)
		}
		binary.LittleEndian.PutUint64(row[vector:], uint64(vector-vector%period))
	}
	return byteTable("patterns", data)
}

// distanceBaseTable has the least distance of each symbol (RFC 1951, section 3.2.5).
func distanceBaseTable() Mem {
	const symbols = 30
	var data []byte
	least := uint32(1)
	for symbol := range symbols {
		data = binary.LittleEndian.AppendUint32(data, least)
		least += 1 << max(symbol/2-1, 0)
	}
	return byteTable("distanceBases", data)
}

// inflater emits the twin of decoder.commonSymbols. Its positions are addresses.
type inflater struct {
	word, count, in     register // a bitReader
	out                 register
	literals, distances register
	entry               register // for the next bits in word
}

func inflateKernel() {
	patterns, distanceBases := patternTable(), distanceBaseTable()
	TEXT("inflateKernel", NOSPLIT, "func(dst, src *byte, literals, distances *uint32, word uint64, count, next, pos, nextStop, posStop int) "+
		"(newWord uint64, newCount, newNext, newPos int)")
	address := func(base, offset string) register {
		r := load(Param(base))
		ADDQ(inFrame(Param(offset)), r)
		return r
	}
	inStop, outStop := spill(address("src", "nextStop")), spill(address("dst", "posStop"))
	f := &inflater{
		word: load(Param("word")), count: load(Param("count")), in: address("src", "next"), out: address("dst", "pos"),
		literals: load(Param("literals")), distances: load(Param("distances")), entry: GP64(),
	}
	bases := GP64()
	LEAQ(distanceBases, bases)
	f.refill()
	f.lookUp()

	// A refill fills all 64 bits of word. A round uses at most 48 before the next
	// refill, so the next entry can be looked up without waiting for that.
	endRound := func() {
		f.refill()
		CMPQ(f.in, inStop)
		JCC(LabelRef("return"))
		CMPQ(f.out, outStop)
		JCC(LabelRef("return"))
	}
	dispatch := func() {
		TESTL(U32(isLiteral), f.entry.As32())
		JEQ(LabelRef("match"))
		JMP(LabelRef("literals"))
	}
	nextRound := func() {
		endRound()
		dispatch()
	}
	TESTL(U32(isLiteral), f.entry.As32())
	JEQ(LabelRef("match"))

	Label("literals")
	for range 3 {
		f.literal()
		TESTL(U32(isLiteral), f.entry.As32())
		JEQ(LabelRef("match_after_literals"))
	}
	f.literal()
	nextRound()

	Label("match_after_literals")
	f.refill()
	Label("match")
	length, distance, from := GP64(), GP64(), GP64()
	TESTL(U32(isValue), f.entry.As32())
	JEQ(LabelRef("whole"))
	f.readMatch(length, distance, from)
	copyMatch(patterns, f.out, from, distance, length, nextRound)

	Label("whole")
	f.readWhole(bases, length, distance, from)
	CMPQ(length, distance)
	JHI(LabelRef("long"))
	copyShort(f.out, from, length)
	endRound()
	TESTL(U32(isLiteral|isValue), f.entry.As32())
	JEQ(LabelRef("whole"))
	dispatch()

	Label("return")
	SUBQ(inFrame(Param("src")), f.in)
	SUBQ(inFrame(Param("dst")), f.out)
	for i, r := range []register{f.word, f.count, f.in, f.out} {
		Store(r, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

// refill is bitReader.add.
func (f *inflater) refill() {
	fresh, taken := GP64(), clone(f.count)
	SHLXQ(f.count, Mem{Base: f.in}, fresh)
	ORQ(fresh, f.word)
	NOTL(taken.As32())
	SHRL(U8(3), taken.As32())
	ANDL(U8(7), taken.As32())
	ADDQ(taken, f.in)
	ORL(U8(56), f.count.As32())
}

func (f *inflater) lookUp() {
	MOVL(Mem{Base: f.literals, Index: masked(f.word, 1<<literalBits-1), Scale: 4}, f.entry.As32())
}

// literal writes the one or two bytes of the entry, and looks up the next.
func (f *inflater) literal() {
	SHRXQ(f.entry, f.word, f.word)
	SUBL(f.entry.As32(), f.count.As32())
	bytes, n := GP64(), GP64()
	RORXL(U8(valueShift), f.entry.As32(), bytes.As32())
	RORXL(U8(countShift), f.entry.As32(), n.As32())
	f.lookUp()
	MOVW(bytes.As16(), Mem{Base: f.out})
	ANDL(U8(3), n.As32())
	ADDQ(n, f.out)
}

// extraBits is bitReader.extra.
func extraBits(word, entry, extra register) {
	codeLength := GP64()
	BZHIQ(entry, word, extra)
	RORXL(U8(countShift), entry.As32(), codeLength.As32())
	SHRXL(codeLength.As32(), extra.As32(), extra.As32())
}

// readMatch reads a length and a distance, writes any literal that leads them, and looks
// up the next entry. If they are no valid match, it returns from the kernel with their bits unread.
func (f *inflater) readMatch(length, distance, from register) {
	after, far := GP64(), GP64()
	SHRXQ(f.entry, f.word, after)
	MOVL(Mem{Base: f.distances, Index: masked(after, 1<<distanceBits-1), Scale: 4}, far.As32())
	TESTL(U32(isValue), far.As32())
	JEQ(LabelRef("return"))
	extraBits(f.word, f.entry, length)
	LEAQ(at(length, shifted(f.entry, lengthShift), minMatch), length)
	extraBits(after, far, distance)
	ADDQ(shifted(far, valueShift), distance)

	lead, start := GP64(), clone(f.out)
	RORXL(U8(valueShift), f.entry.As32(), lead.As32())
	MOVB(lead.As8(), Mem{Base: f.out})
	BTL(U8(hasLeadBit), f.entry.As32())
	ADCQ(U8(0), start)
	MOVQ(start, from)
	SUBQ(distance, from)
	CMPQ(from, inFrame(Param("dst")))
	JLT(LabelRef("return"))
	MOVQ(start, f.out)
	SHRXQ(far, after, f.word)
	SUBL(f.entry.As32(), f.count.As32())
	SUBL(far.As32(), f.count.As32())
	f.lookUp()
}

// readWhole is readMatch for an entry that is neither a literal nor a length.
func (f *inflater) readWhole(bases, length, distance, from register) {
	TESTL(U32(isWhole), f.entry.As32())
	JEQ(LabelRef("return"))
	extraBits(f.word, f.entry, distance)
	symbol := GP64()
	RORXL(U8(valueShift), f.entry.As32(), symbol.As32())
	MOVBLZX(symbol.As8(), from.As32())
	ADDL(Mem{Base: bases, Index: from, Scale: 4}, distance.As32())
	MOVQ(f.out, from)
	SUBQ(distance, from)
	CMPQ(from, inFrame(Param("dst")))
	JLT(LabelRef("return"))
	SHRXQ(f.entry, f.word, f.word)
	SUBL(f.entry.As32(), f.count.As32())
	MOVL(f.entry.As32(), length.As32())
	SHRL(U8(lengthShift), length.As32())
	f.lookUp()
}

// copyShort carries out a match that fits in a vector and does not overlap its source.
func copyShort(out, from, length register) {
	v := YMM()
	VMOVDQU(Mem{Base: from}, v)
	VMOVDQU(v, Mem{Base: out})
	ADDQ(length, out)
}

// copyMatch carries out a match, moves out past it, and goes on with done. It
// may write up to two vectors past the match.
func copyMatch(patterns Mem, out, from, distance, length register, done func()) {
	first, second := YMM(), YMM()
	most := constant(vector)
	lower(most, distance)
	CMPQ(length, most)
	JHI(LabelRef("long"))
	copyShort(out, from, length)
	done()

	Label("long")
	to := clone(out)
	ADDQ(length, out)
	loops := 0
	repeat := func(body func()) {
		loops++
		label := fmt.Sprint("copy_", loops)
		Label(label)
		body()
		CMPQ(to, out)
		JCS(LabelRef(label))
		done()
	}
	CMPQ(distance, U8(maxPeriod))
	JLS(LabelRef("short_period"))
	CMPQ(distance, U8(2*vector))
	JLS(LabelRef("long_period"))
	repeat(func() {
		VMOVDQU(Mem{Base: from}, first)
		VMOVDQU(Mem{Base: from, Disp: vector}, second)
		VMOVDQU(first, Mem{Base: to})
		VMOVDQU(second, Mem{Base: to, Disp: vector})
		ADDQ(U8(2*vector), from)
		ADDQ(U8(2*vector), to)
	})

	Label("long_period")
	Comment("Two vectors hold a period. Each store overwrites what the last left after it.")
	VMOVDQU(Mem{Base: from}, first)
	VMOVDQU(Mem{Base: from, Disp: vector}, second)
	repeat(func() {
		VMOVDQU(first, Mem{Base: to})
		VMOVDQU(second, Mem{Base: to, Disp: vector})
		ADDQ(distance, to)
	})

	Label("short_period")
	table, step := GP64(), GP64()
	LEAQ(patterns, table)
	IMUL3Q(U8(patternSize), distance, distance)
	VBROADCASTI128(Mem{Base: from}, first)
	VPSHUFB(at(table, distance, -patternSize), first, first)
	MOVQ(at(table, distance, vector-patternSize), step)
	repeat(func() {
		VMOVDQU(first, Mem{Base: to})
		VMOVDQU(first, at(to, step, 0))
		LEAQ(Mem{Base: to, Index: step, Scale: 2}, to)
	})
}
