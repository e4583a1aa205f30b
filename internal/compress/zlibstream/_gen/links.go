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

// A linker holds the registers of the linking kernel.
type linker struct {
	src, links, latest, pos register
	done                    register // how many positions of the batch lie before pos
	hashes                  []Mem    // of the batch, for each chain

	// before has each position of the next group, less 1, in 16 bits.
	before, groupStep reg.VecVirtual
	// groupLinks has the links of the last group, for each chain.
	groupLinks []reg.VecVirtual
}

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
	l := &linker{src: load(Param("src")), links: load(Param("links")), latest: load(Param("latest")), pos: load(Param("pos"))}
	longSrc := load(Param("longOffset"))
	ADDQ(l.src, longSrc)
	shift, shuffle := broadcast(load(Param("shift"))), YMM()
	VMOVDQU(spreadTable, shuffle)
	factors := []reg.VecVirtual{broadcast(constant(shortFactor)), broadcast(constant(longFactor))}
	l.before, l.groupStep = broadcastWords(plus(l.pos, -1)), broadcastWords(constant(linkGroup))
	VPADDW(stepTable, l.before, l.before)
	l.hashes = []Mem{AllocLocal(4 * hashBatch), AllocLocal(4 * hashBatch)}

	Label("batch")
	count := load(Param("end"))
	l.done = constant(0)
	SUBQ(l.pos, count)
	lower(count, constant(hashBatch))
	Label("hash")
	hashed := GP64()
	LEAQ(at(l.pos, l.done, 0), hashed)
	sum := zeroVector()
	for chain, from := range []register{l.src, longSrc} {
		words := YMM()
		VBROADCASTI128(at(from, hashed, 0), words)
		VPSHUFB(shuffle, words, words)
		VPMULLD(factors[chain], words, words)
		VPADDD(words, sum, sum)
		VPSRLVD(shift, sum, words)
		VMOVDQU(words, l.hashes[chain].Idx(l.done, 4))
	}
	ADDQ(U8(linkGroup), l.done)
	CMPQ(l.done, count)
	JLT(LabelRef("hash"))

	XORL(l.done.As32(), l.done.As32())
	Label("group")
	l.linkOneGroup()
	l.lookForRun()
	Label("linked")
	CMPQ(l.done, count)
	JLT(LabelRef("group"))
	CMPQ(l.pos, inFrame(Param("end")))
	JLT(LabelRef("batch"))
	VZEROUPPER()
	RET()

	Label("run")
	l.linkRun()
	JMP(LabelRef("linked"))
}

// slot returns a chain's table entry for position i of the group at that place in the batch.
func (l *linker) slot(chain int, group register, i int) Mem {
	hash := GP64()
	MOVL(l.hashes[chain].Idx(group, 4).Offset(4*i), hash.As32())
	return Mem{Base: l.latest, Index: hash, Scale: 2, Disp: chain * tableSize}
}

// linkOneGroup takes the group at pos through the tables, and moves past it.
func (l *linker) linkOneGroup() {
	place := masked(l.pos, ringMask)
	l.groupLinks = []reg.VecVirtual{zeroVector(), zeroVector()}
	for i := range linkGroup {
		for chain, v := range l.groupLinks {
			slot := l.slot(chain, l.done, i)
			VPINSRW(U8(i), slot, v.AsX(), v.AsX())
			MOVW(l.pos.As16(), slot)
		}
		INCQ(l.pos)
	}
	for _, v := range l.groupLinks {
		VPSUBW(v.AsX(), l.before, v.AsX())
	}
	l.storeLinks(place)
}

// storeLinks puts groupLinks at a place in the rings, and counts the group as done.
func (l *linker) storeLinks(place register) {
	for chain, v := range l.groupLinks {
		VMOVDQU(v.AsX(), Mem{Base: l.links, Index: place, Scale: 2, Disp: chain * ringSize})
	}
	VPADDW(l.groupStep, l.before, l.before)
	ADDQ(U8(linkGroup), l.done)
}

// lookForRun jumps to "run" if the batch's last two groups and the next three
// all have the same bytes.
func (l *linker) lookForRun() {
	CMPQ(l.done, U8(2*linkGroup))
	JLT(LabelRef("linked"))
	v, equal := YMM(), GP32()
	VMOVDQU(at(l.src, l.pos, -2*linkGroup), v)
	VPCMPEQB(at(l.src, l.pos, -linkGroup), v, v)
	VPMOVMSKB(v, equal)
	INCL(equal)
	JEQ(LabelRef("run"))
}

// linkRun links the groups of a run without the tables. Each finds its hashes in the
// group before it, and so has the same links. Only the last is entered in the tables.
func (l *linker) linkRun() {
	hashedGroup := plus(l.done, -linkGroup)
	Label("run_group")
	CMPQ(l.pos, inFrame(Param("end")))
	JGE(LabelRef("run_ends"))
	Comment("A group's strings reach into the next group.")
	next := GP64()
	MOVQ(at(l.src, l.pos, linkGroup), next)
	CMPQ(next, at(l.src, l.pos, 0))
	JNE(LabelRef("run_ends"))
	l.storeLinks(masked(l.pos, ringMask))
	ADDQ(U8(linkGroup), l.pos)
	JMP(LabelRef("run_group"))

	Label("run_ends")
	SUBQ(U8(linkGroup), l.pos)
	for i := range linkGroup {
		for chain := range l.hashes {
			MOVW(l.pos.As16(), l.slot(chain, hashedGroup, i))
		}
		INCQ(l.pos)
	}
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
