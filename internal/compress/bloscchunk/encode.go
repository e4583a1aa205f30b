package bloscchunk

import (
	"bytes"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/compress/blosclz"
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
}

// header returns the header of the compressed chunk for n bytes.
func (p Plan) header(n int) header {
	h := header{format: p.Format, elemSize: p.ElemSize, length: n, block: p.Block}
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
	return h.offsetAt(h.blocks()) + h.room(h.blocks())
}

// Store writes src as it is at the start of dst, and returns the chunk's length.
func (p Plan) Store(dst, src []byte) int {
	h := p.header(len(src))
	h.flags |= flagStored
	end := p.Format.HeaderSize() + copy(dst[p.Format.HeaderSize():], src)
	h.put(dst[:end])
	return end
}

// A Source gives the content of a chunk, to any number of goroutines.
type Source interface {
	// Len returns the content's length.
	Len() int
	// Block returns the n bytes from start on, which are one of the blocks. They
	// may be in w.Plain.
	Block(w *Scratch, start, n int) []byte
}

// Bytes is a Source that lies in memory as it is.
type Bytes []byte

// Len implements Source.
func (b Bytes) Len() int { return len(b) }

// Block implements Source.
func (b Bytes) Block(_ *Scratch, start, n int) []byte { return b[start : start+n] }

// Compress writes src at the start of dst, and returns the chunk's length. That is
// 0 at level 0, and for no content. The chunk may be longer than a stored one.
func Compress[S Source](out codec.Output, p Plan, dst []byte, src S) (int, error) {
	if p.Level == 0 || src.Len() == 0 {
		return 0, nil
	}
	h := p.header(src.Len())
	first := h.offsetAt(h.blocks())
	e := encoding[S]{header: h, settings: p.Settings, src: src, index: dst[:first]}
	if _, err := blockwise.Pack(out, dst[first:], h.blocks(), h.block, e); err != nil {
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

// Shrank reports whether a result of Compress is better than storing n bytes.
func (p Plan) Shrank(compressed, n int) bool {
	return compressed > 0 && compressed < p.Format.HeaderSize()+n
}

// encoding is the job of compressing the blocks of src.
type encoding[S Source] struct {
	header
	settings Settings
	src      S
	// index is the chunk up to its first block. The job leaves each block's stored
	// length where its offset belongs, since it cannot know that yet.
	index []byte
}

func (e encoding[S]) Room(end int) int { return e.room(end) }

// room returns the room for the blocks before end.
func (h *header) room(end int) int {
	whole := min(end, h.length/h.block)
	room := whole * h.blockRoom(h.block)
	if end > whole {
		room += h.blockRoom(h.blockLength(whole))
	}
	return room
}

// blockRoom returns the room for a block of n bytes.
func (h *header) blockRoom(n int) int {
	streams := h.streams(n)
	return streams * (wordSize + formats[h.streamFormat()].bound(n/streams))
}

func (e encoding[S]) Encode(dst []byte, blocks blockwise.Range) int {
	w := NewScratch()
	defer w.Release()
	end := 0
	for i := blocks.First; i < blocks.End; i++ {
		block := e.src.Block(w, i*e.block, e.blockLength(i))
		if f := e.filters[lastSlot]; e.changes(f, len(block)) {
			shuffled := resize(&w.filtered, len(block))
			w.shuffle(f, shuffled, block)
			block = shuffled
		}
		start := end
		for stream := range slices.Chunk(block, len(block)/e.streams(len(block))) {
			end += e.encodeStream(dst[end:], stream, e.settings)
		}
		putWord(e.index[e.offsetAt(i):], end-start)
	}
	return end
}

// encodeStream writes a stream after its stored length, and returns the length of both.
func (h *header) encodeStream(dst, stream []byte, s Settings) int {
	if h.format == Blosc2 && IsRun(stream) {
		putWord(dst, -int(stream[0]))
		if stream[0] == 0 {
			return wordSize
		}
		dst[wordSize] = runMarker
		return wordSize + 1
	}
	// The compressor always gets the same room, so that it writes the same bytes.
	room := dst[wordSize:][:formats[h.streamFormat()].bound(len(stream))]
	n := compressors[s.Codec].compress(room, stream, h.codecLevel(s))
	if n == 0 || n >= len(stream) {
		n = copy(room, stream)
	}
	putWord(dst, n)
	return wordSize + n
}

// codecLevel returns the level for the compressor.
func (h *header) codecLevel(s Settings) int {
	switch {
	case s.Codec == LZ4 && h.format == Blosc2:
		// c-blosc2 gives all levels the same search, and only their blocks differ.
		return MaxLevel
	case s.Codec == LZ4 && s.Shuffle == NoShuffle:
		// Our quicker searches miss the short matches between unshuffled numbers.
		return max(int(s.Level), closeLZ4Level)
	case s.Codec == BloscLZ && h.mixesPlanes(s.Shuffle):
		// One plane says nothing about the next.
		return max(int(s.Level), blosclz.LastHastyLevel+1)
	}
	return int(s.Level)
}

// mixesPlanes reports whether a stream holds several planes of bytes or of bits.
func (h *header) mixesPlanes(shuffle Shuffle) bool {
	return shuffle == BitShuffle || shuffle == ByteShuffle && h.streams(h.block) < h.elemSize
}

// IsRun reports whether all bytes of data, which is not empty, are equal.
func IsRun(data []byte) bool { return bytes.Equal(data[1:], data[:len(data)-1]) }
