package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of sequenceDecoder, fseTable and cell.
const (
	decoderFrame  = 0
	decoderUnread = 32
	decoderStates = 40
	decoderRecent = 52
	decoderNext   = 64
	decoderCells  = 80 + 8
	tableSize     = 8 + 512*8

	cellTotal = 0
	cellWidth = 1
	cellNext  = 2
	cellExtra = 4 // and the base, in the three bytes after it
)

const (
	literalsField = iota
	offsetField
	matchField
)

type sequence struct{ literals, length, distance reg.GPVirtual }

func (s sequence) members() []reg.GPVirtual {
	return []reg.GPVirtual{s.literals, s.length, s.distance}
}

func (s sequence) store(to Mem) {
	for i, member := range s.members() {
		MOVL(member.As32(), to.Offset(4*i))
	}
}

// constantsBlock is the data that two of the kernels share.
var constantsBlock Mem

// A reader is a sequenceDecoder in registers.
type reader struct {
	decoder, constants reg.Register
	// unread counts bits from address 0, which saves a register for the frame.
	unread    reg.GPVirtual
	leastBits Mem // the least unread at which a window lies in the frame
	states    [3]reg.GPVirtual
	recent    reg.VecVirtual
}

func runEasySequences() {
	TEXT("runEasySequencesAsm", NOSPLIT, "func(d, out *struct{}, count, lastPos, lastLiteral int) (left int, hasNext bool)")
	r := startReader()
	r.load()
	w := startWriter(r.constants)
	left := spill(Load(Param("count"), GP64()))

	Label("loop")
	s := r.resolve(r.read("stop"))
	rareCases := w.execute(s, "notRoomy")
	DECQ(left)
	JNZ(LabelRef("loop"))
	r.endRun(s, left, func() {
		r.save()
		r.saveRecent()
		w.save()
	})
	rareCases()
}

// sequenceSize is the size of a sequence in memory.
const sequenceSize = 12

func readEasySequences() {
	TEXT("readEasySequencesAsm", NOSPLIT, "func(d, list *struct{}, count int) (left int)")
	r := reader{decoder: Load(Param("d"), GP64())}
	r.load()
	list := Load(Param("list"), GP64())
	left := Load(Param("count"), GP64())

	Label("loop")
	r.read("stop").store(at(list, 0))
	ADDQ(Imm(sequenceSize), list)
	DECQ(left)
	JNZ(LabelRef("loop"))

	Label("stop")
	Store(left, Return("left"))
	r.save()
	RET()
}

func executeEasySequences() {
	TEXT("executeEasySequencesAsm", NOSPLIT, "func(d, out, list *struct{}, count, lastPos, lastLiteral int) (left int, hasNext bool)")
	r := startReader()
	w := startWriter(r.constants)
	list := Load(Param("list"), GP64())
	left := Load(Param("count"), GP64())

	Label("loop")
	s := sequence{GP64(), GP64(), GP64()}
	for i, member := range s.members() {
		MOVL(at(list, 4*i), member.As32())
	}
	s = r.resolve(s)
	rareCases := w.execute(s, "notRoomy")
	ADDQ(Imm(sequenceSize), list)
	DECQ(left)
	JNZ(LabelRef("loop"))
	r.endRun(s, left, func() {
		r.saveRecent()
		w.save()
	})
	rareCases()
}

// endRun writes the two ends of a kernel that carries sequences out: stop, and
// notRoomy, which leaves s to the caller.
func (r reader) endRun(s sequence, left Op, save func()) {
	Label("stop")
	hasNext := GP64()
	XORL(hasNext.As32(), hasNext.As32())
	Label("return")
	Store(hasNext.As8(), Return("hasNext"))
	count := GP64()
	MOVQ(left, count)
	Store(count, Return("left"))
	save()
	VZEROUPPER()
	RET()

	Label("notRoomy")
	s.store(at(r.decoder, decoderNext))
	MOVL(U32(1), hasNext.As32())
	JMP(LabelRef("return"))
}

// startReader begins a kernel with what resolve needs.
func startReader() reader {
	Comment("This comes first, since some build modes use R15 to find a global.")
	constants := GP64()
	LEAQ(constantsBlock, constants)
	r := reader{decoder: Load(Param("d"), GP64()), constants: constants, recent: XMM()}
	VMOVDQU(at(r.decoder, decoderRecent), r.recent)
	return r
}

