package bloscchunk

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
)

// Decode puts the chunk's content into dst, which has its Length. It may leave
// out what is not within dst[from:to].
func (c *Chunk) Decode(out codec.Output, dst []byte, from, to int) error {
	if from >= to {
		return nil
	}
	if c.pattern != nil {
		Fill(dst[from-from%len(c.pattern):to], c.pattern)
		return nil
	}
	if content, ok := c.Plain(); ok {
		copy(dst[from:to], content[from:])
		return nil
	}
	blocks, err := c.Blocks()
	if err != nil {
		return err
	}
	blocks.far = codec.Far(out)
	return blockwise.Each(out, blockwise.Covering(from, to, c.block), c.block, decoding{blocks, dst})
}

// decoding is the job of decoding blocks one after another into dst.
type decoding struct {
	blocks Blocks
	dst    []byte
}

func (d decoding) Do(blocks blockwise.Range) error {
	w := NewScratch()
	defer w.Release()
	for i := blocks.First; i < blocks.End; i++ {
		start := i * d.blocks.block
		end := start + d.blocks.blockLength(i)
		if err := d.blocks.Decode(w, d.dst[start:end:end], i); err != nil {
			return err
		}
	}
	return nil
}

// Blocks decodes the blocks of a chunk, on any number of goroutines.
type Blocks struct {
	header
	data  []byte
	first []byte // the decoded first block, if the others depend on it
	far   bool   // nobody will read the blocks soon
}

// Blocks prepares to decode a chunk that has neither Plain content nor a Pattern.
func (c *Chunk) Blocks() (Blocks, error) {
	b := Blocks{header: c.header, data: c.data}
	isDelta := func(f filter) bool { return f.id == filterDelta }
	if c.blocks() == 1 || !slices.ContainsFunc(c.filters[:], isDelta) {
		return b, nil
	}
	w := NewScratch()
	defer w.Release()
	b.first = make([]byte, c.block)
	err := b.Decode(w, b.first, 0)
	return b, err
}

// Decode puts block i into dst, which has its length.
func (b *Blocks) Decode(w *Scratch, dst []byte, i int) error {
	// Each filter moves the block between dst and the scratch memory. It starts
	// in the one from which it will end in dst.
	filters := 0
	for _, f := range b.filters {
		if b.changes(f, len(dst)) {
			filters++
		}
	}
	here, there := dst, []byte(nil)
	if filters > 0 {
		there = resize(&w.filtered, len(dst))
	}
	if filters%2 == 1 {
		here, there = there, here
	}

	offset := word(b.data[b.offsetAt(i):])
	if err := b.decodeStreams(here, b.data[offset:]); err != nil {
		return fmt.Errorf("block %d: %w", i, err)
	}
	first := b.first
	if i == 0 {
		first = nil
	}
	for _, f := range slices.Backward(b.filters[:]) {
		if b.changes(f, len(dst)) {
			w.undo(f, there, here, first, b.far && filters == 1)
			here, there = there, here
		}
	}
	return nil
}

// decodeStreams fills block from the streams at the start of src, which
// measureBlock has checked.
func (h *header) decodeStreams(block, src []byte) error {
	for stream := range slices.Chunk(block, len(block)/h.streams(len(block))) {
		stored := word(src)
		src = src[wordSize:]
		switch {
		case stored == 0:
			clear(stream)
		case stored < 0:
			Fill(stream, []byte{byte(-stored)})
			src = src[1:]
		case stored == len(stream):
			copy(stream, src)
			src = src[stored:]
		default:
			if err := formats[h.streamFormat()].decompress(stream, src[:stored]); err != nil {
				return err
			}
			src = src[stored:]
		}
	}
	return nil
}
