package lzparse

import "github.com/h5filter/h5go/internal/compress/entropy"

// splitBits is what a new block must save: its tables, and the time to build them.
const splitBits = 110 * 8

// A splitter cuts parsed data into blocks. It takes the literals a slice at a
// time, and ends a block before a slice that would cost less in one of its own,
// for its literals or for how often matches come between them.
type splitter struct {
	block, rest Block // rest.Counts has only the first slice
	slice       int
}

func (s *splitter) reset(data []byte, sequences []Sequence, literals []byte) {
	s.rest.Data, s.rest.Sequences, s.rest.Literals = data, sequences, literals
	s.block.Data, s.block.Literals = nil, nil
	switch n := len(literals); {
	case n > 64<<10:
		s.slice = 8 << 10
	case n > 16<<10:
		s.slice = 4 << 10
	default:
		s.slice = 2 << 10
	}
	if len(data) > 0 {
		s.countSlice(0)
	}
}

// countSlice counts the slice that starts at a literal, and returns its end.
func (s *splitter) countSlice(start int) int {
	end := s.sliceEnd(start)
	s.rest.Counts.Count(s.rest.Literals[start:end])
	return end
}

func (s *splitter) sliceEnd(start int) int {
	if len(s.rest.Literals)-start < s.slice+s.slice/16 {
		return len(s.rest.Literals)
	}
	return start + s.slice
}

// cut takes the first block off the rest.
func (s *splitter) cut() *Block {
	b := &s.block
	if len(s.rest.Data) == 0 {
		*b = Block{}
		return b
	}
	*b = s.rest
	n, size := s.sliceEnd(0), -1
	matches := matchCounter{sequences: b.Sequences}
	for n < len(b.Literals) {
		if size < 0 {
			size = entropy.Bits(b.Counts[:])
		}
		end := s.countSlice(n)
		var joint entropy.Histogram
		for i := range joint {
			joint[i] = b.Counts[i] + s.rest.Counts[i]
		}
		jointSize := entropy.Bits(joint[:])
		before := matches.upTo(n)
		all := matches.upTo(end)
		mixing := mixBits(end, all) - mixBits(n, before) - mixBits(end-n, all-before)
		// No slice costs less than nothing, which spares some the closer look.
		if extra := jointSize - size + mixing - splitBits; extra > 0 && extra > entropy.Bits(s.rest.Counts[:]) {
			s.cutAt(n)
			return b
		}
		b.Counts, size, n = joint, jointSize, end
	}
	s.rest.Data = nil
	return b
}

// cutAt ends the block, and starts the rest, at the literal with index n.
func (s *splitter) cutAt(n int) {
	b, rest := &s.block, &s.rest
	i, length, loose := 0, n, uint32(n)
	for ; i < len(b.Sequences) && b.Sequences[i].Literals <= loose; i++ {
		loose -= b.Sequences[i].Literals
		length += int(b.Sequences[i].Length)
	}
	b.Data, rest.Data = b.Data[:length], b.Data[length:]
	b.Literals, rest.Literals = b.Literals[:n], b.Literals[n:]
	b.Sequences, rest.Sequences = b.Sequences[:i], b.Sequences[i:]
	if len(rest.Sequences) > 0 {
		rest.Sequences[0].Literals -= loose
	}
}

// mixBits returns what it takes to tell so many literals and matches apart.
func mixBits(literals, matches int) int {
	return entropy.Bits([]uint32{uint32(literals), uint32(matches)})
}

// A matchCounter goes through sequences by their literals.
type matchCounter struct {
	sequences         []Sequence
	matches, literals int // passed so far
}

// upTo returns how many matches come before the literal with index n, which must not fall.
func (c *matchCounter) upTo(n int) int {
	for ; c.matches < len(c.sequences) && c.literals+int(c.sequences[c.matches].Literals) <= n; c.matches++ {
		c.literals += int(c.sequences[c.matches].Literals)
	}
	return c.matches
}
