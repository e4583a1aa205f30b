package blosc2

import (
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
	"github.com/h5filter/h5go/internal/grid"
)

// maxPadding is how many times longer than an array its padded form may be, once
// that is past the limit. The C filter less than doubles each of eight dimensions.
const maxPadding = 1 << maxShapedRank

// decodeArray puts the blocks of a b2nd frame in their places.
func decodeArray(out codec.Output, f *frame) ([]byte, error) {
	a, err := readArray(f.array)
	if err != nil {
		return nil, err
	}
	if err := a.measure(f.length, out.Limit()); err != nil {
		return nil, err
	}
	count := a.tiles(&a.shape, &a.chunk)
	if err := f.readIndex(out, count); err != nil {
		return nil, err
	}
	p := placing{array: a}
	size := a.elements(&a.shape) * a.elemSize
	p.from, p.to = codec.Wanted(out, size)
	whole := box{count: a.shape}
	for i := range count {
		chunk, err := f.openChunk(i, f.length/count)
		if err != nil {
			return nil, err
		}
		// Memory is asked for only when a chunk has borne out the frame's header.
		if p.dst == nil {
			p.dst, err = out.Get(size)
			if err != nil {
				return nil, err
			}
		}
		p.padded = a.tileAt(&whole, &a.chunk, i)
		p.inside, _ = a.clip(&p.padded, &whole)
		if err := p.place(out, &chunk); err != nil {
			return nil, err
		}
	}
	return p.dst, nil
}

// measure finds the element size from the frame's decoded length, and checks the
// array against the limit. The size that the frame itself gives can be wrong.
func (a *array) measure(length, limit int) error {
	blocks := times(a.tiles(&a.shape, &a.chunk), a.tiles(&a.chunk, &a.block))
	padded := times(blocks, a.elements(&a.block))
	if length < padded || length%padded != 0 {
		return codec.Corruptf("the frame's %d bytes do not fit its array of %d elements with padding", length, padded)
	}
	a.elemSize = length / padded
	size := a.elements(&a.shape) * a.elemSize
	largest := max(size, a.blockBytes())
	if largest > limit {
		return codec.TooLarge(uint64(largest), limit)
	}
	if length > limit && length/maxPadding > size {
		return codec.TooLarge(uint64(length), limit)
	}
	return nil
}

func (a *array) blockBytes() int { return a.elements(&a.block) * a.elemSize }

// placing is the job of copying one inner chunk's elements into the whole array.
type placing struct {
	array
	dst      []byte
	from, to int // the wanted part of dst

	padded, inside box // the inner chunk, and its part within the array

	// The chunk's blocks are in plain if it is stored as it is.
	plain      []byte
	compressed bloscchunk.Blocks
}

func (p *placing) place(out codec.Output, chunk *bloscchunk.Chunk) error {
	if pattern := chunk.Pattern(); pattern != nil {
		return p.fill(pattern)
	}
	var stored bool
	p.plain, stored = chunk.Plain()
	if !stored {
		if chunk.BlockLength() != p.blockBytes() {
			return codec.Corruptf("blocks of %d bytes in an array whose blocks have %d", chunk.BlockLength(), p.blockBytes())
		}
		var err error
		p.compressed, err = chunk.Blocks()
		if err != nil {
			return err
		}
	}
	return blockwise.Each(out, p.wantedBlocks(), p.blockBytes(), *p)
}

// wantedBlocks returns the inner chunk's blocks, less those at either end that
// hold nothing wanted. A small region then makes no work for other goroutines.
func (p *placing) wantedBlocks() blockwise.Range {
	blocks := blockwise.Range{End: p.tiles(&p.chunk, &p.block)}
	for blocks.First < blocks.End && !p.locate(blocks.First).wanted {
		blocks.First++
	}
	for blocks.First < blocks.End && !p.locate(blocks.End-1).wanted {
		blocks.End--
	}
	return blocks
}

// A location is where a block belongs.
type location struct {
	padded, inside box  // the block, and its part within the inner chunk and the array
	from, to       int  // the bytes of dst from its first element to its last
	wanted         bool // it has a part, and some of those bytes are wanted
}

func (p *placing) locate(i int) location {
	var at location
	at.padded = p.tileAt(&p.padded, &p.block, i)
	at.inside, at.wanted = p.clip(&at.padded, &p.inside)
	if at.wanted {
		at.from, at.to = p.span(&at.inside)
		at.wanted = at.from < p.to && at.to > p.from
	}
	return at
}

func (p placing) Do(blocks blockwise.Range) error {
	w := bloscchunk.NewScratch()
	defer w.Release()
	size := p.blockBytes()
	for i := blocks.First; i < blocks.End; i++ {
		at := p.locate(i)
		var err error
		switch {
		case !at.wanted:
		case p.plain != nil:
			p.scatter(p.plain[i*size:], &at)
		case at.inside == at.padded && at.to-at.from == size:
			// The block lies in the array in one piece.
			err = p.compressed.Decode(w, p.dst[at.from:at.to:at.to], i)
		default:
			block := w.Plain(size)
			err = p.compressed.Decode(w, block, i)
			p.scatter(block, &at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scatter copies the rows of a block to their places.
func (p *placing) scatter(block []byte, at *location) {
	whole := box{count: p.shape}
	size := p.elemSize
	grid.Rows(p.toGrid(&at.inside), p.toGrid(&at.padded), p.toGrid(&whole), func(inBlock, inArray, n int) {
		copy(p.dst[inArray*size:], block[inBlock*size:][:n*size])
	})
}

// fill sets every element of the inner chunk to a repeated pattern.
func (p *placing) fill(pattern []byte) error {
	size := p.elemSize
	if size%len(pattern) != 0 {
		return codec.Corruptf("a value of %d bytes cannot fill elements of %d", len(pattern), size)
	}
	whole := box{count: p.shape}
	grid.Rows(p.toGrid(&p.inside), p.toGrid(&whole), p.toGrid(&whole), func(at, _, n int) {
		bloscchunk.Fill(p.dst[at*size:][:n*size], pattern)
	})
	return nil
}
