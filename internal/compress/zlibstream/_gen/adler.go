package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// adlerKernel emits the twin of spanSums. It takes two vectors in a round.
func adlerKernel() {
	const roundBits = 6
	weights := make([]byte, 1<<roundBits)
	for i := range weights {
		weights[i] = byte(len(weights) - i)
	}
	weightTable := byteTable("adlerWeights", weights)

	TEXT("spanSumsKernel", NOSPLIT, "func(data []byte) (sum, weighted uint64)")
	in, left := load(Param("data").Base()), load(Param("data").Len())
	zero, ones := zeroVector(), YMM()
	VPCMPEQW(zero, zero, ones)
	VPSRLW(U8(15), ones, ones)
	Comment("sum and earlier have 64-bit lanes, and within has 32-bit ones.")
	sum, earlier, within := zeroVector(), zeroVector(), zeroVector()

	Label("round")
	VPADDQ(sum, earlier, earlier)
	for offset := 0; offset < len(weights); offset += vector {
		bytes, part := YMM(), YMM()
		VMOVDQU(Mem{Base: in, Disp: offset}, bytes)
		VPSADBW(zero, bytes, part)
		VPADDQ(part, sum, sum)
		VPMADDUBSW(weightTable.Offset(offset), bytes, bytes)
		VPMADDWD(ones, bytes, bytes)
		VPADDD(bytes, within, within)
	}
	ADDQ(U8(len(weights)), in)
	SUBQ(U8(len(weights)), left)
	JGT(LabelRef("round"))

	Comment("Each round has added its length to the weight of all earlier bytes.")
	VPSLLQ(U8(roundBits), earlier, earlier)
	half := YMM()
	VPUNPCKLDQ(zero, within, half)
	VPADDQ(half, earlier, earlier)
	VPUNPCKHDQ(zero, within, half)
	VPADDQ(half, earlier, earlier)
	Store(addLanes(sum), Return("sum"))
	Store(addLanes(earlier), Return("weighted"))
	VZEROUPPER()
	RET()
}

func zeroVector() reg.VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

// addLanes returns the sum of the four 64-bit lanes of v.
func addLanes(v reg.VecVirtual) register {
	pair, high, total := XMM(), XMM(), GP64()
	VEXTRACTI128(U8(1), v, pair)
	VPADDQ(v.AsX(), pair, pair)
	VPUNPCKHQDQ(pair, pair, high)
	VPADDQ(high, pair, pair)
	VMOVQ(pair, total)
	return total
}
