//go:build !purego && !noasm

package zstdframe

import (
	"golang.org/x/sys/cpu"
)

var useAssembly = cpu.X86.HasBMI2 && cpu.X86.HasSSSE3

func readSequences(r *sequenceReader, batch []sequence, frame []byte) bool {
	if !useAssembly {
		return readSequencesGeneric(r, batch, frame)
	}
	return readSequencesAsm(r, batch, frame)
}

// executeRoomy carries out sequences until one is bad or comes within slack of
// the end of dst or of the literals' capacity. It returns how many it did, the
// new position, and how many literals they used.
func executeRoomy(dst []byte, pos int, literals []byte, batch []sequence) (done, newPos, used int) {
	if !useAssembly || len(dst) < slack || cap(literals) < slack {
		return 0, pos, 0
	}
	return executeAsm(dst[:len(dst)-slack], pos, literals[:min(len(literals), cap(literals)-slack)], batch)
}

// readSequencesAsm is readSequencesGeneric for a batch that is not empty.
//
//go:noescape
func readSequencesAsm(r *sequenceReader, batch []sequence, frame []byte) bool

// executeAsm needs slack after both dst and literals.
//
//go:noescape
func executeAsm(dst []byte, pos int, literals []byte, batch []sequence) (done, newPos, used int)
