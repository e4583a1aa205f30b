//go:build !amd64 || purego || noasm

package zstdframe

import "github.com/h5filter/h5go/internal/compress/lzparse"

var useAssembly = false

func readSequences(r *sequenceReader, batch []lzparse.Sequence, frame []byte) bool {
	return readSequencesGeneric(r, batch, frame)
}

func executeRoomy(_ []byte, pos int, _ []byte, _ []lzparse.Sequence) (done, newPos, used int) {
	return 0, pos, 0
}
