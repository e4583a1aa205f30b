// Package lzparse turns data into the blocks of literals and matches that deflate
// and Zstandard code.
//
// It is made for arrays of numbers, shuffled or not. Their byte planes differ
// widely, so a block ends where the literals' statistics change. Many planes are
// noise, in which chance matches save nothing and slow the reader, so a match must
// be cheaper than its bytes, and the search thins out where it finds few such.
package lzparse

import "github.com/h5filter/h5go/internal/compress/entropy"

// MaxBlock is the most data that one Block covers.
const MaxBlock = 128 << 10

// A Sequence is some literals and then a match.
type Sequence struct{ Literals, Length, Distance uint32 }

// A Block is a stretch of data that is best coded with one set of tables.
type Block struct {
	Data      []byte
	Sequences []Sequence
	Literals  []byte            // those of each sequence, then those after the last
	Counts    entropy.Histogram // of Literals
	Last      bool
}

// Format describes what matches cost in the format being written.
type Format struct {
	MinMatch   int  // 3 or 4
	SymbolBits int  // what a match takes beyond the logarithm of its distance
	Window     int  // the greatest distance
	Repeats    bool // recent distances are cheap, and a long match states its distance once
}

// Effort says how hard to search.
type Effort struct {
	TableBits int  // the largest size of the hash tables, as a power of two
	Depth     int  // how many older candidates to try after the newest
	Lazy      int  // a match shorter than this may give way to one that starts a byte later
	Patience  int  // the step grows by one for every 1<<Patience fruitless searches
	Margin    int  // a match that saves no more bits than this does not make the search denser
	Keenness  int  // how many bits sooner a match counts as rare, which spares it the margin
	Hasty     bool // where matches follow one another, take the first that is found; Depth must be 0
}

// A Parser yields the blocks of one input after another, reusing its memory.
// The blocks do not depend on earlier inputs.
type Parser struct {
	matcher
	splitter
	parsed int // how much of src the splitter has been given
}

// Reset starts on src.
func (p *Parser) Reset(src []byte, format Format, effort Effort) {
	p.matcher.reset(src, format, effort)
	p.splitter.reset(nil, nil, nil)
	p.parsed = 0
}

// Release lets go of the input, so that a pooled Parser does not keep it alive.
func (p *Parser) Release() {
	p.src = nil
	p.splitter.reset(nil, nil, nil)
}

// Next returns the next block, which is valid until the next call. It must not
// be called after the last. Empty input has one empty block.
func (p *Parser) Next() *Block {
	if len(p.rest.Data) == 0 {
		start := p.parsed
		p.parsed = min(start+MaxBlock, len(p.src))
		sequences, literals := p.parse(start, p.parsed)
		p.splitter.reset(p.src[start:p.parsed], sequences, literals)
	}
	b := p.cut()
	b.Last = p.parsed == len(p.src) && len(p.rest.Data) == 0
	return b
}
