package bitshuffle

import (
	"fmt"
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/compress/lz4block"
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/compress/zstdframe"
)

// A compressed chunk holds its decoded length (64 bits), the length of a full
// block (32 bits), and each block after its stored length (32 bits), all
// big-endian. The last block may be short. The elements that do not fill a group
// follow as they are. Without compression there is neither header nor lengths.
const headerSize, lengthSize = 12, 4

type compressor struct {
	bound      func(n int) int
	compress   func(dst, src []byte, level int) int
	decompress func(dst, src []byte) error
	maxRatio   uint64
}

var compressors = [...]compressor{
	LZ4: {
		bound:      lz4block.Bound,
		compress:   func(dst, src []byte, _ int) int { return lz4block.Compress(dst, src, 1) },
		decompress: lz4block.Decompress,
		maxRatio:   lz4block.MaxRatio,
	},
	Zstd: {zstdframe.Bound, zstdframe.Compress, zstdframe.Decompress, zstdframe.MaxRatio},
}

// scratch is the working memory of one goroutine.
type scratch struct {
	shuffle.Transposer
	rows []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// rowsFor returns room for the transposed form of block.
func (w *scratch) rowsFor(block []byte) []byte {
	w.rows = slices.Grow(w.rows[:0], len(block))
	return w.rows[:len(block)]
}

// layout is the division of a chunk, in bytes.
type layout struct {
	elemSize, block int
	grouped         int // the part that is in blocks
}

func (s settings) layout(total uint64) (layout, error) {
	block, err := s.blockBytes()
	if err != nil {
		return layout{}, err
	}
	if total%s.elemSize != 0 {
		return layout{}, fmt.Errorf("%d bytes are not a whole number of %d-byte elements", total, s.elemSize)
	}
	grouped := total - total%(groupSize*s.elemSize)
	return layout{elemSize: int(s.elemSize), block: block, grouped: int(grouped)}, nil
}

// blocks returns the number of blocks.
func (l layout) blocks() int { return (l.grouped + l.block - 1) / l.block }

// blockAt returns block i of data.
func (l layout) blockAt(data []byte, i int) []byte {
	start := i * l.block
	return data[start:min(start+l.block, l.grouped)]
}

// wantedBlocks returns the blocks that a decoder's caller will use of its total bytes.
func (l layout) wantedBlocks(out codec.Output, total int) blockwise.Range {
	from, to := codec.Wanted(out, total)
	return blockwise.Covering(from, min(to, l.grouped), l.block)
}

// A transpose is one direction of the bit transpose.
type transpose func(t *shuffle.Transposer, dst, src []byte, elemSize int)

// transposeBlocks is either direction of the filter without compression.
func (l layout) transposeBlocks(out codec.Output, src []byte, blocks blockwise.Range, f transpose) ([]byte, error) {
	dst, err := out.Get(len(src))
	if err != nil {
		return nil, err
	}
	if err := blockwise.Each(out, blocks, l.block, transposing{l, dst, src, f}); err != nil {
		return nil, err
	}
	copy(dst[l.grouped:], src[l.grouped:])
	return dst, nil
}

// transposing is the job of transposeBlocks.
type transposing struct {
	layout
	dst, src  []byte
	transpose transpose
}

func (t transposing) Do(blocks blockwise.Range) error {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	for i := blocks.First; i < blocks.End; i++ {
		t.transpose(&w.Transposer, t.blockAt(t.dst, i), t.blockAt(t.src, i), t.elemSize)
	}
	return nil
}
