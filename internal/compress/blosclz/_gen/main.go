// Command gen writes the AVX2 kernels of package blosclz, which declares and
// documents them.
//
// Tokens in numbers are short and irregular, so mispredicted branches are the main
// cost. The kernels choose between a token's forms without branching, and copy
// whole vectors, which may run past the bytes wanted but never past a buffer.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vector = 32 // bytes

// The format, as in the package.
const (
	codeShift   = 5
	numberMask  = 1<<codeShift - 1
	maxLiterals = numberMask + 1
	longCode    = 7
	lengthBias  = 2
	farBase     = 8192
)

type register = reg.GPVirtual

func main() {
	ConstraintExpr("!purego,!noasm")
	encodeKernel()
	decodeKernel()
	Generate()
}

// argument loads a number that the kernel is given.
func argument(name string) register {
	r := GP64()
	Load(Param(name), r)
	return r
}

// inFrame returns an argument as a memory operand, to spare a register.
func inFrame(name string) Mem {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// constant returns a new register that holds n. It keeps the flags.
func constant(n int) register {
	r := GP64()
	MOVL(U32(n), r.As32())
	return r
}

// lower lowers r to at most limit.
func lower(r register, limit Op) {
	CMPQ(r, limit)
	CMOVQGT(limit, r)
}

// address returns the address of an element of a slice that the kernel is given.
// index names the argument that holds its position, or is empty for the first.
func address(slice, index string) register {
	r := GP64()
	Load(Param(slice).Base(), r)
	if index != "" {
		ADDQ(argument(index), r)
	}
	return r
}

// sum returns a new register that holds a+b+n, where b may be nil. It keeps the flags.
func sum(a, b register, n int) register {
	r := GP64()
	LEAQ(at(a, b, n), r)
	return r
}

// at returns the memory at a+b+n, where b may be nil.
func at(a, b register, n int) Mem {
	if b == nil {
		return Mem{Base: a, Disp: n}
	}
	return Mem{Base: a, Index: b, Scale: 1, Disp: n}
}

func clone(r register) register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// difference returns a new register that holds a-b.
func difference(a, b register) register {
	r := clone(a)
	SUBQ(b, r)
	return r
}

// move copies one vector of v's size.
func move(v reg.VecVirtual, to, from Mem) {
	VMOVDQU(from, v)
	VMOVDQU(v, to)
}
