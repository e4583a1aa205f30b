package lzparse

import (
	"math/bits"

	"github.com/h5filter/h5go/internal/compress/lz77"
)

// A match is a candidate, with what it saves over literals at a price each.
type match struct{ length, distance, saving, price int }

// search returns the match at pos that saves most, if that beats best. long and
// short are the entries that pos replaced in the index.
func (m *matcher) search(best match, src []byte, pos int, long, short uint32) match {
	head := load32(src, pos)
	if d := m.recent[0]; load32(src, pos-d) == head {
		best = m.better(best, src, pos, d)
	}
	if d := m.recent[1]; load32(src, pos-d) == head {
		best = m.better(best, src, pos, d)
	}
	if load32(src, pos-1) == head && m.recent[0] != 1 && m.recent[1] != 1 {
		best = m.better(best, src, pos, 1)
	}
	for depth, d := m.Depth, m.distance(pos, long); ; depth-- {
		// Only a candidate that reaches past the best so far can beat it.
		at := pos + max(best.length-3, 4)
		if at+4 > len(src) {
			break
		}
		if load32(src, at-d) == load32(src, at) {
			best = m.better(best, src, pos, d)
		}
		if depth == 0 || d >= min(len(m.older), pos) {
			break
		}
		d = m.distance(pos, m.older[(pos-d)&(len(m.older)-1)])
	}
	if best.length < 8 {
		if d := m.distance(pos, short); (load32(src, pos-d)^head)&m.shortMask == 0 {
			best = m.better(best, src, pos, d)
		}
	}
	return best
}

// outreach improves on best with the places where the bytes across its end were
// seen. In runs and periodic data those bytes tell candidates apart, and the first do not.
func (m *matcher) outreach(best match, src []byte, pos int) match {
	const rounds = 4
	for range rounds {
		at, before := pos+best.length-2, best.saving
		if at+8 > len(src) {
			break
		}
		word := load64(src, at)
		long, short := m.slots(word)
		if d := m.distance(at, *short); d <= pos && (load32(src, at-d)^uint32(word))&m.shortMask == 0 {
			best = m.better(best, src, pos, d)
		}
		for depth, d := m.Depth, m.distance(at, *long); d <= pos && load32(src, at-d) == uint32(word); depth-- {
			best = m.better(best, src, pos, d)
			if depth == 0 || d >= len(m.older) {
				break
			}
			d = m.distance(at, m.older[(at-d)&(len(m.older)-1)])
		}
		if best.saving == before {
			break
		}
	}
	return best
}

// better returns the match at a distance if that saves more than best.
func (m *matcher) better(best match, src []byte, pos, distance int) match {
	word := load64(src, pos)
	length := bits.TrailingZeros64(word^load64(src, pos-distance)) >> 3
	if length == 8 {
		if !m.Repeats && distance > nearDistance {
			src = src[:min(len(src), pos+pieceLength)]
		}
		length += lz77.CommonPrefix(src[pos+8:], src[pos+8-distance:])
	}
	if pos >= m.sample.end && length < surelyPays {
		m.sample.take(m.src, pos)
	}
	price := m.sample.meanPrice(word)
	saving := length*price - m.matchPrice(length, distance)
	if saving <= best.saving || length < m.MinMatch {
		return best
	}
	return match{length, distance, saving, price}
}
