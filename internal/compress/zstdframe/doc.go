// Package zstdframe writes and reads Zstandard frames (RFC 8878) in memory.
// Its functions may run on several goroutines at once.
//
// The reference library, libzstd, writes the frames. Reading is done here, so
// that no C code parses the bytes of a file.
package zstdframe

//go:generate go run -C _gen . -out ../kernels_amd64.s
