package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// prefetchFunction emits Prefetch, which every amd64 processor can run.
func prefetchFunction() {
	TEXT("Prefetch", NOSPLIT, "func(elems []byte)")
	line := Load(Param("elems").Base(), GP64())
	end := Load(Param("elems").Len(), GP64())
	ADDQ(line, end)
	ANDQ(I8(-cacheLine), line)
	Label("next")
	PREFETCHT1(Mem{Base: line})
	ADDQ(U8(cacheLine), line)
	CMPQ(line, end)
	JCS(LabelRef("next"))
	RET()
}
