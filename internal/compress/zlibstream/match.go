package zlibstream

import (
	"github.com/h5filter/h5go/internal/compress/lz77"
)

const (
	// searchReach is how far past a token's start the search reads links.
	searchReach = maxMatch + 2
	// linkBatch is how many positions are linked ahead at most, and searchBatch how many are searched at a time.
	linkBatch   = 1 << 10
	searchBatch = linkBatch / 2
	// tokenizeMargin is how far past a token's start the kernel reads the input.
	tokenizeMargin = 2 * maxMatch
)

// A matcher turns its input into tokens, with the lazy matching of RFC 1951, section 4.
type matcher struct {
	effort
	tokenList
	src []byte
	chains

	maySweep bool     // a sweep is good enough for this data
	dense    bool     // the last batch had short tokens, and no run
	run      matchRun // the latest
}

// A matchRun is a row of matches of the greatest length, at one distance.
type matchRun struct{ start, end, distance int }

// parse adds the tokens that start from pos up to end, and returns where the last one ends.
func (m *matcher) parse(pos, end int) int {
	if pos == 0 && end > 0 {
		m.addLiteral(m.src[0])
		pos++
	}
	searchEnd := min(end, len(m.src)-hashReach)
	for pos < searchEnd {
		if m.linked < pos+searchReach+searchBatch {
			m.linkUpTo(m.src, pos+searchReach+linkBatch)
		}
		stop := min(searchEnd, pos+searchBatch)
		var longest int
		pos, longest = m.tokenize(pos, stop)
		if longest > 0 {
			pos = m.followRun(pos, longest)
		}
	}
	for ; pos < end; pos++ {
		m.addLiteral(m.src[pos])
	}
	return pos
}

// tokenize adds the tokens that start from pos up to stop, and returns where the
// last one ends. It stops early at a match of the greatest length, which it does
// not add, and then returns that one's place and distance.
func (m *matcher) tokenize(pos, stop int) (end, longest int) {
	before := len(m.tokens)
	if m.maySweep && m.dense && pos >= sweepStart && stop+tokenizeMargin <= len(m.src) {
		end, longest = m.sweep(pos, stop)
	} else {
		end, longest = m.searchDeeply(pos, stop)
	}
	m.dense = longest == 0 && m.shortTokens(len(m.tokens)-before, end-pos)
	return end, longest
}

// searchDeeply is tokenize with all of the effort.
func (m *matcher) searchDeeply(pos, stop int) (end, longest int) {
	if useKernels && stop+tokenizeMargin <= len(m.src) {
		return m.runKernel(pos, stop)
	}
	for pos < stop {
		best := m.glance(pos)
		if best.score <= m.noScore {
			best = m.secondLook(pos)
		}
		if best.distance == 0 {
			m.addLiteral(m.src[pos])
			pos++
			continue
		}
		best = m.deepen(best, pos, m.depthAt(pos))
		for best.length < m.lazy && pos+1 < stop {
			later := m.glance(pos + 1)
			if later.score <= best.score+m.lazyGain {
				later = match{length: best.length, score: best.score + m.lazyGain} // the one to beat
			}
			later = m.deepen(later, pos+1, m.lazyDepth)
			if later.distance == 0 {
				break
			}
			m.addLiteral(m.src[pos])
			best = later
			pos++
		}
		if best.length == maxMatch {
			return pos, best.distance
		}
		m.addMatch(best.length, best.distance)
		pos += best.length
	}
	return pos, 0
}

// runKernel does the work of searchDeeply in assembly.
func (m *matcher) runKernel(pos, stop int) (end, longest int) {
	n := len(m.tokens)
	room := m.tokens[n : n+stop-pos]
	added, end, longest := tokenizeKernel(&m.src[0], &m.links[0][0], &room[0], &m.tally, pos, stop, m.effort)
	m.tokens = m.tokens[:n+added]
	return end, longest
}

// maxRun is the most that followRun takes at once, which bounds its tokens.
const maxRun = 1024 * maxMatch

// followRun adds the match of the greatest length at pos, and more of them for
// as long as it goes on. It returns where they end.
func (m *matcher) followRun(pos, distance int) int {
	// Parts of a run may repeat from nearer by, for fewer bits. So the search goes on
	// until it has found this distance for a whole period.
	if pos != m.run.end || distance != m.run.distance {
		m.run = matchRun{start: pos, distance: distance}
	}
	count := 1
	if pos-m.run.start >= distance {
		ahead := m.src[pos:min(pos+maxRun, len(m.src))]
		count = lz77.CommonPrefix(ahead, m.src[pos-distance:]) / maxMatch
	}
	for range count {
		m.addMatch(maxMatch, distance)
	}
	pos += count * maxMatch
	m.run.end = pos
	// The last period of a run has all its strings.
	m.passOver(pos - distance - maxMatch)
	return pos
}
