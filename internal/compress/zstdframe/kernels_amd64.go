//go:build !purego && !noasm

package zstdframe

import "golang.org/x/sys/cpu"

// The kernels also use MOVBE, which every processor with these has.
var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

func decodeSingle(lanes *[4]lane, rounds int, dst, frame []byte, table *singleTable, indexBits int) {
	if useAssembly {
		decodeSingleAsm(lanes, rounds, dst, frame, table, indexBits)
	} else {
		decodeSingleGeneric(lanes, rounds, dst, frame, table, indexBits)
	}
}

func decodePacked(lanes *[4]lane, rounds int, dst, frame []byte, table *packedEntries, indexBits int) {
	if useAssembly {
		decodePackedAsm(lanes, rounds, dst, frame, table, indexBits)
	} else {
		decodePackedGeneric(lanes, rounds, dst, frame, table, indexBits)
	}
}

func runEasySequences(d *sequenceDecoder, out *output, count int) (done int, hasNext bool) {
	if !useAssembly {
		return runEasySequencesGeneric(d, out, count)
	}
	lastPos, lastLiteral := out.roomyLimits()
	left, hasNext := runEasySequencesAsm(d, out, count, lastPos, lastLiteral)
	return count - left, hasNext
}

func readEasySequences(d *sequenceDecoder, list []sequence) (done int) {
	if !useAssembly {
		return readEasySequencesGeneric(d, list)
	}
	return len(list) - readEasySequencesAsm(d, &list[0], len(list))
}

func executeEasySequences(d *sequenceDecoder, out *output, list []sequence) (done int, hasNext bool) {
	if !useAssembly {
		return executeEasySequencesGeneric(d, out, list)
	}
	lastPos, lastLiteral := out.roomyLimits()
	left, hasNext := executeEasySequencesAsm(d, out, &list[0], len(list), lastPos, lastLiteral)
	return len(list) - left, hasNext
}

// roomyLimits returns how far roomy sequences may take o.pos and o.used. Either limit
// may be negative, and then no sequence is roomy.
func (o *output) roomyLimits() (lastPos, lastLiteral int) {
	return len(o.dst) - slack, min(len(o.literals), cap(o.literals)-slack)
}

//go:noescape
func decodeSingleAsm(lanes *[4]lane, rounds int, dst, frame []byte, table *singleTable, indexBits int)

//go:noescape
func decodePackedAsm(lanes *[4]lane, rounds int, dst, frame []byte, table *packedEntries, indexBits int)

// runEasySequencesAsm needs a count above 0, and returns how much of it is left.
// So do the two kernels after it.
//
//go:noescape
func runEasySequencesAsm(d *sequenceDecoder, out *output, count, lastPos, lastLiteral int) (left int, hasNext bool)

//go:noescape
func readEasySequencesAsm(d *sequenceDecoder, list *sequence, count int) (left int)

//go:noescape
func executeEasySequencesAsm(d *sequenceDecoder, out *output, list *sequence, count, lastPos, lastLiteral int) (left int, hasNext bool)
