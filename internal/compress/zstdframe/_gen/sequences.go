package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of sequenceReader, fseDecoder and cell.
const (
	readerUnread = 0
	readerEnd    = 8
	readerStates = 16
	readerRecent = 28
	readerCells  = 48
	tableSize    = 8 + 512*8

	cellBase  = 0
	cellNext  = 4
	cellExtra = 6
	cellWidth = 7
)

const (
	literalsField = iota
	offsetField
	matchField

	windowBits = 56
	stateBits  = 26
)

// A window is the type of that name in package zstdframe.
type window struct{ word, first, left reg.GPVirtual }

// load moves the window up to the unread bits, or jumps to "exhausted".
func (w window) load() {
	ADDQ(w.first, w.left)
	MOVQ(w.left, w.first)
	ANDQ(I8(-8), w.first)
	SUBQ(Imm(windowBits), w.first)
	JL(LabelRef("exhausted"))
	SUBQ(w.first, w.left)
	frame := Load(Param("frame").Base(), GP64())
	MOVQ(w.first, w.word)
	SHRQ(Imm(3), w.word)
	MOVQ(sum(frame, w.word), w.word)
}

// take returns as many bits as the byte at width says.
func (w window) take(width Mem) reg.GPVirtual {
	n, value := GP64(), GP64()
	MOVBQZX(width, n)
	SUBQ(n, w.left)
	SHRXQ(w.left, w.word, value)
	BZHIQ(n, value, value)
	return value
}

// save stores the count of unread bits.
func (w window) save(to Mem) {
	unread := GP64()
	LEAQ(sum(w.first, w.left), unread)
	MOVQ(unread, to)
}

func readSequences() {
	TEXT("readSequencesAsm", NOSPLIT, "func(r *struct{}, batch []struct{}, frame []byte) bool")
	r := Load(Param("r"), GP64())
	seq, end := bounds("batch", seqSize)
	batchEnd := spill(end)
	w := window{GP64(), GP64(), GP64()}
	MOVQ(at(r, readerUnread), w.left)
	XORL(w.first.As32(), w.first.As32())
	var states [3]reg.GPVirtual
	for i := range states {
		states[i] = GP64()
		MOVL(at(r, readerStates+4*i), states[i].As32())
	}
	cell := func(field, member int) Mem {
		return Mem{Base: r, Index: states[field], Scale: 8, Disp: readerCells + field*tableSize + member}
	}
	value := func(field, member int) reg.GPVirtual {
		v := w.take(cell(field, cellExtra))
		ADDL(cell(field, cellBase), v.As32())
		MOVL(v.As32(), at(seq, member))
		return v
	}

	Label("loop")
	w.load()
	offset := value(offsetField, seqDistance)
	value(matchField, seqLength)
	need := GP64()
	MOVBQZX(cell(literalsField, cellExtra), need)
	ADDQ(Imm(stateBits), need)
	CMPQ(w.left, need)
	JL(LabelRef("reload"))
	Label("loaded")
	literals := value(literalsField, seqLiterals)
	w.save(at(r, readerEnd))
	for _, field := range []int{literalsField, matchField, offsetField} {
		step := w.take(cell(field, cellWidth))
		MOVWQZX(cell(field, cellNext), states[field])
		ADDQ(step, states[field])
	}
	MOVL(distance(at(r, readerRecent), offset, literals), at(seq, seqDistance))
	ADDQ(Imm(seqSize), seq)
	CMPQ(seq, batchEnd)
	JB(LabelRef("loop"))

	w.save(at(r, readerUnread))
	for i, state := range states {
		MOVL(state.As32(), at(r, readerStates+4*i))
	}
	returnBool(1)

	Label("reload")
	w.load()
	JMP(LabelRef("loaded"))
	Label("exhausted")
	returnBool(0)
}

// distance is sequenceReader.distance with no branches, which would be guessed badly.
func distance(recent Mem, value, literals reg.GPVirtual) reg.Register {
	newest, second, third := recent, recent.Offset(4), recent.Offset(8)
	result, choice, t := GP32(), GP64(), GP32()
	Comment("The choice is 0 to 3 for a recent distance, and more for a new one.")
	LEAL(at(value, -3), result)
	LEAQ(at(value, -1), choice)
	CMPL(literals.As32(), Imm(1))
	ADCQ(Imm(0), choice)
	CMPQ(value, Imm(3))
	CMOVQHI(value, choice)

	MOVL(newest, t)
	DECL(t)
	CMPQ(choice, Imm(3))
	CMOVLEQ(t, result)
	CMPQ(choice, Imm(2))
	MOVL(third, t)
	CMOVLEQ(t, result)
	CMOVLCC(second, t)
	MOVL(t, third)
	CMPQ(choice, Imm(1))
	MOVL(second, t)
	CMOVLEQ(t, result)
	CMOVLCS(newest, result)
	CMOVLCC(newest, t)
	MOVL(t, second)
	MOVL(result, newest)
	return result
}
