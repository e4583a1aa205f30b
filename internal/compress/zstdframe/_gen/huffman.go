package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of lane and packedEntry, and the size of a round.
const (
	laneUnread = 0
	lanePos    = 8
	laneSize   = 24

	entryCount = 4

	roundLookups = 4
)

// A lane holds eight bytes of a stream in bits, with the lowest bit set, and shifted
// up by as many as it has read of them. So the trailing zeros of bits count those.
type lane struct {
	bits, pos reg.GPVirtual
	source    Mem // the address of the eight bytes
}

func startLane(state Mem, frame reg.Register) lane {
	l := lane{bits: GP64(), pos: GP64()}
	MOVQ(state.Offset(lanePos), l.pos)
	// The bytes end with the one that holds the last unread bit.
	last, source := GP64(), GP64()
	MOVQ(state.Offset(laneUnread), last)
	DECQ(last)
	MOVQ(last, source)
	SHRQ(Imm(3), source)
	LEAQ(sum(frame, source).Offset(windowBack), source)
	l.source = spill(source)
	NOTL(last.As32())
	ANDL(Imm(7), last.As32())
	XORL(l.bits.As32(), l.bits.As32())
	BTSL(last.As32(), l.bits.As32())
	return l
}

// refill moves the eight bytes back over the whole ones that were read.
func (l lane) refill() {
	word := GP64()
	TZCNTQ(l.bits, l.bits)
	MOVL(l.bits.As32(), word.As32())
	SHRL(Imm(3), word.As32())
	NEGQ(word)
	ADDQ(l.source, word)
	MOVQ(word, l.source)
	ANDL(Imm(7), l.bits.As32())
	MOVQ(at(word, 0), word)
	ORQ(Imm(1), word)
	SHLXQ(l.bits, word, l.bits)
}

func (l lane) save(state Mem, frame reg.Register) {
	MOVQ(l.pos, state.Offset(lanePos))
	unread := l.pos
	MOVQ(l.source, unread)
	SUBQ(frame, unread)
	LEAQ(at(unread, 8), unread)
	SHLQ(Imm(3), unread)
	TZCNTQ(l.bits, l.bits)
	SUBQ(l.bits, unread)
	MOVQ(unread, state.Offset(laneUnread))
}

// decodeLanes writes the kernel for one kind of table. In both, the low byte of an
// entry is the shift, and a byte-swapped store of it starts with the symbols.
func decodeLanes(name string, packed bool) {
	TEXT(name, NOSPLIT, "func(lanes *struct{}, rounds int, dst, frame []byte, table *struct{}, indexBits int)")
	states := Load(Param("lanes"), GP64())
	frame := Load(Param("frame").Base(), GP64())
	var lanes [4]lane
	for i := range lanes {
		lanes[i] = startLane(at(states, i*laneSize), frame)
	}
	rounds := Load(Param("rounds"), GP64())
	dst := Load(Param("dst").Base(), GP64())
	table := Load(Param("table"), GP64())
	shift := Load(Param("indexBits"), GP64())
	NEGQ(shift) // only its low six bits count

	for _, l := range lanes {
		l.refill()
	}
	Label("round")
	for i := range roundLookups {
		for _, l := range lanes {
			index, entry := GP64(), GP64()
			SHRXQ(shift, l.bits, index)
			if i == 0 {
				// The last round has left enough bits for this index, so its look-up
				// and the refill do not wait for each other.
				l.refill()
			}
			if packed {
				place := Mem{Base: table, Index: index, Scale: 8}
				MOVL(place, entry.As32())
				SHLXQ(entry, l.bits, l.bits)
				MOVBELL(entry.As32(), sum(dst, l.pos))
				ADDL(place.Offset(entryCount), l.pos.As32())
			} else {
				MOVWLZX(Mem{Base: table, Index: index, Scale: 2}, entry.As32())
				SHLXQ(entry, l.bits, l.bits)
				MOVBEWW(entry.As16(), sum(dst, l.pos).Offset(i))
			}
		}
	}
	if !packed {
		for _, l := range lanes {
			ADDQ(Imm(roundLookups), l.pos)
		}
	}
	DECQ(rounds)
	JNZ(LabelRef("round"))

	states = Load(Param("lanes"), GP64())
	frame = Load(Param("frame").Base(), GP64())
	for i, l := range lanes {
		l.save(at(states, i*laneSize), frame)
	}
	RET()
}