func (r reader) saveRecent() {
	for i := range r.states {
		VPEXTRD(Imm(uint64(i)), r.recent, at(r.decoder, decoderRecent+4*i))
	}
}

// load gets what read needs, and save puts that back.
func (r *reader) load() {
	r.unread = GP64()
	MOVQ(at(r.decoder, decoderFrame), r.unread)
	SHLQ(Imm(3), r.unread)
	least := GP64()
	LEAQ(at(r.unread, windowBits), least)
	r.leastBits = spill(least)
	ADDQ(at(r.decoder, decoderUnread), r.unread)
	for i := range r.states {
		r.states[i] = GP64()
		MOVL(at(r.decoder, decoderStates+4*i), r.states[i].As32())
	}
}

func (r reader) save() {
	SUBQ(r.leastBits, r.unread)
	ADDQ(Imm(windowBits), r.unread)
	MOVQ(r.unread, at(r.decoder, decoderUnread))
	for i, state := range r.states {
		MOVL(state.As32(), at(r.decoder, decoderStates+4*i))
	}
}

func (r reader) cell(field, member int) Mem {
	return Mem{Base: r.decoder, Index: r.states[field], Scale: 8, Disp: decoderCells + field*tableSize + member}
}

// lowBits takes as many bits off the bottom of word as the low byte of n says.
func lowBits(word, n, low reg.Register) {
	BZHIQ(n, word, low)
	SHRXQ(n, word, word)
}

// read reads a sequence and the next states, or jumps to tooLong if no window holds them.
func (r reader) read(tooLong string) sequence {
	CMPQ(r.unread, r.leastBits)
	JB(LabelRef(tooLong))
	total, word, shift := GP64(), GP64(), GP64()
	MOVBLZX(r.cell(literalsField, cellTotal), total.As32())
	ADDB(r.cell(matchField, cellTotal), total.As8())
	ADDB(r.cell(offsetField, cellTotal), total.As8())
	CMPL(total.As32(), Imm(windowBits))
	JA(LabelRef(tooLong))

	Comment("Move the sequence's bits to the bottom of word. Only the low six bits of shift count.")
	MOVQ(r.unread, word)
	SHRQ(Imm(3), word)
	MOVL(r.unread.As32(), shift.As32())
	ORL(Imm(windowBits), shift.As32())
	SUBL(total.As32(), shift.As32())
	SUBQ(total, r.unread)
	SHRXQ(shift, at(word, windowBack), word)

	Comment("Move each state on, and keep what its old cell says of the value.")
	var values [3]reg.GPVirtual
	for _, field := range []int{offsetField, matchField, literalsField} {
		values[field] = GP64()
		width, next := GP64(), GP32()
		MOVBLZX(r.cell(field, cellWidth), width.As32())
		MOVWLZX(r.cell(field, cellNext), next)
		MOVL(r.cell(field, cellExtra), values[field].As32())
		lowBits(word, width, r.states[field])
		ADDL(next, r.states[field].As32())
	}
	for _, field := range []int{literalsField, matchField} {
		extra := GP64()
		lowBits(word, values[field], extra)
		SHRL(Imm(8), values[field].As32())
		ADDL(extra.As32(), values[field].As32())
	}
	offset := word
	BZHIQ(values[offsetField], word, offset)
	BTSL(values[offsetField].As32(), offset.As32())
	return sequence{values[literalsField], values[matchField], offset}
}

// resolve turns the offset that read gives into a distance.
func (r reader) resolve(s sequence) sequence {
	s.distance = r.distance(s.distance, s.literals)
	return s
}

// distance is sequenceDecoder.distance with no branches, which would be guessed badly.
func (r reader) distance(offset, literals reg.GPVirtual) reg.GPVirtual {
	row, distance := GP64(), GP64()
	VPINSRD(Imm(newOffset), offset.As32(), r.recent, r.recent)
	MOVL(U32(firstNew), row.As32())
	CMPL(offset.As32(), row.As32())
	CMOVLCS(offset.As32(), row.As32())
	CMPL(literals.As32(), Imm(1))
	ADCL(row.As32(), row.As32())
	SHLL(Imm(rowShift), row.As32())
	move := sum(r.constants, row).Offset(movesTable - 2<<rowShift) // there is no offset 0
	VPSHUFB(move, r.recent, r.recent)
	VPADDD(move.Offset(rowSecond), r.recent, r.recent)
	VMOVD(r.recent, distance.As32())
	return distance
}
