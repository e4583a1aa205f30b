package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The selectors of VPERM2I128 that join the low lanes of two registers, and the high ones.
var laneJoins = []uint8{0x20, 0x31}

// streamFunction emits the gather whose stores bypass the cache.
func streamFunction() {
	TEXT("streamBytes", NOSPLIT, "func(planes *byte, stride int, elems *byte, size, n int)")
	param := func(name string) reg.Register { return Load(Param(name), GP64()) }
	g := avx2{kernel: kernel{gather: true}, lanes: 2,
		planes: param("planes"), stride: param("stride"), elems: param("elems"), size: param("size"), n: param("n")}
	i := GP64()
	XORQ(i, i)
	for _, size := range packedSizes[1:] {
		CMPQ(g.size, U8(size))
		JEQ(LabelRef(fmt.Sprintf("planes%d", size)))
	}
	for _, size := range packedSizes {
		g.streamLoop(size, i)
	}
}

func (g *avx2) streamLoop(count int, i reg.Register) {
	g.freeAll()
	name := fmt.Sprintf("planes%d", count)
	Label(name)
	v := g.takeEach(count)
	g.movePlanes(v, i, name)
	v = g.interleave(v, bits.Len(uint(count-1)))
	joined, to := g.take(), Mem{Base: g.elems}
	for _, join := range laneJoins {
		for r := 0; r < count; r += 2 {
			VPERM2I128(U8(join), v[r+1], v[r], joined)
			VMOVNTDQ(joined, to)
			to = to.Offset(2 * laneBytes)
		}
	}
	ADDQ(U32(to.Disp), g.elems)
	ADDQ(U8(2*laneBytes), i)
	CMPQ(i, g.n)
	JLT(LabelRef(name))
	Comment("Other cores see such stores in order only after a fence.")
	SFENCE()
	VZEROUPPER()
	RET()
}
