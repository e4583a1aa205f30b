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
	decodeLanes("decodeSingleAsm", false)
	decodeLanes("decodePackedAsm", true)
	constantsBlock = constants()
	runEasySequences()
	readEasySequences()
	executeEasySequences()
	Generate()
}

// windowBits is how many bits one load of a stream is sure to give. They are in
// the eight bytes that end with the one that holds the position.
const (
	windowBits = 56
	windowBack = -7
)

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func sum(a, b reg.Register) Mem { return Mem{Base: a, Index: b, Scale: 1} }

// spill moves a register to the stack.
func spill(r reg.Register) Mem {
	slot := AllocLocal(8)
	MOVQ(r, slot)
	return slot
}
