// Package zstdframe writes and reads Zstandard frames (RFC 8878) in memory.
// Its functions may run on several goroutines at once.
//
// The reference library, libzstd, writes the frames. Reading is done here, so
// that no C code parses the bytes of a file. Section numbers are the RFC's.
//
// A frame is a header and some blocks (headers.go). A compressed block has two
// sections. The first holds its literals, the bytes that are no repeat of earlier
// ones (literals.go), most often in a Huffman code (huffman.go). The second holds
// its sequences (sequences.go), in an FSE code (fse.go, fields.go). Each sequence
// says to copy some literals and then a match: some bytes from earlier in the
// output (execute.go). Idle workers can undo the two codes of later blocks
// meanwhile (shared.go, prepare.go).
//
// The inner loops have kernels in assembly, which take the easy cases and
// leave the rest, and every error, to the Go code.
package zstdframe

//go:generate go run -C _gen . -out ../kernels_amd64.s
