// Command gen writes the AVX2 kernels of package gotype, which declares and documents them.
package main

import (
	"fmt"
	"reflect"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A number is a kind of number with its size in bytes.
type number struct {
	kind reflect.Kind
	size int
}

// A cast is one of the conversions of castEights.
type cast struct{ from, to number }

func (c cast) label() string { return fmt.Sprintf("%v_to_%v", c.from.kind, c.to.kind) }

var (
	int32s   = number{reflect.Int32, 4}
	uint32s  = number{reflect.Uint32, 4}
	int64s   = number{reflect.Int64, 8}
	float32s = number{reflect.Float32, 4}
	float64s = number{reflect.Float64, 8}
)

func casts() []cast {
	list := []cast{{uint32s, uint32s}, {float32s, float64s}, {int32s, float64s}, {int32s, int64s}}
	for _, from := range []number{{reflect.Int16, 2}, {reflect.Uint16, 2}, {reflect.Int8, 1}, {reflect.Uint8, 1}} {
		for _, to := range []number{float32s, float64s, int32s, int64s} {
			list = append(list, cast{from, to})
		}
	}
	return list
}

func main() {
	ConstraintExpr("!purego,!noasm")
	castEights()
	permuteRecords()
	Generate()
}

func castEights() {
	TEXT("castEights", NOSPLIT, "func(to, from *byte, groups int, toKind, fromKind uint, order *[16]byte, streams bool) bool")
	to := Load(Param("to"), GP64())
	from := Load(Param("from"), GP64())
	groups := Load(Param("groups"), GP64())
	streams := Load(Param("streams"), GP8())
	order := YMM()
	VBROADCASTI128(Mem{Base: Load(Param("order"), GP64())}, order)

	Comment("Both kinds make one number, which chooses the loop.")
	pair := Load(Param("fromKind"), GP64())
	SHLQ(Imm(8), pair)
	ORQ(Load(Param("toKind"), GP64()), pair)
	for _, c := range casts() {
		CMPQ(pair, U32(uint32(c.from.kind)<<8|uint32(c.to.kind)))
		JEQ(LabelRef(c.label()))
	}
	finish(false)

	for _, c := range casts() {
		loop := func(label string, store func(values, target Op)) {
			storeEight(c, loadEight(c.from, from, order), to, store)
			ADDQ(Imm(uint64(8*c.from.size)), from)
			ADDQ(Imm(uint64(8*c.to.size)), to)
			DECQ(groups)
			JNZ(LabelRef(label))
		}
		cached, streamed := c.label()+"_cached", c.label()+"_streamed"
		Label(c.label())
		TESTB(streams, streams)
		JNZ(LabelRef(streamed))

		Label(cached)
		prefetch(to, from)
		loop(cached, func(values, target Op) { VMOVDQU(values, target) })
		finish(true)

		Label(streamed)
		loop(streamed, VMOVNTDQ)
		SFENCE() // other goroutines must see these stores before any later one
		finish(true)
	}
}

// prefetchBytes is how far ahead a kernel asks for memory.
const prefetchBytes = 8192

// prefetch spares later steps the wait for memory. Either the target or the source is the
// caller's slice, which is seldom in the cache. An address past its end does no harm.
func prefetch(to, from Register) {
	PREFETCHT1(Mem{Base: to, Disp: prefetchBytes})
	PREFETCHT1(Mem{Base: from, Disp: prefetchBytes})
}

// finish returns a bool.
func finish(result bool) {
	value := GP8()
	if result {
		MOVB(Imm(1), value)
	} else {
		MOVB(Imm(0), value)
	}
	Store(value, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// loadEight returns eight numbers in the machine's byte order, 32 bits each.
func loadEight(n number, from Register, order VecVirtual) VecVirtual {
	values := YMM()
	source := Mem{Base: from}
	switch n.size {
	case 2:
		VMOVDQU(source, values.AsX())
		VPSHUFB(order.AsX(), values.AsX(), values.AsX())
	case 4:
		VMOVDQU(source, values)
		VPSHUFB(order, values, values)
	}
	switch n.kind {
	case reflect.Int8:
		VPMOVSXBD(source, values)
	case reflect.Uint8:
		VPMOVZXBD(source, values)
	case reflect.Int16:
		VPMOVSXWD(values.AsX(), values)
	case reflect.Uint16:
		VPMOVZXWD(values.AsX(), values)
	}
	return values
}

// storeEight converts and stores what loadEight has returned.
func storeEight(c cast, values VecVirtual, to Register, store func(values, target Op)) {
	if c.to == float32s {
		VCVTDQ2PS(values, values)
	}
	if c.to.size == 4 {
		store(values, Mem{Base: to})
		return
	}
	upper := XMM()
	VEXTRACTI128(Imm(1), values, upper)
	for i, four := range []Register{values.AsX(), upper} {
		wide := YMM()
		switch {
		case c.from == float32s:
			VCVTPS2PD(four, wide)
		case c.to == float64s:
			VCVTDQ2PD(four, wide)
		default:
			VPMOVSXDQ(four, wide)
		}
		store(wide, Mem{Base: to, Disp: 32 * i})
	}
}

// The layout of a window.
const orderAt, toAt, fromAt, windowSize = 0, 16, 20, 24

// maxHeldWindows is the most windows that get a loop of their own, which keeps them in registers.
const maxHeldWindows = 3

func permuteRecords() {
	TEXT("permuteRecords", NOSPLIT, "func(to, from *byte, toSize, fromSize, count int, windows *byte, windowBytes int)")
	to := Load(Param("to"), GP64())
	from := Load(Param("from"), GP64())
	toSize := Load(Param("toSize"), GP64())
	fromSize := Load(Param("fromSize"), GP64())
	count := Load(Param("count"), GP64())
	first := Load(Param("windows"), GP64())
	end := Load(Param("windowBytes"), GP64())
	nextRecord := func(label string) {
		prefetch(to, from)
		ADDQ(fromSize, from)
		ADDQ(toSize, to)
		DECQ(count)
		JNZ(LabelRef(label))
		RET()
	}

	for n := 1; n <= maxHeldWindows; n++ {
		loop, more := fmt.Sprintf("record_of_%d", n), fmt.Sprintf("more_than_%d", n)
		CMPQ(end, Imm(uint64(n*windowSize)))
		JNE(LabelRef(more))
		var held []window
		for i := range n {
			held = append(held, loadWindow(Mem{Base: first, Disp: i * windowSize}))
		}
		Label(loop)
		for _, w := range held {
			w.apply(to, from)
		}
		nextRecord(loop)
		Label(more)
	}

	ADDQ(first, end)
	current := GP64()
	Label("record")
	MOVQ(first, current)
	Label("window")
	loadWindow(Mem{Base: current}).apply(to, from)
	ADDQ(Imm(windowSize), current)
	CMPQ(current, end)
	JNE(LabelRef("window"))
	nextRecord("record")
}

// A window is one of package gotype's, in registers.
type window struct {
	order    VecVirtual
	to, from GPVirtual
}

func loadWindow(at Mem) window {
	w := window{XMM(), GP64(), GP64()}
	VMOVDQU(at.Offset(orderAt), w.order)
	MOVL(at.Offset(toAt), w.to.As32())
	MOVL(at.Offset(fromAt), w.from.As32())
	return w
}

func (w window) apply(to, from Register) {
	bytes := XMM()
	VMOVDQU(Mem{Base: from, Index: w.from, Scale: 1}, bytes)
	VPSHUFB(w.order, bytes, bytes)
	VMOVDQU(bytes, Mem{Base: to, Index: w.to, Scale: 1})
}
