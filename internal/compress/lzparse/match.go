package lzparse

import "github.com/h5filter/h5go/internal/compress/lz77"

const (
	maxSkip    = 80
	easyCredit = 16 // for a match that a thin search would have found too
	rareBits   = 32 // a match whose first four bytes cost this much is not there by chance, and needs no margin

	chainStreak = 4   // this many matches in a row start a chain
	chainLength = 128 // a match longer than this is worth a full search

	// Where a stretch shrinks to less than one part in richRatio, its few matches
	// are most of the result, and there is time to choose them well.
	richRatio     = 16
	sequenceBytes = 3       // about what a sequence takes
	firstSlack    = 512     // lets a short input start well
	maxSlack      = 4 << 10 // how soon a change in the data is followed
)

// A matcher chooses the matches of one input.
type matcher struct {
	Format
	Effort
	index
	src     []byte
	sample  sample
	recent  [2]int // the distances of the last matches
	drought int    // fruitless searches, less a credit for each match
	slack   int    // bytes matched lately, less richRatio times the bytes written

	sequences []Sequence
	literals  []byte
}

func (m *matcher) reset(src []byte, format Format, effort Effort) {
	m.Format, m.Effort, m.src = format, effort, src
	m.sample, m.recent, m.drought, m.slack = sample{}, [2]int{1, 1}, 0, firstSlack
	m.index.reset(len(src), format, effort)
}

// parse returns the sequences and literals of src[start:end].
func (m *matcher) parse(start, end int) ([]Sequence, []byte) {
	src := m.src[:end:end]
	m.sequences, m.literals = m.sequences[:0], m.literals[:0]
	anchor, streak := start, 0 // streak counts the matches since the last literal
	for pos := max(start, 1); pos+8 < end; {
		word := load64(src, pos)
		long, short := m.insert(pos, word)
		var best match
		if head := uint32(word); (load32(src, pos-m.distance(pos, short))^head)&m.shortMask == 0 ||
			load32(src, pos-m.recent[0]) == head || load32(src, pos-1) == head {
			best = m.search(best, src, pos, long, short)
		}
		if best.saving == 0 {
			pos += m.skip(word)
			continue
		}
		searched := pos
		for best.length < m.Lazy && pos+9 < end {
			searched++
			long, short := m.insert(searched, load64(src, searched))
			later := m.search(best, src, searched, long, short)
			if later.saving == best.saving {
				break
			}
			best, pos = later, searched
		}
		if m.slack > 0 {
			best = m.outreach(best, src, pos)
		}
		if streak++; pos > anchor {
			streak = 0
		}
		anchor = m.emit(anchor, pos, best)
		m.cover(searched+1, anchor)
		if m.Hasty && streak >= chainStreak && m.slack <= 0 {
			anchor = m.chain(src, anchor)
		}
		pos = anchor
	}
	if anchor == start {
		return nil, src[start:]
	}
	m.literals = append(m.literals, src[anchor:]...)
	return m.sequences, m.literals
}

// chain takes matches that follow one another with no literal between, as in the
// slowly changing bytes of a smooth signal, and returns where they end. Those are
// many, so it neither prices them nor looks for better ones.
func (m *matcher) chain(src []byte, pos int) int {
	sequences, recent := m.sequences, m.recent
	for pos+16 < len(src) {
		word := load64(src, pos)
		slot, _ := m.slots(word)
		d := m.distance(pos, *slot)
		if load64(src, pos-d) != word || word == 0 { // in sparse data, zeros lead to a poor match
			break
		}
		length := 8 + lz77.CommonPrefix(src[pos+8:], src[pos+8-d:])
		if length > chainLength || pos+length+8 > len(src) {
			break
		}
		*slot = m.base + uint32(pos)
		sequences = append(sequences, Sequence{0, uint32(length), uint32(d)})
		if d != recent[0] {
			recent = [2]int{d, recent[0]}
		}
		pos += length
		slot, _ = m.slots(load64(src, pos-2))
		*slot = m.base + uint32(pos-2)
	}
	m.sequences, m.recent = sequences, recent
	return pos
}

// emit adds a match found at pos, grown backwards over the literals that start
// at anchor, and returns its end.
func (m *matcher) emit(anchor, pos int, found match) int {
	src, end := m.src, pos+found.length
	for pos > anchor && pos > found.distance && src[pos-1] == src[pos-1-found.distance] {
		pos--
		found.saving += leastPrice
	}
	if n := len(m.literals); pos-anchor <= 16 && anchor+16 <= len(src) && n+16 <= cap(m.literals) {
		*(*[16]byte)(m.literals[n : n+16]) = [16]byte(src[anchor:])
		m.literals = m.literals[:n+pos-anchor]
	} else {
		m.literals = append(m.literals, src[anchor:pos]...)
	}
	m.sequences = append(m.sequences, Sequence{uint32(pos - anchor), uint32(end - pos), uint32(found.distance)})
	m.drought = max(0, m.drought-m.credit(found))
	m.slack = min(max(m.slack+end-pos-richRatio*(pos-anchor+sequenceBytes), -maxSlack), maxSlack)
	if found.distance != m.recent[0] {
		m.recent = [2]int{found.distance, m.recent[0]}
	}
	return end
}

// credit returns how many fruitless searches a match makes up for.
func (m *matcher) credit(found match) int {
	if found.length >= surelyPays || found.distance == 1 || found.distance == m.recent[0] {
		return easyCredit
	}
	margin := m.Margin
	if min(found.length, 4)*found.price >= (rareBits-m.Keenness)*bit {
		margin = min(margin, 0)
	}
	gain := max(found.saving/bit-margin, 0)
	// A thin search meets few of the short matches, so each stands for many.
	// A patient search has a longer drought to make up for.
	return gain + gain*max(m.longestSkip(), m.drought>>4)/2
}

func (m *matcher) longestSkip() int { return m.drought >> (m.Patience & 63) }

// skip returns the step after a fruitless search at word. Long steps vary with
// the data, so that the searches of a stretch and of its repeat fall in line.
func (m *matcher) skip(word uint64) int {
	m.drought = min(m.drought+1, maxSkip<<(m.Patience&63))
	return 1 + int(word*hashFactor>>32*uint64(m.longestSkip()+1)>>32)
}

// cover enters some positions of a match: its first, and more of its last the
// deeper the search.
func (m *matcher) cover(start, end int) {
	end = min(end, len(m.src)-7)
	if start >= end {
		return
	}
	m.insert(start, load64(m.src, start))
	for pos := max(start+1, end-2-2*m.Depth); pos < end; pos++ {
		m.insert(pos, load64(m.src, pos))
	}
}
