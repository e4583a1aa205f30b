package lz77

import "encoding/binary"

// An LZ4 block is a row of sequences. Each is a token, whose nibbles are the
// number of literals and the match's length less 4, then the literals and a
// 16-bit distance. A nibble of 15 continues in extension bytes, which come
// before the literals and after the distance. The last sequence has no match.
const (
	lz4MinMatch    = 4
	lz4Window      = 1 << 16
	lz4MaxDistance = lz4Window - 1
	lz4MaxNibble   = 15
)

// lz4Steps holds the step for each acceleration from 1 up. Primes keep the
// probes from meeting the same bytes of every element.
var lz4Steps = [...]int{5, 5, 7, 11, 13, 13, 17, 19}

// lz4SmallBlock is the size of Bitshuffle's usual block.
const lz4SmallBlock = 8 << 10

// lz4Tuning returns the tuning for n bytes.
//
// Numbers of few values live on short matches, and the length of the hash changes their
// size by a fifth or more, in either direction. So every tuning hashes as many bytes as the
// C library does: four up to the length of a window, and five beyond. Each also thins out
// about as slowly, or it would miss the repeats of noise that the bit shuffle makes.
func lz4Tuning(n, acceleration int) tuning {
	step := lz4Steps[min(max(acceleration, 1), len(lz4Steps))-1]
	switch {
	case acceleration > 1 && n <= lz4Window:
		// A short block has few matches to choose from, and short stretches of noise.
		return tuning{hashBytes: 4, tableBits: 13, step: max(step*2/3, groupSize), patience: 7, maxSkip: 32}
	case acceleration > 1:
		return tuning{hashBytes: 5, tableBits: 13, step: step, patience: 7, maxSkip: 48}
	case n <= lz4SmallBlock:
		// Bitshuffle's blocks are the exception: five bytes are faster there, and no larger.
		return tuning{hashBytes: 5, tableBits: 12, step: groupSize, patience: 6, maxSkip: 48}
	case n <= lz4Window:
		return tuning{hashBytes: 4, tableBits: 13, step: groupSize, patience: 6, maxSkip: 256}
	}
	return tuning{hashBytes: 5, tableBits: 13, step: groupSize, patience: 7, maxSkip: 1024, mayHurry: true}
}

// CompressLZ4 writes src as one block at the start of dst and returns its
// length, or 0 if it does not fit. It may overwrite the rest of dst. An
// acceleration above 1 gives up size for speed.
func CompressLZ4(dst, src []byte, acceleration int) int {
	return compressLZ4(dst, src, lz4Tuning(len(src), acceleration))
}

// CompressLZ4Thoroughly is CompressLZ4 without acceleration, with a larger table and
// a search that thins out less.
func CompressLZ4Thoroughly(dst, src []byte) int {
	t := tuning{hashBytes: 5, tableBits: 14, step: groupSize, patience: 7, maxSkip: 32}
	if len(src) <= lz4Window {
		// A short block has few matches to choose from, and short stretches of noise.
		t.hashBytes, t.maxSkip = lz4MinMatch, 24
	}
	return compressLZ4(dst, src, t)
}

func compressLZ4(dst, src []byte, t tuning) int {
	s := newSearch(src, formatLZ4, lz4Window, t)
	defer s.release()
	return s.writeLZ4(dst, match{})
}

// writeLZ4 writes the search's sequences at the start of dst and returns their length,
// or 0 if they do not fit. The literals at the end are followed by the match last.
func (s *search) writeLZ4(dst []byte, last match) int {
	d := 0
	for {
		literals, m, at := s.next(dst, d)
		ends := m.length == 0
		if ends {
			m = last
		}
		if lz4Size(len(literals), m) > len(dst)-at {
			return 0
		}
		d = len(appendLZ4(dst[:at], literals, m))
		if ends {
			return d
		}
	}
}

// lz4Size returns the number of bytes that appendLZ4 appends.
func lz4Size(literals int, m match) int {
	extension := func(n int) int { return (n + 255 - lz4MaxNibble) / 255 }
	size := 1 + extension(literals) + literals
	if m.length > 0 {
		size += 2 + extension(m.length-lz4MinMatch)
	}
	return size
}

func appendLZ4(dst, literals []byte, m match) []byte {
	length := max(m.length-lz4MinMatch, 0)
	literalNibble, lengthNibble := min(len(literals), lz4MaxNibble), min(length, lz4MaxNibble)
	dst = append(dst, byte(literalNibble<<4|lengthNibble))
	dst = appendExtension(dst, len(literals))
	dst = append(dst, literals...)
	if m.length == 0 {
		return dst
	}
	dst = binary.LittleEndian.AppendUint16(dst, uint16(m.distance))
	return appendExtension(dst, length)
}

// appendExtension appends the part of n that a nibble cannot hold.
func appendExtension(dst []byte, n int) []byte {
	rest := n - lz4MaxNibble
	for rest >= 0 {
		dst = append(dst, byte(min(rest, 255)))
		rest -= 255
	}
	return dst
}
