//go:build !amd64 || purego || noasm

package zstdframe

var useAssembly = false

func decodeSingle(lanes *[4]lane, rounds int, dst, frame []byte, table *singleTable, indexBits int) {
	decodeSingleGeneric(lanes, rounds, dst, frame, table, indexBits)
}

func decodePacked(lanes *[4]lane, rounds int, dst, frame []byte, table *packedEntries, indexBits int) {
	decodePackedGeneric(lanes, rounds, dst, frame, table, indexBits)
}

func runEasySequences(d *sequenceDecoder, out *output, count int) (done int, hasNext bool) {
	return runEasySequencesGeneric(d, out, count)
}

func readEasySequences(d *sequenceDecoder, list []sequence) (done int) {
	return readEasySequencesGeneric(d, list)
}

func executeEasySequences(d *sequenceDecoder, out *output, list []sequence) (done int, hasNext bool) {
	return executeEasySequencesGeneric(d, out, list)
}
