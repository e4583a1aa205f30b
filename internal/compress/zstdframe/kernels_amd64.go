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
	// Either limit may be negative, and then no sequence is roomy.
	lastPos := len(out.dst) - slack
	lastLiteral := min(len(out.literals), cap(out.literals)-slack)
	left, hasNext := runEasySequencesAsm(d, out, count, lastPos, lastLiteral)
	return count - left, hasNext
}

//go:noescape
func decodeSingleAsm(lanes *[4]lane, rounds int, dst, frame []byte, table *singleTable, indexBits int)

//go:noescape
func decodePackedAsm(lanes *[4]lane, rounds int, dst, frame []byte, table *packedEntries, indexBits int)

// runEasySequencesAsm needs a count above 0, and returns how much of it is left.
// A sequence is roomy if it takes out.pos and out.used no further than the two limits.
//
//go:noescape
func runEasySequencesAsm(d *sequenceDecoder, out *output, count, lastPos, lastLiteral int) (left int, hasNext bool)
