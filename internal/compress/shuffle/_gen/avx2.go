package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avx2 emits one kernel. The two lanes of a register run the network apart, on
// 16 elements each. Runs of under 32 elements use the low lanes alone.
type avx2 struct {
	kernel
	planes, stride, elems, size, n reg.Register
	ahead                          reg.Register // how far ahead to prefetch
	spill                          Mem
	lanes                          int
	free                           []reg.VecPhysical
}

func avx2Function(k kernel) {
	planes := "planes *byte, stride int"
	if k.picks {
		planes = "planes *[16]*byte"
	}
	TEXT(k.name, NOSPLIT, "func("+planes+", elems *byte, size, n, ahead int)")
	param := func(name string) reg.Register { return Load(Param(name), GP64()) }
	g := avx2{kernel: k, planes: param("planes"), elems: param("elems"), size: param("size"), n: param("n")}
	if !k.picks {
		g.stride = param("stride")
	}
	if k.bits {
		g.loops(8)
		return
	}
	g.spill = AllocLocal(2 * laneBytes)
	g.ahead = param("ahead")
	for _, size := range packedSizes {
		CMPQ(g.size, U8(size))
		JEQ(LabelRef(fmt.Sprintf("planes%d", size)))
	}
	g.loops(laneBytes)
	for _, size := range packedSizes {
		Label(fmt.Sprintf("planes%d", size))
		g.loops(size)
	}
}

// loops emits the code for count planes, in both register widths.
func (g *avx2) loops(count int) {
	short := fmt.Sprintf("planes%d_short", count)
	CMPQ(g.n, U8(2*laneBytes))
	JLT(LabelRef(short))
	g.loop(count, 2)
	Label(short)
	g.loop(count, 1)
}

// loop steps through the elements. Its last step may overlap the one before.
func (g *avx2) loop(count, lanes int) {
	g.lanes = lanes
	g.freeAll()
	masks := g.bitMasks()
	name := fmt.Sprintf("planes%d_lanes%d", count, lanes)
	i, elem := GP64(), GP64()
	XORQ(i, i)
	SUBQ(U8(lanes*laneBytes), g.n)

	Label(name)
	CMPQ(i, g.n)
	CMOVQGT(g.n, i)
	MOVQ(i, elem)
	IMULQ(g.size, elem)
	ADDQ(g.elems, elem)
	if lanes == 2 && !g.bits {
		g.prefetch(elem, count*lanes*laneBytes)
	}
	v := g.takeEach(count)
	if g.gather {
		g.movePlanes(v, i, name)
		g.swapBits(v, masks)
		g.moveElements(g.interleave(v, bits.Len(uint(count-1))), elem)
	} else {
		g.moveElements(v, elem)
		v = g.interleave(v, 4)
		g.swapBits(v, masks)
		g.movePlanes(v, i, name)
	}
	CMPQ(i, g.n)
	LEAQ(Mem{Base: i, Disp: lanes * laneBytes}, i)
	JLT(LabelRef(name))
	VZEROUPPER()
	RET()
}

const cacheLine = 64

// prefetch asks for the elements of a later step. An address past the end does no harm.
// They go to the second-level cache, which can wait for more lines at once than the first.
func (g *avx2) prefetch(elem reg.Register, stepBytes int) {
	for offset := 0; offset < stepBytes; offset += cacheLine {
		PREFETCHT1(Mem{Base: elem, Index: g.ahead, Scale: 1, Disp: offset})
	}
}

// take returns an unused register. They are assigned here because 16 planes
// leave avo's allocator no slack.
func (g *avx2) take() reg.VecPhysical {
	v := g.free[0]
	g.free = g.free[1:]
	return v
}

func (g *avx2) takeEach(count int) []reg.VecPhysical {
	v := make([]reg.VecPhysical, count)
	for r := range v {
		v[r] = g.take()
	}
	return v
}

func (g *avx2) freeAll() {
	g.free = []reg.VecPhysical{
		reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
		reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
	}
}

// move loads v from mem, or stores it there.
func move(load bool, mem Mem, v Op) {
	if load {
		VMOVDQU(mem, v)
	} else {
		VMOVDQU(v, mem)
	}
}

// movePlanes loads or stores a register per plane, up to the element's size.
func (g *avx2) movePlanes(v []reg.VecPhysical, i reg.Register, loop string) {
	plane := GP64()
	for r := range v {
		mem := Mem{Base: plane}
		switch {
		case g.picks:
			MOVQ(Mem{Base: g.planes, Disp: 8 * r}, plane)
			mem = Mem{Base: plane, Index: i, Scale: 1}
		case r == 0:
			LEAQ(Mem{Base: g.planes, Index: i, Scale: 1}, plane)
		default:
			ADDQ(g.stride, plane)
		}
		if r > 2 && len(v) == laneBytes {
			CMPQ(g.size, U8(r))
			JEQ(LabelRef(loop + "_moved"))
		}
		if g.lanes == 1 {
			move(g.gather, mem, v[r].AsX())
		} else {
			move(g.gather, mem, v[r])
		}
	}
	Label(loop + "_moved")
}

// moveElements loads or stores elements, in rising order since windows may overlap.
func (g *avx2) moveElements(v []reg.VecPhysical, elem reg.Register) {
	mem := Mem{Base: elem}
	for lane := range g.lanes {
		for _, x := range v {
			switch {
			case lane == 0:
				move(!g.gather, mem, x.AsX())
			case g.gather:
				VEXTRACTI128(U8(1), x, mem)
			default:
				VINSERTI128(U8(1), mem, x, x)
			}
			if len(v) == laneBytes {
				ADDQ(g.size, elem)
			} else {
				mem = mem.Offset(laneBytes)
			}
		}
	}
}

// interleave emits rounds of the network and returns the registers of the result.
func (g *avx2) interleave(v []reg.VecPhysical, rounds int) []reg.VecPhysical {
	half := len(v) / 2
	for range rounds {
		last := Op(v[len(v)-1])
		if len(g.free) == 0 {
			VMOVDQU(last, g.spill)
			last, g.free = g.spill, append(g.free, v[len(v)-1])
		}
		var next []reg.VecPhysical
		for r, first := range v[:half] {
			second, low := Op(v[half+r]), g.take()
			if r == half-1 {
				second = last
			}
			VPUNPCKLBW(second, first, low)
			VPUNPCKHBW(second, first, first)
			next = append(next, low, first)
			if IsRegister(second) {
				g.free = append(g.free, v[half+r])
			}
		}
		v = next
	}
	return v
}

// bitMasks loads the masks of bitSwaps, if the kernel needs them.
func (g *avx2) bitMasks() (masks []reg.VecPhysical) {
	if !g.bits {
		return nil
	}
	for _, swap := range bitSwaps {
		mask, scalar := g.take(), GP32()
		MOVL(U32(swap.mask), scalar)
		VMOVD(scalar, mask.AsX())
		VPBROADCASTB(mask.AsX(), mask)
		masks = append(masks, mask)
	}
	return masks
}

func (g *avx2) swapBits(v, masks []reg.VecPhysical) {
	for step, mask := range masks {
		distance, diff := bitSwaps[step].distance, g.free[0]
		for r := range v {
			if r&distance != 0 {
				continue
			}
			VPSRLW(U8(distance), v[r], diff)
			VPXOR(v[r+distance], diff, diff)
			VPAND(mask, diff, diff)
			VPXOR(diff, v[r+distance], v[r+distance])
			VPSLLW(U8(distance), diff, diff)
			VPXOR(diff, v[r], v[r])
		}
	}
}
