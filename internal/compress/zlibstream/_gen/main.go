// Command gen writes the AVX2 kernels of package zlibstream, which declares and
// documents them, and has a twin in Go for each.
package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vector   = 32 // bytes
	minMatch = 3
	maxMatch = 258
)

type register = reg.GPVirtual

func main() {
	ConstraintExpr("!purego,!noasm")
	adlerKernel()
	inflateKernel()
	linkKernel()
	tokenizeKernel()
	sweepKernel()
	writeTokensKernel()
	writeBytesKernel()
	Generate()
}

// load returns a new register that holds an argument, or a part of one.
func load(c gotypes.Component) register {
	r := GP64()
	Load(c, r)
	return r
}

// inFrame returns an argument as a memory operand, to spare a register.
func inFrame(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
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

func clone(r register) register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// plus returns a new register that holds r+n. It keeps the flags.
func plus(r register, n int) register {
	sum := GP64()
	LEAQ(Mem{Base: r, Disp: n}, sum)
	return sum
}

// minus returns a new register that holds a-b.
func minus(a, b register) register {
	diff := clone(a)
	SUBQ(b, diff)
	return diff
}

// shifted returns a new register that holds the low 32 bits of r, shifted right by n.
func shifted(r register, n int) register {
	c := clone(r)
	SHRL(U8(n), c.As32())
	return c
}

// masked returns a new register that holds r&mask.
func masked(r register, mask int) register {
	c := clone(r)
	ANDL(U32(mask), c.As32())
	return c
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

// byteTable declares read-only data, whose length is a multiple of 8.
func byteTable(name string, data []byte) Mem {
	table := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < len(data); i += 8 {
		DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
	}
	return table
}
