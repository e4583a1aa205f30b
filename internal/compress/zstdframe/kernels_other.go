//go:build !amd64 || purego || noasm

package zstdframe

var useAssembly = false

func readSequences(r *sequenceReader, batch []sequence, frame []byte) bool {
	return readSequencesGeneric(r, batch, frame)
}

func executeRoomy(_ []byte, pos int, _ []byte, _ []sequence) (done, newPos, used int) {
	return 0, pos, 0
}
