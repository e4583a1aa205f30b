package zlibstream

import "math"

const (
	// splitBits is what a new block must save: its header, and the time to build its tables.
	splitBits = 80 * 8
	// blockSymbols is how many symbols make a block full. One slice may come on top.
	blockSymbols = 60 << 10
	// maxSliceSymbols is more than a slice has: few tokens, then a token for each
	// byte of its last two steps, and then a run.
	maxSliceSymbols = leastTokens + 2*longStep + maxRun/maxMatch
	// maxTokens is for a full block, the slice after it, and a trial of that one.
	maxTokens = blockSymbols + 2*maxSliceSymbols + longestTrial
)

// A block is slices that are coded with one set of tables.
type block struct {
	start, end int // in the input
	parts      []part
	counts     symbolCounts
}

// A part is one slice of a block: plain bytes, or else a number of tokens.
type part struct {
	plain  []byte
	tokens int
}

type encoder struct {
	dst    []byte // what is left of the output
	block  block
	writer blockWriter
	slicer slicer
}

func newEncoder() *encoder {
	e := new(encoder)
	e.writer.buf = new(blockBuffer)
	e.slicer.tokens = make([]token, 0, maxTokens)
	return e
}

// A piece is a part of a stream's content, or all of it.
type piece struct {
	data  []byte
	start int  // the bytes of data before it are there only for matches to refer to
	last  bool // it ends the stream
}

// deflate writes the blocks for p in whole bytes, and reports whether dst held them.
func (e *encoder) deflate(dst []byte, p piece, level int) (n int, ok bool) {
	e.dst, e.writer.bits = dst, bitWriter{}
	defer e.release()
	if level == 0 || len(p.data) == p.start {
		ok = e.store(p.data[p.start:], p.last)
	} else {
		ok = e.compress(p, efforts[level])
	}
	return len(dst) - len(e.dst), ok
}

// release lets go of the caller's memory, so that a pooled encoder does not keep it alive.
func (e *encoder) release() {
	e.dst, e.slicer.src = nil, nil
	clear(e.block.parts[:cap(e.block.parts)])
}

// store writes src as it is. That always ends at a whole byte.
func (e *encoder) store(src []byte, endsStream bool) bool {
	for {
		size := min(len(src), math.MaxUint16)
		last := size == len(src)
		e.writer.writeStored(src[:size], last && endsStream)
		ok := e.flush(last)
		if last || !ok {
			return ok
		}
		src = src[size:]
	}
}

// compress gathers slices into blocks. A block ends before a slice that would
// cost less in one of its own.
func (e *encoder) compress(p piece, effort effort) bool {
	s, b := &e.slicer, &e.block
	s.reset(p, effort)
	*b = block{start: p.start, end: p.start, parts: b.parts[:0]}
	var next slice
	var joint symbolCounts
	for s.pos < len(p.data) {
		s.cut(&next)
		joint.join(&b.counts, &next.counts)
		saving := joint.ideal - b.counts.ideal - next.counts.ideal
		if b.counts.total >= blockSymbols || saving > splitBits {
			if !e.endBlock(false) {
				return false
			}
			s.tokens = append(s.tokens[:0], next.tokens...)
			joint = next.counts
		}
		b.add(&next)
		b.counts = joint
	}
	if p.last {
		return e.endBlock(true)
	}
	return e.endBlock(false) && e.store(nil, false)
}

func (b *block) add(s *slice) {
	b.end += len(s.data)
	if len(s.tokens) == 0 {
		b.parts = append(b.parts, part{plain: s.data})
	} else {
		b.parts = append(b.parts, part{tokens: len(s.tokens)})
	}
}

// endBlock writes the block and starts the next. It reports whether there was room.
func (e *encoder) endBlock(last bool) bool {
	b := &e.block
	e.writer.writeBlock(b, e.slicer.src[b.start:b.end], e.slicer.tokens, last)
	b.start, b.parts = b.end, b.parts[:0]
	return e.flush(last)
}

// flush moves the whole bytes that have been written to e.dst, if they fit.
func (e *encoder) flush(last bool) bool {
	w := &e.writer
	if last {
		w.bits = w.bits.finish(w.buf)
	}
	if w.bits.pos > len(e.dst) {
		return false
	}
	copy(e.dst, w.buf[:w.bits.pos])
	e.dst = e.dst[w.bits.pos:]
	w.bits.pos = 0
	return true
}
