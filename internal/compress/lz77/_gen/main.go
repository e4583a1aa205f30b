// Command gen writes the AVX2 kernels of package lz77, which declares and
// documents them.
//
// Matches in numbers are short and irregular, so mispredicted branches are the
// main cost. The kernels compute lengths without branching, and copy whole
// vectors, which may run past the bytes wanted but never past a buffer.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vector = 32 // bytes

type register = reg.GPVirtual

func main() {
	ConstraintExpr("!purego,!noasm")
	encodeFunction("encodeLZ4", 1<<16, 4, (*encoder).emitLZ4)
	encodeFunction("encodeLZF", 1<<13, 3, (*encoder).emitLZF)
	decodeFunction(patternTable())
	Generate()
}

// param loads an argument, or the start of one that is a slice.
func param(name string) register {
	r := GP64()
	if name == "dst" || name == "src" {
		Load(Param(name).Base(), r)
	} else {
		Load(Param(name), r)
	}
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

// beforeEnd returns the address that lies margin bytes before a slice's end.
func beforeEnd(name string, margin int) register {
	r := GP64()
	Load(Param(name).Len(), r)
	LEAQ(at(param(name), r, -margin), r)
	return r
}

// spill moves a value to the stack.
func spill(r register) Mem {
	m := AllocLocal(8)
	MOVQ(r, m)
	return m
}

func at(base, index register, disp int) Mem {
	return Mem{Base: base, Index: index, Scale: 1, Disp: disp}
}

// plus returns a new register that holds r+n. It keeps the flags.
func plus(r register, n int) register {
	sum := GP64()
	LEAQ(Mem{Base: r, Disp: n}, sum)
	return sum
}

func clone(r register) register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// minus returns a new register that holds a-b.
func minus(a, b register) register {
	diff := clone(a)
	SUBQ(b, diff)
	return diff
}

// constant returns a new register that holds n. It keeps the flags.
func constant(n int) register {
	r := GP64()
	MOVL(U32(n), r.As32())
	return r
}

func loadByte(m Mem) register {
	r := GP64()
	MOVBLZX(m, r.As32())
	return r
}

// lower lowers r to at most limit.
func lower(r register, limit Op) {
	CMPQ(r, limit)
	CMOVQGT(limit, r)
}

// advance adds n to r, or n-1 if the last comparison found "below".
func advance(r register, n int) { SBBQ(I8(-n), r) }

func copyVector(to, from Mem) {
	v := YMM()
	VMOVDQU(from, v)
	VMOVDQU(v, to)
}

// copyLoop copies n bytes in steps of the given number of vectors, at least one.
func copyLoop(label string, to, from, n register, vectors int) {
	i := constant(0)
	Label(label)
	for v := range vectors {
		copyVector(at(to, i, v*vector), at(from, i, v*vector))
	}
	ADDQ(U8(vectors*vector), i)
	CMPQ(i, n)
	JLT(LabelRef(label))
}

// asides holds code for rare cases, to be placed after a kernel's main loop.
type asides []func()

// aside returns a label, and has body placed there later.
func (a *asides) aside(label string, body func()) LabelRef {
	*a = append(*a, func() {
		Label(label)
		body()
	})
	return LabelRef(label)
}

func (a *asides) place() {
	for i := 0; i < len(*a); i++ { // a body may add more
		(*a)[i]()
	}
}
