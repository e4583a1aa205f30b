package zlibstream

// Among noisy numbers the deep search takes several times as long as a sweep, and saves
// next to nothing. So now and then a slice is searched both ways. If the sweep does
// about as well, it takes the next slices, and more of them after each such trial.

const (
	// mostUntried is the most slices between two trials.
	mostUntried = 63
	// longestTrial is the longest slice to try. The ring has lost the links of a much longer one.
	longestTrial = maxDistance / 2
	// A slice whose tokens are more or fewer by one part in this many is another kind of data.
	likeDensity = 4
	// Before this position the deep search has few candidates, so a trial flatters the sweep.
	youngWindow = 12 << 10
)

// A pace is the outcome of the trials so far.
type pace struct {
	sweepWon bool // in the last trial
	density  int  // of the sweep's tokens in that trial
	untried  int  // how many more slices may go without a trial
	granted  int  // what untried was last set to
}

// sweeps reports whether the next slice may be swept.
func (p *pace) sweeps() bool { return p.sweepWon && p.untried > 0 }

// tokenDensity returns the number of tokens for every 64 KiB.
func tokenDensity(tokens, bytes int) int { return tokens << 16 / bytes }

// adjustPace learns from the last slice, which is coded as tokens.
func (s *slicer) adjustPace(last *slice) {
	p := &s.pace
	change := tokenDensity(len(last.tokens), len(last.data)) - p.density
	switch {
	case p.sweeps() && max(change, -change) > p.density/likeDensity:
		*p = pace{}
	case p.untried > 0:
		p.untried--
	case !s.maySweep && s.worthTrying(last):
		won, density := s.trySweep(last)
		if won != p.sweepWon {
			p.granted = 0
		}
		grant := min(4*p.granted+3, mostUntried)
		*p = pace{sweepWon: won, density: density, untried: grant, granted: grant}
	}
}

// worthTrying reports whether a sweep would be the quicker way through data like the
// last slice, and enough input is left for that to matter.
func (s *slicer) worthTrying(last *slice) bool {
	const longestMatchSymbol = literalSymbols - 1
	hasRuns := last.counts.literals[longestMatchSymbol] > 0
	return !hasRuns && s.shortTokens(len(last.tokens), len(last.data)) &&
		len(last.data) <= longestTrial && s.pos+2*s.step <= len(s.src)
}

// trySweep sweeps over the last slice, and throws those tokens away. It reports whether
// they are about as small as the slice's own, and their density.
func (s *slicer) trySweep(last *slice) (won bool, density int) {
	kept := len(s.tokens)
	s.tally, s.maySweep = tally{}, true
	start := max(s.pos-len(last.data), sweepStart)
	pos := start
	for pos < s.pos {
		// A run is not followed, since that would leave later positions without links.
		var longest int
		if pos, longest = s.tokenize(pos, min(pos+searchBatch, s.pos)); longest > 0 {
			s.addMatch(maxMatch, longest)
			pos += maxMatch
		}
	}
	density = tokenDensity(len(s.tokens)-kept, pos-start)
	s.tokens = s.tokens[:kept]

	var counts symbolCounts
	counts.countTokens(&s.tally)
	deepBits := (last.counts.ideal + last.counts.extra) * (pos - start) / len(last.data)
	allowedLoss := deepBits / s.sweepLoss
	if s.pos < youngWindow {
		allowedLoss /= 2
	}
	return counts.ideal+counts.extra <= deepBits+allowedLoss, density
}
