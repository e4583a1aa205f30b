// Command gen writes the vector kernels of package streamvbyte, which declares
// and documents them.
//
// A kernel takes a group of eight 16-bit integers at a time. The group's two
// bytes of keys choose a shuffle that drops, or puts back, the high bytes that are zero.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	group      = 8
	groupBytes = 16
	// The low and the high bit of each of a group's keys.
	lowKeyBits, highKeyBits = 0x5555, 0xaaaa
)

func main() {
	ConstraintExpr("!purego,!noasm")
	packFunction()
	unpackFunction()
	Generate()
}

// state is what both kernels keep in registers.
type state struct {
	values, keys, data, table reg.Register
	groups, done, pos         reg.GPVirtual
	previous                  reg.VecVirtual // the last integer, in every lane
}

func begin() state {
	s := state{
		values: Load(Param("values"), GP64()), keys: Load(Param("keys"), GP64()),
		data: Load(Param("data"), GP64()), table: Load(Param("table"), GP64()),
		groups: GP64(), done: GP64(), pos: GP64(), previous: XMM(),
	}
	Load(Param("groups"), s.groups)
	VMOVD(Load(Param("previous"), GP32()), s.previous)
	VPBROADCASTW(s.previous, s.previous)
	XORQ(s.done, s.done)
	XORQ(s.pos, s.pos)
	return s
}

func (s state) groupKeys() Mem { return Mem{Base: s.keys, Index: s.done, Scale: 2} }
func (s state) groupData() Mem { return Mem{Base: s.data, Index: s.pos, Scale: 1} }

// shuffle applies the table's row for the keys. The row's number is their low
// bits, with those of the second byte folded in between those of the first.
func (s state) shuffle(keys reg.GPVirtual, vector reg.VecVirtual) {
	row := GP64()
	MOVQ(keys, row)
	SHRQ(Imm(7), row)
	ORQ(keys, row)
	MOVBQZX(row.As8(), row)
	SHLQ(Imm(4), row)
	VPSHUFB(Mem{Base: s.table, Index: row, Scale: 1}, vector, vector)
}

// advance moves past a group, and goes back to the label loop if more remain.
func (s state) advance(keys reg.GPVirtual) {
	POPCNTQ(keys, keys)
	LEAQ(Mem{Base: s.pos, Index: keys, Scale: 1, Disp: group}, s.pos)
	ADDQ(Imm(groupBytes), s.values)
	INCQ(s.done)
	CMPQ(s.done, s.groups)
	JLT(LabelRef("loop"))
}

func packFunction() {
	TEXT("packGroups", NOSPLIT, "func(values, keys, data, table *byte, groups int, previous uint32) (used int)")
	s := begin()
	zero, current, codes, spare := XMM(), XMM(), XMM(), XMM()
	VPXOR(zero, zero, zero)

	Label("loop")
	Comment("Take the differences, and move each one's sign to its lowest bit.")
	VMOVDQU(Mem{Base: s.values}, current)
	VPALIGNR(Imm(groupBytes-2), s.previous, current, spare)
	VMOVDQA(current, s.previous)
	VPSUBW(spare, current, codes)
	VPSRAW(Imm(15), codes, spare)
	VPADDW(codes, codes, codes)
	VPXOR(spare, codes, codes)

	Comment("A key is 1 where the high byte is not zero.")
	keys := GP64()
	VPSRLW(Imm(8), codes, spare)
	VPCMPGTW(zero, spare, spare)
	VPMOVMSKB(spare, keys.As32())
	ANDQ(U32(lowKeyBits), keys)
	MOVW(keys.As16(), s.groupKeys())

	s.shuffle(keys, codes)
	VMOVDQU(codes, s.groupData())
	s.advance(keys)
	Store(s.pos, Return("used"))
	RET()
}

func unpackFunction() {
	TEXT("unpackGroups", NOSPLIT, "func(values, keys, data, table *byte, groups int, previous uint32) (done, used int)")
	s := begin()
	sums, spare := XMM(), XMM()

	Label("loop")
	keys := GP64()
	MOVWQZX(s.groupKeys(), keys)
	TESTQ(U32(highKeyBits), keys)
	JNZ(LabelRef("end"))
	VMOVDQU(s.groupData(), sums)
	s.shuffle(keys, sums)

	Comment("Turn the codes into differences.")
	VPSLLW(Imm(15), sums, spare)
	VPSRAW(Imm(15), spare, spare)
	VPSRLW(Imm(1), sums, sums)
	VPXOR(spare, sums, sums)

	Comment("Add to each all those before it.")
	for distance := uint64(2); distance < groupBytes; distance *= 2 {
		VPSLLDQ(Imm(distance), sums, spare)
		VPADDW(spare, sums, sums)
	}
	VPADDW(s.previous, sums, spare)
	VMOVDQU(spare, Mem{Base: s.values})

	Comment("Carry the group's total on.")
	VPSRLDQ(Imm(groupBytes-2), sums, sums)
	VPBROADCASTW(sums, sums)
	VPADDW(sums, s.previous, s.previous)
	s.advance(keys)

	Label("end")
	Store(s.done, Return("done"))
	Store(s.pos, Return("used"))
	RET()
}
