package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A bitWriter is the registers for the type of that name. Its place is an address.
type bitWriter struct{ out, pending, count register }

// writerState is what a writing kernel takes and returns.
const writerState = "buf *byte, pos int, pending, count uint64) (newPos int, newPending, newCount uint64)"

func loadWriter() bitWriter {
	w := bitWriter{load(Param("buf")), load(Param("pending")), load(Param("count"))}
	ADDQ(inFrame(Param("pos")), w.out)
	return w
}

// write joins some codes, puts them and flushes. It changes the first one's register.
func (w bitWriter) write(codes ...register) {
	all, n := codes[0], clone(codes[0])
	for _, c := range codes[1:] {
		SHRXQ(c, all, all)
		ORQ(c, all)
		ADDL(c.As32(), n.As32())
	}
	SHRXQ(n, w.pending, w.pending)
	ORQ(all, w.pending)
	ADDL(n.As32(), w.count.As32())

	bits := clone(w.count)
	NEGL(bits.As32())
	SHRXQ(bits, w.pending, bits)
	MOVQ(bits, Mem{Base: w.out})
	wholeBytes := shifted(w.count, 3)
	ANDL(U8(7), wholeBytes.As32())
	ADDQ(wholeBytes, w.out)
	ANDL(U8(7), w.count.As32())
}

// finish ends a loop that has taken step bytes at in, and returns the writer.
func (w bitWriter) finish(in, end register, step int) {
	ADDQ(U8(step), in)
	CMPQ(in, end)
	JCS(LabelRef("next"))
	SUBQ(inFrame(Param("buf")), w.out)
	for i, r := range []register{w.out, w.pending, w.count} {
		Store(r, ReturnIndex(i))
	}
	RET()
}

func codeAt(table, index register) register {
	c := GP64()
	MOVQ(Mem{Base: table, Index: index, Scale: 8}, c)
	return c
}

// writeTokensKernel emits the twin of blockWriter.writeTokens.
func writeTokensKernel() {
	TEXT("writeTokensKernel", NOSPLIT, "func(tokens []uint32, items, distances *uint64, "+writerState)
	w := loadWriter()
	itemCodes, distanceCodes := load(Param("items")), load(Param("distances"))
	in, end := load(Param("tokens").Base()), load(Param("tokens").Len())
	LEAQ(Mem{Base: in, Index: end, Scale: 4}, end)

	Label("next")
	low, extra := GP64(), GP64()
	MOVWLZX(Mem{Base: in}, low.As32())
	MOVWLZX(Mem{Base: in, Disp: extraShift / 8}, extra.As32())
	SHLQ(U8(64-extraShift), extra)
	ORQ(Mem{Base: distanceCodes, Index: shifted(low, symbolShift), Scale: 8}, extra)
	w.write(codeAt(itemCodes, masked(low, items-1)), extra)
	w.finish(in, end, 4)
}

// writeBytesKernel emits the twin of blockWriter.writeBytes, for four bytes at a time.
func writeBytesKernel() {
	TEXT("writeBytesKernel", NOSPLIT, "func(data []byte, codes *uint64, "+writerState)
	w := loadWriter()
	table, in, end := load(Param("codes")), load(Param("data").Base()), load(Param("data").Len())
	ADDQ(in, end)

	Label("next")
	codes := make([]register, 4)
	for i := range codes {
		literal := GP64()
		MOVBLZX(Mem{Base: in, Disp: i}, literal.As32())
		codes[i] = codeAt(table, literal)
	}
	w.write(codes...)
	w.finish(in, end, len(codes))
}
