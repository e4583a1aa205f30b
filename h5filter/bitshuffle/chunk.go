package bitshuffle

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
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

// scratch is the working memory for one chunk.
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
	return layout{elemSize: int(s.elemSize), block: block, grouped: int(total - total%(groupSize*s.elemSize))}, nil
}

// blockAt returns the block of data that begins at start.
func (l layout) blockAt(data []byte, start int) []byte {
	return data[start:min(start+l.block, l.grouped)]
}

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	s := readSettings(params)
	l, err := s.layout(uint64(len(src)))
	if err != nil {
		return nil, err
	}
	if s.codec == None {
		return l.transpose(out, src, (*shuffle.Transposer).Bits)
	}
	c, tail := &compressors[s.codec], src[l.grouped:]
	full, short := l.grouped/l.block, l.grouped%l.block
	dst, err := out.Get(headerSize + full*(lengthSize+c.bound(l.block)) + lengthSize + c.bound(short) + len(tail))
	if err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint64(dst, uint64(len(src)))
	binary.BigEndian.PutUint32(dst[8:], uint32(l.block))

	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	end := headerSize
	for start := 0; start < l.grouped; start += l.block {
		block := l.blockAt(src, start)
		rows := w.rowsFor(block)
		w.Bits(rows, block, l.elemSize)
		n := c.compress(dst[end+lengthSize:], rows, s.level)
		binary.BigEndian.PutUint32(dst[end:], uint32(n))
		end += lengthSize + n
	}
	end += copy(dst[end:], tail)
	return dst[:end], nil
}

// transpose is either direction of the filter without compression.
func (l layout) transpose(out codec.Output, src []byte, f func(*shuffle.Transposer, []byte, []byte, int)) ([]byte, error) {
	dst, err := out.Get(len(src))
	if err != nil {
		return nil, err
	}
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	for start := 0; start < l.grouped; start += l.block {
		f(&w.Transposer, l.blockAt(dst, start), l.blockAt(src, start), l.elemSize)
	}
	copy(dst[l.grouped:], src[l.grouped:])
	return dst, nil
}

func decode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	s := readSettings(params)
	if s.codec == None {
		l, err := s.layout(uint64(len(src)))
		if err != nil {
			return nil, codec.Corruptf("%w", err)
		}
		return l.transpose(out, src, (*shuffle.Transposer).Unbits)
	}
	l, total, err := s.readHeader(src, out.Limit())
	if err != nil {
		return nil, err
	}
	dst, err := out.Get(total)
	if err != nil {
		return nil, err
	}
	if err := l.decompress(dst, src[headerSize:], &compressors[s.codec]); err != nil {
		return nil, err
	}
	return dst, nil
}

// readHeader returns the layout and decoded length of a compressed chunk. The
// header's block size overrides that of the parameters.
func (s settings) readHeader(src []byte, limit int) (layout, int, error) {
	if len(src) < headerSize {
		return layout{}, 0, codec.Corruptf("%d bytes are too few for a header", len(src))
	}
	total, block := binary.BigEndian.Uint64(src), uint64(binary.BigEndian.Uint32(src[8:]))
	switch {
	case total > uint64(limit):
		return layout{}, 0, codec.TooLarge(total, limit)
	case total/compressors[s.codec].maxRatio > uint64(len(src)):
		return layout{}, 0, codec.Corruptf("%d bytes cannot decode to %d", len(src), total)
	case s.elemSize == 0:
		return layout{}, 0, codec.Corruptf("%w", errNoElemSize)
	case block%s.elemSize != 0:
		return layout{}, 0, codec.Corruptf("a block of %d bytes splits a %d-byte element", block, s.elemSize)
	}
	s.block = block / s.elemSize
	l, err := s.layout(total)
	if err != nil {
		return layout{}, 0, codec.Corruptf("%w", err)
	}
	return l, int(total), nil
}

// decompress fills dst from what follows the header.
func (l layout) decompress(dst, src []byte, c *compressor) error {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	for start := 0; start < l.grouped; start += l.block {
		if len(src) < lengthSize || uint64(binary.BigEndian.Uint32(src)) > uint64(len(src)-lengthSize) {
			return codec.Corruptf("block %d runs past the end of the chunk", start/l.block)
		}
		end := lengthSize + int(binary.BigEndian.Uint32(src))
		block := l.blockAt(dst, start)
		rows := w.rowsFor(block)
		if err := c.decompress(rows, src[lengthSize:end]); err != nil {
			return fmt.Errorf("block %d: %w", start/l.block, err)
		}
		w.Unbits(block, rows, l.elemSize)
		src = src[end:]
	}
	if tail := dst[l.grouped:]; len(src) != len(tail) {
		return codec.Corruptf("%d bytes follow the last block, not %d", len(src), len(tail))
	}
	copy(dst[l.grouped:], src)
	return nil
}
