package bloscchunk

import (
	"bytes"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
)

// A Plan says how to write one chunk.
type Plan struct {
	Format Format
	// Settings must pass Check.
	Settings
	// ElemSize is a result of HeaderElemSize.
	ElemSize int
	// Block is the length of a whole block. It is from 1 to the chunk's length,
	// and a multiple of ElemSize if it is larger.
	Block int
	// Split asks for a stream for each byte of an element, where the format allows.
	Split bool
	// Slab is 0, or else the data is a row of slabs of this many bytes. Each is
	// then padded with zeros to a whole number of blocks.
	Slab int
}

// Length returns the decoded length of the chunk for n bytes, with its padding.
func (p Plan) Length(n int) int {
	if p.Slab == 0 {
		return n
	}
	return n / p.Slab * p.blocksInSlab() * p.Block
}

func (p Plan) blocksInSlab() int { return (p.Slab-1)/p.Block + 1 }

// header returns the header of the compressed chunk for n bytes.
func (p Plan) header(n int) header {
	h := header{format: p.Format, elemSize: p.ElemSize, length: p.Length(n), block: p.Block}
	h.filters[lastSlot] = filter{byte(p.Shuffle), p.ElemSize}
	h.flags = compressors[p.Codec].format << streamFormatShift
	switch {
	case p.Format == Blosc2:
		h.flags |= flagsOfBlosc2
	case p.Shuffle == ByteShuffle:
		h.flags |= flagByteShuffle
	case p.Shuffle == BitShuffle:
		h.flags |= flagBitShuffle
	}
	// Readers of Blosc 1 apply the rule of splittable themselves, and the oldest
	// do not know the flag.
	if !p.Split || p.Format == Blosc2 && !h.splittable() {
		h.flags |= flagNoSplit
	}
	return h
}

// Room returns the length of the dst that Compress or Store needs for n bytes.
func (p Plan) Room(n int) int {
	h := p.header(n)
	return h.offsetAt(h.blocks()) + encoding{header: h}.Room(h.blocks())
}

// Store writes src as it is at the start of dst, and returns the chunk's length.
func (p Plan) Store(dst, src []byte) int {
	h := p.header(len(src))
	h.flags |= flagStored
	chunk := dst[:p.Format.HeaderSize()+h.length]
	h.put(chunk)
	body := chunk[p.Format.HeaderSize():]
	if h.length == len(src) {
		copy(body, src)
		return len(chunk)
	}
	padded := p.Length(p.Slab)
	for slab := range slices.Chunk(src, p.Slab) {
		copy(body, slab)
		clear(body[len(slab):padded])
		body = body[padded:]
	}
	return len(chunk)
}

// Compress writes src at the start of dst, and returns the chunk's length. That
// is 0 if src is better stored: at level 0, or if it does not shrink.
func (p Plan) Compress(out codec.Output, dst, src []byte) (int, error) {
	if p.Level == 0 || len(src) == 0 {
		return 0, nil
	}
	h := p.header(len(src))
	first := h.offsetAt(h.blocks())
	e := encoding{header: h, plan: p, src: src, index: dst[:first]}
	n, err := blockwise.Pack(out, dst[first:], h.blocks(), h.block, e)
	if err != nil || first+n >= p.Format.HeaderSize()+len(src) {
		return 0, err
	}
	end := first
	for i := range h.blocks() {
		entry := dst[h.offsetAt(i):]
		length := word(entry)
		putWord(entry, end)
		end += length
	}
	h.put(dst[:end])
	return end, nil
}

// encoding is the job of compressing the blocks of src.
type encoding struct {
	header
	plan Plan
	src  []byte
	// index is the chunk up to its first block. The job leaves each block's stored
	// length where its offset belongs, since it cannot know that yet.
	index []byte
}

func (e encoding) Room(end int) int {
	whole := min(end, e.length/e.block)
	room := whole * e.blockRoom(e.block)
	if end > whole {
		room += e.blockRoom(e.blockLength(whole))
	}
	return room
}

// blockRoom returns the room for a block of n bytes.
func (h *header) blockRoom(n int) int {
	streams := h.streams(n)
	return streams * (wordSize + formats[h.streamFormat()].bound(n/streams))
}

func (e encoding) Encode(dst []byte, blocks blockwise.Range) int {
	w := NewScratch()
	defer w.Release()
	end := 0
	for i := blocks.First; i < blocks.End; i++ {
		block := e.plainBlock(w, i)
		if f := e.filters[lastSlot]; e.changes(f, len(block)) {
			shuffled := resize(&w.filtered, len(block))
			w.shuffle(f, shuffled, block)
			block = shuffled
		}
		start := end
		for stream := range slices.Chunk(block, len(block)/e.streams(len(block))) {
			end += e.encodeStream(dst[end:], stream)
		}
		putWord(e.index[e.offsetAt(i):], end-start)
	}
	return end
}

// plainBlock returns block i, with any padding.
func (e *encoding) plainBlock(w *Scratch, i int) []byte {
	if e.plan.Slab == 0 {
		return e.src[i*e.block:][:e.blockLength(i)]
	}
	perSlab := e.plan.blocksInSlab()
	slab := e.src[i/perSlab*e.plan.Slab:][:e.plan.Slab]
	rest := slab[i%perSlab*e.block:]
	if len(rest) >= e.block {
		return rest[:e.block]
	}
	padded := w.Plain(e.block)
	copy(padded, rest)
	clear(padded[len(rest):])
	return padded
}

// encodeStream writes a stream after its stored length, and returns the length of both.
func (e *encoding) encodeStream(dst, stream []byte) int {
	if e.format == Blosc2 && IsRun(stream) {
		putWord(dst, -int(stream[0]))
		if stream[0] == 0 {
			return wordSize
		}
		dst[wordSize] = runMarker
		return wordSize + 1
	}
	// The compressor always gets the same room, so that it writes the same bytes.
	room := dst[wordSize:][:formats[e.streamFormat()].bound(len(stream))]
	n := compressors[e.plan.Codec].compress(room, stream, int(e.plan.Level))
	if n == 0 || n >= len(stream) {
		n = copy(room, stream)
	}
	putWord(dst, n)
	return wordSize + n
}

// IsRun reports whether all bytes of data, which is not empty, are equal.
func IsRun(data []byte) bool { return bytes.Equal(data[1:], data[:len(data)-1]) }

// EvenBlock returns a length of about target bytes for the blocks of a chunk of n.
// They are as nearly equal as can be, because a short last one is not split and
// may not be shuffled.
func EvenBlock(n, target, elemSize int, shuffle Shuffle) int {
	unit := elemSize
	if shuffle == BitShuffle {
		unit *= bitGroup
	}
	count := max(n-1, 0)/target + 1
	block := max(n/count, 1)
	if block > unit {
		return block - block%unit
	}
	if block > elemSize {
		return block - block%elemSize
	}
	return block
}
