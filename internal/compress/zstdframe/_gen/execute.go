package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of output.
const (
	outputDst      = 0
	outputPos      = 24
	outputLiterals = 32
	outputUsed     = 56
)

// A writer is an output in registers, with addresses for its positions.
type writer struct {
	constants                 reg.Register
	out, literals             reg.GPVirtual
	dst, lastOut, lastLiteral Mem
}

func startWriter(constants reg.Register) writer {
	w := writer{constants: constants, out: GP64(), literals: GP64()}
	output := Load(Param("out"), GP64())
	limit := func(name string, base reg.Register) Mem {
		address := Load(Param(name), GP64())
		ADDQ(base, address)
		return spill(address)
	}
	MOVQ(at(output, outputDst), w.out)
	w.dst = spill(w.out)
	w.lastOut = limit("lastPos", w.out)
	ADDQ(at(output, outputPos), w.out)
	MOVQ(at(output, outputLiterals), w.literals)
	w.lastLiteral = limit("lastLiteral", w.literals)
	ADDQ(at(output, outputUsed), w.literals)
	return w
}

func (w writer) save() {
	output := Load(Param("out"), GP64())
	SUBQ(w.dst, w.out)
	MOVQ(w.out, at(output, outputPos))
	SUBQ(at(output, outputLiterals), w.literals)
	MOVQ(w.literals, at(output, outputUsed))
}

// copyRest copies what follows the first vector, two registers at a time, until
// to reaches end. It changes to and from.
func copyRest(label string, newRegister func() reg.VecVirtual, to, from, end reg.Register) {
	size := int(newRegister().Size())
	ADDQ(Imm(vector), to)
	Label(label)
	for i := range 2 {
		x := newRegister()
		VMOVDQU(at(from, vector+i*size), x)
		VMOVDQU(x, at(to, i*size))
	}
	ADDQ(Imm(uint64(2*size)), from)
	ADDQ(Imm(uint64(2*size)), to)
	CMPQ(to, end)
	JB(LabelRef(label))
}

// execute carries out a sequence, or jumps to notRoomy. It copies one vector of
// literals and one of the match, with no branch on the distance. Longer ones leave
// that path, for code that the returned function writes.
//
// The comparisons of addresses are signed, since a limit or a source may be below 0.
func (w writer) execute(s sequence, notRoomy string) (rareCases func()) {
	match, from := GP64(), GP64()
	LEAQ(sum(w.literals, s.literals), from)
	CMPQ(from, w.lastLiteral)
	JG(LabelRef(notRoomy))
	LEAQ(sum(w.out, s.literals), match)
	LEAQ(sum(match, s.length), from)
	CMPQ(from, w.lastOut)
	JG(LabelRef(notRoomy))
	Comment("The distance must be from 1 to the length of the output so far.")
	MOVQ(match, from)
	SUBQ(s.distance, from)
	CMPQ(from, w.dst)
	JL(LabelRef(notRoomy))
	TESTL(s.distance.As32(), s.distance.As32())
	JZ(LabelRef(notRoomy))

	first := XMM()
	VMOVDQU(at(w.literals, 0), first)
	VMOVDQU(first, at(w.out, 0))
	CMPL(s.literals.As32(), Imm(vector))
	JA(LabelRef("manyLiterals"))
	ADDQ(s.literals, w.literals)

	Label("match")
	row, repeated := GP64(), XMM()
	MOVL(U32(vector), row.As32())
	CMPL(s.distance.As32(), row.As32())
	CMOVLCS(s.distance.As32(), row.As32())
	SHLL(Imm(rowShift), row.As32())
	pattern := sum(w.constants, row).Offset(patternsTable)
	VMOVDQU(at(from, 0), repeated)
	VPSHUFB(pattern, repeated, repeated)
	VMOVDQU(repeated, at(match, 0))
	LEAQ(sum(match, s.length), w.out)
	CMPL(s.length.As32(), Imm(vector))
	JA(LabelRef("longMatch"))
	Label("executed")

	return func() {
		Label("manyLiterals")
		ADDQ(w.literals, s.literals)
		copyRest("copyLiterals", YMM, w.out, w.literals, match)
		MOVQ(s.literals, w.literals)
		JMP(LabelRef("match"))

		Label("longMatch")
		CMPL(s.distance.As32(), Imm(4*vector))
		JB(LabelRef("near"))
		copyRest("copyFar", YMM, match, from, w.out)
		JMP(LabelRef("executed"))

		Label("near")
		CMPL(s.distance.As32(), Imm(vector))
		JBE(LabelRef("repeat"))
		copyRest("copyNear", XMM, match, from, w.out)
		JMP(LabelRef("executed"))

		Label("repeat")
		step := GP64()
		MOVQ(pattern.Offset(rowSecond), step)
		ADDQ(step, match)
		Label("copyPattern")
		for range 2 {
			VMOVDQU(repeated, at(match, 0))
			VMOVDQU(repeated, sum(match, step))
			LEAQ(Mem{Base: match, Index: step, Scale: 2}, match)
		}
		CMPQ(match, w.out)
		JB(LabelRef("copyPattern"))
		JMP(LabelRef("executed"))
	}
}
