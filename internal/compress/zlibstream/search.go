package zlibstream

import (
	"math/bits"

	"github.com/h5filter/h5go/internal/compress/lz77"
)

// A match's score stands for the bits that it saves. It rises by byteScore for
// each byte, and falls by one for each doubling of the distance.
const byteScore = 4

// runDepth is added to the depth of a search that starts with a match that overlaps
// its source. The nearest candidate of a run says nothing of what follows the run.
const runDepth = 6

// runPeriod is the longest period of what counts as a run. Numbers of eight bytes do not
// count: where they repeat, the nearest candidate is often the best, and a leap would miss it.
const runPeriod = 4

// glanceLength is how many bytes of the nearest candidates are compared at first.
const glanceLength = 8

type match struct{ length, distance, score int }

func rated(length, distance int) match {
	return match{length, distance, byteScore*length + bits.LeadingZeros32(uint32(distance))}
}

// glance returns the better match at pos with the nearest candidate of either
// chain, or the zero match.
func (m *matcher) glance(pos int) match {
	best, long := m.nearest(shortChain, pos), m.nearest(longChain, pos)
	if best.length < minMatch || long.score > best.score {
		best = long
	}
	switch {
	case best.length < minMatch:
		return match{}
	case best.length == glanceLength:
		return m.measure(pos, best.distance)
	}
	return best
}

func (m *matcher) nearest(chain, pos int) match {
	distance := m.links[chain][pos&ringMask].nearest()
	difference := load64(m.src, pos) ^ load64(m.src, pos-distance)
	found := rated(bits.TrailingZeros64(difference)/8, distance)
	// A match that fills the glance may be much longer, so it beats all that do not.
	found.score += 2 * (found.length & glanceLength)
	return found
}

// secondLook returns a match of four bytes or more with the second candidate of
// the short chain, or the zero match. In data of many values the tables are
// crowded, and the first candidate often has only its hash in common with pos.
func (m *matcher) secondLook(pos int) match {
	links := &m.links[shortChain]
	distance := links[pos&ringMask].nearest()
	distance += int(links[(pos-distance)&ringMask]) + 1
	distance = min(distance, pos, maxDistance)
	if load32(m.src, pos-distance) != load32(m.src, pos) {
		return match{}
	}
	return m.measure(pos, distance)
}

// measure returns the whole match at a distance.
func (m *matcher) measure(pos, distance int) match {
	ahead := m.src[pos:min(pos+maxMatch, len(m.src))]
	return rated(lz77.CommonPrefix(ahead, m.src[pos-distance:]), distance)
}

// depthAt returns how many candidates to try for the first match at pos.
//
// A short search is enough as long as the long chain passes over most of the short one.
// Among wide numbers of few values it does not, since a long string holds no more than
// a short one. The two chains then start with the same candidate.
func (m *matcher) depthAt(pos int) int {
	if m.links[shortChain][pos&ringMask] == m.links[longChain][pos&ringMask] {
		return m.crowdedDepth
	}
	return m.depth
}

// deepen tries up to depth more candidates at pos. It returns the best match, or
// best itself if none scores more. A best with no distance is only a mark to beat.
func (m *matcher) deepen(best match, pos, depth int) match {
	if best.distance > 0 && best.distance < best.length {
		depth += runDepth
	}
	farthest := min(pos, maxDistance)
	for depth > 0 && best.length < maxMatch && pos+best.length+hashReach <= len(m.src) {
		chain, start, distance := m.chooseChain(best, pos)
		if chain == shortChain {
			depth = min(depth, m.shortDepth)
		}
		// A longer match has these four bytes, of which best lacks the last.
		lastBytes := pos + best.length - 3
		last := load32(m.src, lastBytes)
		for depth > 0 {
			depth--
			distance += int(m.links[chain][(start-distance)&ringMask]) + 1
			if distance > farthest {
				return best
			}
			if load32(m.src, lastBytes-distance) != last {
				continue
			}
			found := m.measure(pos, distance)
			if found.score > best.score && found.length >= minMatch {
				best = found
				break
			}
		}
	}
	return best
}

// chooseChain returns a place on a chain that every match longer than best is on:
// that of the string at start, from the given distance on. Such a match has all of
// best's strings, and the one that ends with the first byte that best lacks. The
// string with the longest link is likely the rarest, and has the fewest poor candidates.
func (m *matcher) chooseChain(best match, pos int) (chain, start, distance int) {
	end := pos + best.length + 1
	chain, start = longChain, end-m.longBytes
	if start < pos {
		chain, start = shortChain, end-minMatch
	}
	links := &m.links[chain]
	surveyEnd := min(max(start-1, pos), pos+m.survey)
	// The chain of a string inside a run has every position of every such run. The
	// run's end leads straight to the matches that matter.
	leapEnd := min(pos+m.leap, len(m.src)-hashReach)
	for start < leapEnd && links[start&ringMask] < runPeriod {
		start++
	}
	longest := links[start&ringMask]
	for inside := pos; inside <= surveyEnd; inside++ {
		next := links[(inside-best.distance)&ringMask]
		if next > longest {
			longest, start, distance = next, inside, best.distance
		}
	}
	return chain, start, distance
}
