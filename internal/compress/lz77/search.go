package lz77

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

const (
	groupSize    = 4
	maxTableBits = 14
	hashPrime    = 0x9e3779b185ebca87
	// Every factor makes the strings of some numbers collide. With liblz4's, they are the
	// same numbers for both of us, so the sizes stay close.
	fiveBytePrime = 889523592379

	// C decoders of LZ4 need a block to end in endLiterals literals, and its
	// last match to start endMargin bytes before the end.
	endLiterals = 5
	endMargin   = 12
)

// A tuning sets how hard a search looks. The search probes groups of adjacent
// positions. After a group that finds nothing, the next starts step bytes on,
// and one more for every 1<<patience bytes since the last match, up to maxSkip,
// so that noise costs little.
type tuning struct {
	hashBytes, tableBits    int
	step, patience, maxSkip int
	mayHurry                bool // see hurry.go
}

// A match is length bytes that repeat those distance bytes back. With the
// literals before it, it makes a sequence.
type match struct{ length, distance int }

// A search cuts its input into sequences.
type search struct {
	// table holds, for each hash, the low 16 bits of its latest position. Taken
	// modulo the window, every entry names a position that a match can reach.
	table [1 << maxTableBits]uint16
	tuning
	format     format
	window     int // a power of two
	multiplier uint64
	shift      int

	src    []byte
	anchor int // the first byte that no sequence covers
	pos    int // the next position to probe
	review review
}

var searches = sync.Pool{New: func() any { return new(search) }}

// newSearch starts a search of src, which the caller must release.
func newSearch(src []byte, f format, window int, t tuning) *search {
	s := searches.Get().(*search)
	// A short input is not worth clearing a large table for.
	t.tableBits = min(t.tableBits, max(bits.Len(uint(len(src)))-2, 8))
	clear(s.table[:1<<t.tableBits])
	s.tuning, s.format, s.window = t, f, window
	// The multiplication pushes out all but the bytes to be hashed.
	unhashedBits := 64 - 8*t.hashBytes
	s.multiplier = uint64(hashPrime) >> unhashedBits << unhashedBits
	if t.hashBytes == 5 {
		s.multiplier = fiveBytePrime << unhashedBits
	}
	s.shift = 64 - t.tableBits
	s.src, s.anchor, s.pos, s.review = src, 0, 1, review{}
	return s
}

// startAt leaves the bytes before start out of the sequences, but lets matches refer to
// them. It enters one of their positions in the table for every step.
func (s *search) startAt(start, step int) {
	for pos := 0; pos < start; pos += step {
		s.note(pos)
	}
	s.anchor, s.pos = start, max(start, 1)
}

func (s *search) release() {
	s.src = nil
	searches.Put(s)
}

// next returns the next sequence for the caller to write, and where in dst it
// goes: a kernel may have written earlier ones from d on. The last sequence has
// only literals, and the zero match.
func (s *search) next(dst []byte, d int) (literals []byte, m match, at int) {
	lastGroup := len(s.src) - endMargin - (groupSize - 1)
	stop := lastGroup + 1
	kernelStop := stop - encodeMargin
	for s.pos < stop {
		if s.pos >= s.review.due {
			s.reviewStretch(d)
		}
		var end, distance int
		if useKernels && s.pos < kernelStop {
			d, end, distance = s.runKernel(dst, d, min(kernelStop, s.review.due))
		} else {
			distance = s.probe(min(stop, s.review.due))
			end = s.pos + s.format.minMatch()
		}
		if distance > lz4MaxDistance {
			s.pos++
		} else if distance > 0 {
			literals, m = s.take(end, distance)
			return literals, m, d
		}
	}
	return s.src[s.anchor:], match{}, d
}

// probe moves s.pos to the next match and returns its distance, or returns 0
// when no group that starts before stop has one.
func (s *search) probe(stop int) int {
	src, table := s.src, &s.table
	multiplier, shift, mask := s.multiplier, s.shift&63, -s.window
	unmatched := 8 * (4 - s.format.minMatch()) & 31 // the bits of four bytes that need not match
	pos := s.pos
	for pos < stop {
		for p := pos; p < pos+groupSize; p++ {
			word := load64(src, p)
			slot := &table[word*multiplier>>shift%uint64(len(table))]
			back := (int(*slot) - p) | mask
			*slot = uint16(p)
			difference := binary.LittleEndian.Uint32(src[p+back:p+back+4]) ^ uint32(word)
			if difference<<unmatched == 0 {
				s.pos = p
				return -back
			}
		}
		skip := (pos - s.anchor) >> (s.patience & 63)
		if skip >= s.maxSkip {
			skip = s.maxSkip + Wobble(pos)
		}
		pos += s.step + skip
	}
	s.pos = pos
	return 0
}

const wobbleFactor, wobbleBits = 0x27d4eb2f, 4

// Wobble returns a few bytes more to skip, which seem random. With even steps, the groups in
// a stretch of noise may all miss the bytes that were probed in an earlier copy of it.
// The bit shuffle makes such copies wherever two bits of the numbers are equal.
func Wobble(pos int) int { return int(uint32(pos) * wobbleFactor >> (32 - wobbleBits)) }

// take extends the match from s.pos to end in both directions, moves past it,
// and returns its sequence.
func (s *search) take(end, distance int) ([]byte, match) {
	src, start := s.src, s.pos
	floor := max(s.anchor, distance)
	for start > floor && src[start-1] == src[start-1-distance] {
		start--
	}
	end += CommonPrefix(src[end:len(src)-endLiterals], src[end-distance:])
	literals := src[s.anchor:start]
	s.anchor, s.pos = end, end
	// The search leaps over a match, so note its end for later ones, as the C coders do.
	if s.format == formatLZF {
		s.note(end - 1)
	} else {
		s.note(end - 2)
	}
	return literals, match{end - start, distance}
}

// note enters a position in the table, unless it is too near the end to hash.
func (s *search) note(pos int) {
	if pos+8 <= len(s.src) {
		s.table[load64(s.src, pos)*s.multiplier>>(s.shift&63)] = uint16(pos)
	}
}

func load64(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }
