package lz77

// Noise of few values has a chance match every few hundred bytes. Each saves a byte
// or two, and makes the search look closely again. So a search that may hurry
// reviews what it has saved after every stretch.

const (
	stretchBytes = 16 << 10
	// A stretch must save one part in leastGain to be worth a close search.
	leastGain = 64
	// After one that saves half of its bytes, the next is this many times as long.
	easyStretch = 8
	// mostHastyStretches is the most stretches between two that are searched closely.
	mostHastyStretches = 8

	hastyPatience, hastyMaxSkip = 2, 512
)

// A review is what a search knows of its last stretches.
type review struct {
	due     int // where the present stretch ends
	saved   int // by the sequences before it
	hasty   int // how many stretches are left to hurry over, this one included
	granted int // what hasty was last set to
	usual   tuning
}

// reviewStretch sets how to search the next stretch. The sequences so far take d bytes.
func (s *search) reviewStretch(d int) {
	r := &s.review
	if !s.mayHurry {
		r.due = s.pos + kernelWindow
		return
	}
	gain := s.anchor - d - r.saved
	switch {
	case r.due == 0:
		r.usual = s.tuning
	case gain >= stretchBytes/leastGain:
		r.hasty, r.granted = 0, 0
	case r.hasty > 0:
		r.hasty--
	default:
		r.granted = min(2*r.granted+1, mostHastyStretches)
		r.hasty = r.granted
	}
	r.due, r.saved = s.pos+stretchBytes, r.saved+gain
	if gain >= stretchBytes/2 {
		r.due = s.pos + easyStretch*stretchBytes
	}
	s.tuning = r.usual
	if r.hasty > 0 {
		s.patience, s.maxSkip = hastyPatience, hastyMaxSkip
	}
}
