package blosclz

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/compress/lz77"
)

const (
	maxTableBits = 14
	// minMatch is the number of bytes that must agree for a match. A far one and the
	// token for the next literals cost as much.
	minMatch = 5
	// multiplier hashes the first minMatch bytes of a word, and pushes out the rest.
	multiplier = 0x9e3779b97f4a7c15 << (64 - 8*minMatch) % (1 << 64)

	// The search probes groups of adjacent positions. After a group that finds
	// nothing it skips ahead, the further the longer ago the last good match was,
	// so that noise costs little. Shorter matches than goodMatch occur by chance.
	groupSize = 4
	goodMatch = 7
	// A match of this length often ends where one run meets the next. The search goes on from
	// its last byte, and so finds where the same two runs met before.
	longMatch = 8

	// A stream that saves less than this part of its length is not worth decoding.
	leastGain = 32

	// probeMargin is the room for a group's 64-bit loads and a last literal.
	probeMargin = groupSize + 8
	// encodeMargin is how far the kernel may read past its stop, and write past its tokens.
	encodeMargin = 64
)

// LastHastyLevel is the highest level at which the search judges data by a part
// of it, as the C library does. Matches that save little cost the most time, in both
// directions. So after two steps that each save less than a fairGain part of their length,
// the search hurries over the next steps, and over more of them each time.
const LastHastyLevel = 6

const fairGain, stepBytes, mostHastySteps = 8, 4 << 10, 32

// hasty is the effort for those steps. It still finds long matches.
var hasty = effort{patience: 0, maxSkip: 193}

// An effort sets how closely a search looks. It skips one byte for every
// 1<<patience since the last good match, up to maxSkip.
type effort struct{ patience, maxSkip int }

// efforts is indexed by level.
var efforts = [...]effort{
	1: {5, 64}, 2: {5, 64}, 3: {5, 64},
	4: {6, 48}, 5: {6, 48}, 6: {6, 48},
	7: {8, 24}, 8: {8, 24}, 9: {8, 16},
}

