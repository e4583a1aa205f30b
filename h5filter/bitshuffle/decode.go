package bitshuffle

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/compress/shuffle"
)

func decode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	s := readSettings(params)
	unbits := (*shuffle.Transposer).Unbits
	if codec.Far(out) {
		unbits = (*shuffle.Transposer).UnbitsFar
	}
	if s.codec == None {
		l, err := s.layout(uint64(len(src)))
		if err != nil {
			return nil, codec.Corruptf("%w", err)
		}
		return l.transposeBlocks(out, src, l.wantedBlocks(out, len(src)), unbits)
	}
	l, total, err := s.readHeader(src, out.Limit())
	if err != nil {
		return nil, err
	}
	x := indexes.Get().(*index)
	defer indexes.Put(x)
	tail, err := x.read(src, l.blocks())
	if err != nil {
		return nil, err
	}
	if len(tail) != total-l.grouped {
		return nil, codec.Corruptf("%d bytes follow the last block, not %d", len(tail), total-l.grouped)
	}
	dst, err := out.Get(total)
	if err != nil {
		return nil, err
	}
	d := decoding{layout: l, compressor: &compressors[s.codec], unbits: unbits, dst: dst, src: src, starts: x.starts}
	if err := blockwise.Each(out, l.wantedBlocks(out, total), l.block, d); err != nil {
		return nil, err
	}
	copy(dst[l.grouped:], tail)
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

// An index tells where the blocks of a chunk are, which the format does not store.
type index struct {
	starts []int // where each block's length is, and last where the tail starts
}

var indexes = sync.Pool{New: func() any { return new(index) }}

// read follows the lengths of a chunk's blocks, and returns what comes after them.
func (x *index) read(src []byte, blocks int) (tail []byte, err error) {
	x.starts = append(x.starts[:0], headerSize)
	rest := src[headerSize:]
	for i := range blocks {
		if len(rest) < lengthSize {
			return nil, codec.Corruptf("block %d starts past the end of the chunk", i)
		}
		stored := uint64(binary.BigEndian.Uint32(rest))
		rest = rest[lengthSize:]
		if stored > uint64(len(rest)) {
			return nil, codec.Corruptf("block %d runs past the end of the chunk", i)
		}
		rest = rest[stored:]
		x.starts = append(x.starts, len(src)-len(rest))
	}
	return rest, nil
}

// decoding is the job of decoding the blocks of src into dst.
type decoding struct {
	layout
	*compressor
	unbits   transpose
	dst, src []byte
	starts   []int
}

func (d decoding) Do(blocks blockwise.Range) error {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	for i := blocks.First; i < blocks.End; i++ {
		block := d.blockAt(d.dst, i)
		rows := w.rowsFor(block)
		stored := d.src[d.starts[i]+lengthSize : d.starts[i+1]]
		if err := d.decompress(rows, stored); err != nil {
			return fmt.Errorf("block %d: %w", i, err)
		}
		d.unbits(&w.Transposer, block, rows, d.elemSize)
	}
	return nil
}
