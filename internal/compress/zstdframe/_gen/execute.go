package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lane = 16

// patternTable has, for each distance below a lane, a shuffle that repeats that
// many bytes across one, and then the longest step that is a multiple of it.
func patternTable() Mem {
	table := GLOBL("patterns", RODATA|NOPTR)
	for row := range lane {
		distance := max(row, 1)
		var words [4]uint64
		for i := range lane {
			words[i/8] |= uint64(i%distance) << (i % 8 * 8)
		}
		words[2] = uint64(lane - lane%distance)
		for i, word := range words {
			DATA(row*2*lane+8*i, U64(word))
		}
	}
	return table
}

// copyLanes copies two lanes at a time, and at least once, until out reaches end.
func copyLanes(label string, out, from, end reg.Register) {
	Label(label)
	for i := range 2 {
		x := XMM()
		MOVOU(at(from, i*lane), x)
		MOVOU(x, at(out, i*lane))
	}
	ADDQ(Imm(2*lane), from)
	ADDQ(Imm(2*lane), out)
	CMPQ(out, end)
	JB(LabelRef(label))
}

func execute() {
	patterns := patternTable()
	TEXT("executeAsm", NOSPLIT, "func(dst []byte, pos int, literals []byte, batch []struct{}) (done, newPos, used int)")
	dst, end := bounds("dst", 1)
	dstEnd := spill(end)
	literals, end := bounds("literals", 1)
	literalsEnd := spill(end)
	seq, end := bounds("batch", seqSize)
	batchEnd := spill(end)
	out, done := Load(Param("pos"), GP64()), GP64()
	ADDQ(dst, out)
	XORL(done.As32(), done.As32())

	Label("loop")
	nextLiterals, match, matchEnd, distance, from := GP64(), GP64(), GP64(), GP64(), GP64()
	MOVL(at(seq, seqLiterals), nextLiterals.As32())
	MOVL(at(seq, seqLength), matchEnd.As32())
	MOVL(at(seq, seqDistance), distance.As32())
	LEAQ(sum(out, nextLiterals), match)
	ADDQ(match, matchEnd)
	ADDQ(literals, nextLiterals)
	CMPQ(nextLiterals, literalsEnd)
	JA(LabelRef("stop"))
	CMPQ(matchEnd, dstEnd)
	JA(LabelRef("stop"))
	Comment("The distance must be from 1 to the length of the output so far.")
	reach := GP64()
	MOVQ(match, reach)
	SUBQ(dst, reach)
	LEAQ(at(distance, -1), from)
	CMPQ(from, reach)
	JAE(LabelRef("stop"))

	copyLanes("literals", out, literals, match)
	MOVQ(nextLiterals, literals)
	MOVQ(match, from)
	SUBQ(distance, from)
	CMPQ(distance, Imm(lane))
	JB(LabelRef("near"))
	copyLanes("far", match, from, matchEnd)

	Label("next")
	MOVQ(matchEnd, out)
	INCQ(done)
	ADDQ(Imm(seqSize), seq)
	CMPQ(seq, batchEnd)
	JB(LabelRef("loop"))

	Label("stop")
	SUBQ(dst, out)
	SUBQ(Load(Param("literals").Base(), GP64()), literals)
	Store(done, Return("done"))
	Store(out, Return("newPos"))
	Store(literals, Return("used"))
	RET()

	Label("near")
	row, step, pattern, shuffle := GP64(), GP64(), XMM(), XMM()
	LEAQ(patterns, row)
	SHLQ(Imm(5), distance)
	MOVOU(sum(row, distance), shuffle)
	MOVQ(sum(row, distance).Offset(lane), step)
	MOVOU(at(from, 0), pattern)
	PSHUFB(shuffle, pattern)
	Label("repeat")
	MOVOU(pattern, at(match, 0))
	MOVOU(pattern, sum(match, step))
	LEAQ(Mem{Base: match, Index: step, Scale: 2}, match)
	CMPQ(match, matchEnd)
	JB(LabelRef("repeat"))
	JMP(LabelRef("next"))
}