// An encoder cuts its input into literals and matches, greedily.
type encoder struct {
	// table holds, for each hash, the low 16 bits of its latest position. Taken
	// modulo 65536, every entry names a position that a match can reach.
	table [1 << maxTableBits]uint16
	effort
	hashShift int

	d      int // the length of the stream so far
	anchor int // the first byte that no token covers
	pos    int // where the next group starts
	good   int // where the search went on after the last good match
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Bound returns the room that Compress needs for n bytes.
func Bound(n int) int { return n + n/maxLiterals + 1 + encodeMargin }

// Compress writes src, of up to 2 GiB, as one stream at the start of dst. It
// returns the stream's length, or 0 if src hardly shrinks. dst holds at
// least Bound(len(src)) bytes, and all of those may be overwritten. Higher levels,
// from 1 to 9, search longer before they skip ahead.
func Compress(dst, src []byte, level int) int {
	dst = dst[:len(dst):len(dst)][:Bound(len(src))]
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.reset(len(src), level)

	end := len(src) - probeMargin + 1
	for hastySteps := 0; e.pos < end; {
		if e.step(dst, src, end) >= stepBytes/fairGain || level > LastHastyLevel {
			hastySteps = 0
			continue
		}
		e.hurry(dst, src, end, hastySteps)
		hastySteps = min(4*hastySteps+2, mostHastySteps)
	}

	rest := src[e.anchor:]
	controlBytes := (len(rest) + maxLiterals - 1) / maxLiterals
	if e.d+controlBytes+len(rest) >= len(src)-len(src)/leastGain {
		return 0
	}
	stream := appendLiterals(dst[:e.d], rest)
	stream[0] |= marker
	return len(stream)
}

// reset prepares for an input of n bytes.
func (e *encoder) reset(n, level int) {
	// A short input is not worth clearing a large table for.
	tableBits := min(maxTableBits, bits.Len(uint(n))+1)
	clear(e.table[:1<<tableBits])
	e.hashShift = 64 - tableBits
	e.effort = efforts[level]
	e.d, e.anchor, e.pos, e.good = 0, 0, 1, 0
}

// saved returns how much shorter the stream so far is than what it covers.
func (e *encoder) saved() int { return e.anchor - e.d }

// step searches the next stepBytes before end, and returns how many bytes that saved.
func (e *encoder) step(dst, src []byte, end int) int {
	before := e.saved()
	e.run(dst, src, min(e.pos+stepBytes, end))
	return e.saved() - before
}

// hurry takes that many hasty steps, or fewer if the data begins to shrink.
func (e *encoder) hurry(dst, src []byte, end, steps int) {
	usual := e.effort
	e.effort = hasty
	for range steps {
		if e.step(dst, src, end) >= stepBytes/leastGain {
			break
		}
	}
	e.effort = usual
}

// run writes the tokens for the matches in the groups that start before stop.
func (e *encoder) run(dst, src []byte, stop int) {
	kernelStop := min(stop, len(src)-encodeMargin)
	if useKernels && e.pos < kernelStop {
		e.d, e.anchor, e.pos, e.good = encodeTokens(dst, src, &e.table[0],
			e.d, e.anchor, e.pos, e.good, kernelStop, e.hashShift, e.patience, e.maxSkip)
	}
	for {
		distance := e.search(src, stop)
		if distance == 0 {
			return
		}
		e.take(dst, src, distance)
	}
}

// slot returns the table's entry for a position's first bytes.
func (e *encoder) slot(word uint64) *uint16 {
	hash := word * multiplier >> (e.hashShift & 63)
	return &e.table[hash%uint64(len(e.table))]
}

// search moves e.pos to the next match and returns its distance. It returns 0 if
// no group that starts before stop has one.
func (e *encoder) search(src []byte, stop int) int {
	group := e.pos
	for group < stop {
		for pos := group; pos < group+groupSize; pos++ {
			word := load64(src, pos)
			slot := e.slot(word)
			distance := int(uint16(pos)-*slot-1) + 1
			*slot = uint16(pos)
			if (load64(src, pos-distance)^word)<<(64-8*minMatch) == 0 {
				e.pos = pos
				return distance
			}
		}
		skip := (group - e.good) >> (e.patience & 63)
		group += groupSize
		if skip >= e.maxSkip {
			skip = e.maxSkip + lz77.Wobble(group)
		}
		group += skip
	}
	e.pos = group
	return 0
}

// take extends the match at e.pos in both directions, and writes it after the
// literals before it. It leaves the last byte of src for a literal.
func (e *encoder) take(dst, src []byte, distance int) {
	start, end := e.pos, e.pos+minMatch
	end += lz77.CommonPrefix(src[end:len(src)-1], src[end-distance:])
	start = max(start, e.anchor)
	earliest := max(e.anchor, distance)
	for start > earliest && src[start-1] == src[start-1-distance] {
		start--
	}
	stream := appendLiterals(dst[:e.d], src[e.anchor:start])
	stream = appendMatch(stream, end-start, distance)
	e.d, e.anchor, e.pos = len(stream), end, end
	if end-start >= longMatch {
		e.pos--
	}
	if end-start >= goodMatch {
		e.good = e.pos
	}

	// The search leaps over a match, so note its end for later ones. From two bytes
	// before the next probe, that one can go on with a run of 16-bit numbers.
	if end+8 <= len(src) {
		*e.slot(load64(src, e.pos-2)) = uint16(e.pos - 2)
	}
}

func load64(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }

func appendLiterals(stream, literals []byte) []byte {
	for run := range slices.Chunk(literals, maxLiterals) {
		stream = append(stream, byte(len(run)-1))
		stream = append(stream, run...)
	}
	return stream
}

func appendMatch(stream []byte, length, distance int) []byte {
	code, near := length-lengthBias, min(distance, farBase)-1
	stream = append(stream, byte(min(code, longCode)<<codeShift|near>>8))
	for rest := code - longCode; rest >= 0; rest -= 255 {
		stream = append(stream, byte(min(rest, 255)))
	}
	stream = append(stream, byte(near))
	if distance >= farBase {
		stream = binary.BigEndian.AppendUint16(stream, uint16(distance-farBase))
	}
	return stream
}
