package zlibstream

// The encoder takes its input a slice at a time, and codes each either as tokens
// or as plain bytes. Many byte planes of shuffled numbers are noise, in which
// chance matches save nothing and slow both the writer and the reader. No rule for
// single matches tells those from the short matches that unshuffled numbers live
// on. So we try the search, compare the two sizes, and search less and less often
// for as long as plain bytes win and the data looks the same.

const (
	// A slice is a whole number of steps, so that it tends to end where a plane does.
	longStep, shortStep = 8 << 10, 4 << 10
	// shortInput is the longest that takes the short step.
	shortInput = 128 << 10
	// leastTokens is how many a slice needs for its counts to mean something.
	leastTokens = 512
	// maxRest is the most plain slices between two searches.
	maxRest = 31
	// warmUp is how much of the plain bytes before it a search can find matches in.
	warmUp = 2 << 10
	// Tokens must save one part in coldMargin. They gain more as the window fills,
	// so effort.margin holds only once they have won for warmBytes.
	coldMargin = 256
	warmBytes  = 16 << 10
	// Matches that lose by less than one part in nearMargin may still win with a full window.
	nearMargin = 16
)

// A slice is a stretch of the input, and the way to code it.
type slice struct {
	data   []byte
	tokens []token // none if it is plain
	counts symbolCounts
}

// A slicer cuts the input into slices.
type slicer struct {
	pos, step int
	rest      int  // how many more slices may go without a search
	lastRest  int  // what rest was last set to
	won       int  // for how many bytes in a row tokens have won
	trusted   int  // how many more slices may go without counting their bytes
	nearMiss  bool // the next search is to be a deep one, with a full window

	noise symbolCounts // of the last slice that was searched in vain
	scout scout
	pace  pace
	matcher
}

func (s *slicer) reset(p piece, e effort) {
	src := p.data
	s.src, s.effort, s.tokens = src, e, s.tokens[:0]
	s.chains.reset(len(src), e)
	s.linkUpTo(src, p.start)
	s.scout, s.pace, s.run = scout{}, pace{}, matchRun{}
	s.dense, s.nearMiss = false, false
	s.pos, s.rest, s.lastRest, s.won, s.trusted = p.start, 0, 0, 0, 0
	s.step = longStep
	if len(src) <= shortInput {
		s.step = shortStep
	}
}

// stepEnd returns where the step that goes on from pos ends. It leaves no short rest.
func (s *slicer) stepEnd(pos int) int {
	end := (pos + s.step + s.step/2) / s.step * s.step
	if end+s.step/2 > len(s.src) {
		return len(s.src)
	}
	return end
}

// cut sets next to the next slice. Its tokens are the last in s.tokens.
func (s *slicer) cut(next *slice) {
	start, reach := s.pos, warmUp
	resting := s.rest > 0
	if resting {
		end := s.stepEnd(start)
		promising, farthest := s.scout.scan(s.src, start, end)
		if !promising && s.takeNoise(next, end) {
			return
		}
		reach = max(reach, farthest)
	}

	// A sweep is also enough to tell whether noise has ended.
	s.maySweep = s.pace.sweeps() || s.lastRest > 0
	if s.nearMiss {
		reach, s.maySweep, s.nearMiss = maxDistance, false, false
	}
	if s.won == 0 { // after tokens, all that is not linked yet is the last period of a run
		s.passOver(start - reach)
	}
	s.search(next)
	if !s.plainWins(next) {
		s.adjustPace(next)
		s.rest, s.lastRest = 0, 0
		s.won += len(next.data)
		return
	}
	s.tokens = s.tokens[:len(s.tokens)-len(next.tokens)]
	next.tokens, next.counts = nil, s.noise
	s.lastRest = min(2*s.lastRest+3, maxRest)
	if s.won >= warmBytes {
		s.lastRest = maxRest // that was a fair trial
	}
	s.rest, s.won, s.pace = s.lastRest, 0, pace{}
	if !resting {
		s.scout.scan(s.src, start, s.pos) // so that it knows these bytes if they come again
	}
}

// takeNoise sets next to the plain bytes up to end, and reports whether they look
// like those that were last searched in vain. Only then does it move on.
func (s *slicer) takeNoise(next *slice, end int) bool {
	next.data, next.tokens = s.src[s.pos:end], nil
	next.counts.countBytes(next.data)
	if !next.counts.resembles(&s.noise) {
		s.lastRest = 0
		return false
	}
	s.rest--
	s.pos = end
	return true
}

// search sets next to the tokens of one step or more.
func (s *slicer) search(next *slice) {
	start, first := s.pos, len(s.tokens)
	s.tally = tally{}
	for s.pos < len(s.src) && len(s.tokens)-first < leastTokens {
		s.pos = s.parse(s.pos, s.stepEnd(s.pos))
	}
	next.data, next.tokens = s.src[start:s.pos], s.tokens[first:]
	next.counts.countTokens(&s.tally)
}

// plainWins reports whether a searched slice is as small without its tokens. If
// so, it leaves the counts of its bytes in s.noise.
func (s *slicer) plainWins(next *slice) bool {
	asTokens := next.counts.size()
	if asTokens < len(next.data) {
		return false // no byte takes less than a bit
	}
	// Counting takes time, so it is left out for a while after a clear win.
	if s.trusted > 0 && len(next.tokens) < len(next.data)/2 {
		s.trusted--
		return false
	}
	s.noise.countBytes(next.data)
	asBytes := s.noise.size()
	if asTokens < asBytes-asBytes/8 {
		s.trusted = 3
	}
	if s.won >= warmBytes {
		return asTokens > asBytes-asBytes/s.margin
	}
	if asTokens <= asBytes-asBytes/coldMargin {
		return false
	}
	manyMatches := len(next.tokens) < len(next.data)*2/3
	s.nearMiss = manyMatches && asTokens < asBytes+asBytes/nearMargin
	return true
}
