package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat links.go. The long chain's arrays follow the short one's.
const (
	maxDistance = 32 << 10
	ringMask    = maxDistance - 1
	ringSize    = 2 * maxDistance // in bytes
	tableSize   = 2 << 16
	linkGroup   = 8
	shortFactor = 0x9e377900
	longFactor  = 0x85ebca87
)

// hashBatch is how many positions are hashed before any is linked. A look-up that had
// to wait for its hash would also hold up the later ones, which may be in its slot.
const hashBatch = 256

// linkKernel emits the twin of chains.link. It hashes a batch of positions, a group
// at a time, and then takes them through the tables one by one.
func linkKernel() {
	var spread, steps []byte
	for i := range byte(linkGroup) {
		spread = append(spread, i, i+1, i+2, i+3)
		steps = append(steps, i, 0)
	}
	spreadTable, stepTable := byteTable("spread", spread), byteTable("steps", steps)

	TEXT("linkKernel", 0, "func(src *byte, links, latest *uint16, pos, end, longOffset, shift int)")
	src, links, latest := load(Param("src")), load(Param("links")), load(Param("latest"))
	pos, longSrc := load(Param("pos")), load(Param("longOffset"))
	ADDQ(src, longSrc)
	shift, shuffle := broadcast(load(Param("shift"))), YMM()
	VMOVDQU(spreadTable, shuffle)
	factors := []reg.VecVirtual{broadcast(constant(shortFactor)), broadcast(constant(longFactor))}

	Comment("before has each position of the group, less 1, in 16 bits.")
	before, groupStep := broadcastWords(plus(pos, -1)), broadcastWords(constant(linkGroup))
	VPADDW(stepTable, before, before)
	hashes := []Mem{AllocLocal(4 * hashBatch), AllocLocal(4 * hashBatch)}

	Label("batch")
	count, done := load(Param("end")), constant(0)
	SUBQ(pos, count)
	lower(count, constant(hashBatch))
	Label("hash")
	hashed := GP64()
	LEAQ(at(pos, done, 0), hashed)
	sum := zeroVector()
	for chain, from := range []register{src, longSrc} {
		words := YMM()
		VBROADCASTI128(at(from, hashed, 0), words)
		VPSHUFB(shuffle, words, words)
		VPMULLD(factors[chain], words, words)
		VPADDD(words, sum, sum)
		VPSRLVD(shift, sum, words)
		VMOVDQU(words, hashes[chain].Idx(done, 4))
	}
	ADDQ(U8(linkGroup), done)
	CMPQ(done, count)
	JLT(LabelRef("hash"))

	XORL(done.As32(), done.As32())
	Label("group")
	place := masked(pos, ringMask)
	earlier := []reg.VecVirtual{zeroVector(), zeroVector()}
	for i := range linkGroup {
		for chain, v := range earlier {
			hash := GP64()
			MOVL(hashes[chain].Idx(done, 4).Offset(4*i), hash.As32())
			slot := Mem{Base: latest, Index: hash, Scale: 2, Disp: chain * tableSize}
			VPINSRW(U8(i), slot, v.AsX(), v.AsX())
			MOVW(pos.As16(), slot)
		}
		INCQ(pos)
	}
	for chain, v := range earlier {
		VPSUBW(v.AsX(), before, v.AsX())
		VMOVDQU(v.AsX(), Mem{Base: links, Index: place, Scale: 2, Disp: chain * ringSize})
	}
	VPADDW(groupStep, before, before)
	ADDQ(U8(linkGroup), done)
	CMPQ(done, count)
	JLT(LabelRef("group"))
	CMPQ(pos, inFrame(Param("end")))
	JLT(LabelRef("batch"))
	VZEROUPPER()
	RET()
}

// broadcast returns a vector with the low 32 bits of r in every lane.
func broadcast(r register) reg.VecVirtual {
	v := YMM()
	VMOVQ(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// broadcastWords returns half a vector with the low 16 bits of r in every lane.
func broadcastWords(r register) reg.VecVirtual {
	v := XMM()
	VMOVQ(r, v)
	VPBROADCASTW(v, v)
	return v
}
