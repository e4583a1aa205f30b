// Command gen writes the amd64 kernels of package zstdframe, which declares and
// documents them.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego,!noasm")
	readSequences()
	execute()
	Generate()
}

// The layout of lzparse.Sequence.
const (
	seqLiterals = 0
	seqLength   = 4
	seqDistance = 8
	seqSize     = 12
)

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func sum(a, b reg.Register) Mem { return Mem{Base: a, Index: b, Scale: 1} }

// bounds returns the addresses of the start and the end of a slice parameter.
func bounds(name string, elemSize uint64) (start, end reg.GPVirtual) {
	start, end = GP64(), GP64()
	Load(Param(name).Base(), start)
	Load(Param(name).Len(), end)
	if elemSize > 1 {
		IMUL3Q(Imm(elemSize), end, end)
	}
	ADDQ(start, end)
	return start, end
}

// spill moves a register to the stack.
func spill(r reg.Register) Mem {
	slot := AllocLocal(8)
	MOVQ(r, slot)
	return slot
}

// returnBool returns a constant.
func returnBool(value uint8) {
	result := GP8()
	MOVB(U8(value), result)
	Store(result, ReturnIndex(0))
	RET()
}
