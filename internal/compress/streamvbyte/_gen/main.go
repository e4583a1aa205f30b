// Command gen writes the vector kernels of package streamvbyte, which declares
// and documents them.
//
// A kernel takes a group of sixteen 16-bit integers at a time, half of them in each
// lane of a register. A half's two bytes of keys choose a shuffle that drops, or puts
// back, the high bytes that are zero.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	group, groupBytes = 16, 32
	half, halfBytes   = 8, 16
	halfKeyBits       = 2 * half
	// The low and the high bit of each of a group's keys.
	lowKeyBits, highKeyBits = 0x55555555, 0xaaaaaaaa
	// The integers are the caller's array, which is seldom in the cache. The kernels ask
	// for them this far ahead. An address past their end does no harm.
	prefetchBytes = 2048
)

// The choices of VPERM2I128 for the lanes of its result.
const (
	upperThenLower = 0x21 // the first source's upper lane, and the second's lower
	zeroThenLower  = 0x08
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
	previous                  reg.VecVirtual // at first the last integer, in every place
}

func begin() state {
	s := state{
		values: Load(Param("values"), GP64()), keys: Load(Param("keys"), GP64()),
		data: Load(Param("data"), GP64()), table: Load(Param("table"), GP64()),
		groups: GP64(), done: GP64(), pos: GP64(),
	}
	Load(Param("groups"), s.groups)
	s.previous = broadcast(Load(Param("previous"), GP32()))
	XORQ(s.done, s.done)
	XORQ(s.pos, s.pos)
	return s
}

// broadcast returns a vector with the low 16 bits of value in every place.
func broadcast(value reg.Register) reg.VecVirtual {
	vector := YMM()
	VMOVD(value, vector.AsX())
	VPBROADCASTW(vector.AsX(), vector)
	return vector
}

func (s state) groupKeys() Mem { return Mem{Base: s.keys, Index: s.done, Scale: 4} }

// halves returns where the data of a group's two halves lie.
func (s state) halves(keys reg.GPVirtual) (first, second Mem) {
	secondPos := GP64()
	MOVWLZX(keys.As16(), secondPos.As32())
	POPCNTL(secondPos.As32(), secondPos.As32())
	ADDQ(s.pos, secondPos)
	return Mem{Base: s.data, Index: s.pos, Scale: 1}, Mem{Base: s.data, Index: secondPos, Scale: 1, Disp: half}
}

// shuffle applies to each half the table's row for its keys. The row's number is their
// low bits, with those of the second byte folded in between those of the first.
func (s state) shuffle(keys reg.GPVirtual, vector reg.VecVirtual) {
	first, second, order := GP64(), GP64(), YMM()
	MOVL(keys.As32(), second.As32())
	SHRL(Imm(7), second.As32())
	ORL(keys.As32(), second.As32())
	MOVBLZX(second.As8(), first.As32())
	SHRL(Imm(halfKeyBits), second.As32())
	MOVBLZX(second.As8(), second.As32())
	SHLL(Imm(4), first.As32())
	SHLL(Imm(4), second.As32())
	VMOVDQU(Mem{Base: s.table, Index: first, Scale: 1}, order.AsX())
	VINSERTI128(Imm(1), Mem{Base: s.table, Index: second, Scale: 1}, order, order)
	VPSHUFB(order, vector, vector)
}

// advance moves past a group, and goes back to the label loop if more remain.
func (s state) advance(keys reg.GPVirtual) {
	PREFETCHT0(Mem{Base: s.values, Disp: prefetchBytes})
	POPCNTL(keys.As32(), keys.As32())
	LEAQ(Mem{Base: s.pos, Index: keys, Scale: 1, Disp: group}, s.pos)
	ADDQ(Imm(groupBytes), s.values)
	INCQ(s.done)
	CMPQ(s.done, s.groups)
	JLT(LabelRef("loop"))
}

func packFunction() {
	TEXT("packGroups", NOSPLIT, "func(values, keys, data, table *byte, groups int, previous uint32) (used int)")
	s := begin()
	zero, current, codes, spare := YMM(), YMM(), YMM(), YMM()
	VPXOR(zero, zero, zero)

	Label("loop")
	Comment("Take the differences, and move each one's sign to its lowest bit.")
	VMOVDQU(Mem{Base: s.values}, current)
	VPERM2I128(Imm(upperThenLower), current, s.previous, spare)
	VPALIGNR(Imm(halfBytes-2), spare, current, spare)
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
	ANDL(U32(lowKeyBits), keys.As32())
	MOVL(keys.As32(), s.groupKeys())

	s.shuffle(keys, codes)
	first, second := s.halves(keys)
	VMOVDQU(codes.AsX(), first)
	VEXTRACTI128(Imm(1), codes, second)
	s.advance(keys)
	Store(s.pos, Return("used"))
	VZEROUPPER()
	RET()
}

func unpackFunction() {
	TEXT("unpackGroups", NOSPLIT, "func(values, keys, data, table *byte, groups int, previous uint32) (done, used int)")
	s := begin()
	lastTwoBytes := GP32()
	MOVL(U32((halfBytes-1)<<8|(halfBytes-2)), lastTwoBytes)
	spreadLast := broadcast(lastTwoBytes) // a shuffle that fills a lane with its last integer
	sums, totals, spare := YMM(), YMM(), YMM()

	Label("loop")
	keys := GP64()
	MOVL(s.groupKeys(), keys.As32())
	TESTL(U32(highKeyBits), keys.As32())
	JNZ(LabelRef("end"))
	first, second := s.halves(keys)
	VMOVDQU(first, sums.AsX())
	VINSERTI128(Imm(1), second, sums, sums)
	s.shuffle(keys, sums)

	Comment("Turn the codes into differences.")
	VPSLLW(Imm(15), sums, spare)
	VPSRAW(Imm(15), spare, spare)
	VPSRLW(Imm(1), sums, sums)
	VPXOR(spare, sums, sums)

	Comment("Add to each all those before it in its half, and to the second half the first one's total.")
	for distance := uint64(2); distance < halfBytes; distance *= 2 {
		VPSLLDQ(Imm(distance), sums, spare)
		VPADDW(spare, sums, sums)
	}
	VPSHUFB(spreadLast, sums, totals)
	VPERM2I128(Imm(zeroThenLower), totals, totals, spare)
	VPADDW(spare, sums, sums)
	VPADDW(s.previous, sums, sums)
	VMOVDQU(sums, Mem{Base: s.values})

	Comment("Carry the totals of both halves on.")
	VPERM2I128(Imm(upperThenLower), totals, totals, spare)
	VPADDW(spare, totals, totals)
	VPADDW(totals, s.previous, s.previous)
	s.advance(keys)

	Label("end")
	Store(s.done, Return("done"))
	Store(s.pos, Return("used"))
	VZEROUPPER()
	RET()
}
