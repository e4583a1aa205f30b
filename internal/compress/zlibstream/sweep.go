package zlibstream

// A sweep is a quick search, which tries only the nearest candidate of each chain.
// Its kernel looks at all positions at once, so it suits data with short tokens.

const (
	// sweepGain is how many bytes longer a match must be to displace one that starts a byte earlier.
	sweepGain = 2
	// sweepStart is the first position that a sweep may start at. The kernel also looks at
	// those since the last multiple of it, and position 0 has no candidate.
	sweepStart = 32
)

// shortTokens reports whether so many tokens for so many bytes are found sooner by a sweep.
func (e *effort) shortTokens(tokens, bytes int) bool { return bytes <= tokens*e.sweptToken }

// sweep is tokenize with the quick search.
func (m *matcher) sweep(pos, stop int) (end, longest int) {
	if useKernels {
		n := len(m.tokens)
		room := m.tokens[n : n+stop-pos]
		added, end, longest := sweepKernel(&m.src[0], &m.links[0][0], &room[0], &m.tally, pos, stop)
		m.tokens = m.tokens[:n+added]
		return end, longest
	}
	for pos < stop {
		best := m.quickMatch(pos)
		if best.length < minMatch || m.quickMatch(pos+1).length >= best.length+sweepGain {
			m.addLiteral(m.src[pos])
			pos++
			continue
		}
		if best.length == glanceLength {
			best = m.measure(pos, best.distance)
		}
		if best.length == maxMatch {
			return pos, best.distance
		}
		m.addMatch(best.length, best.distance)
		pos += best.length
	}
	return pos, 0
}

// quickMatch returns the longer match of the nearest candidates, of up to glanceLength bytes.
func (m *matcher) quickMatch(pos int) match {
	short, long := m.nearest(shortChain, pos), m.nearest(longChain, pos)
	if long.length > short.length {
		return long
	}
	return short
}
