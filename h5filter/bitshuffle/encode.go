package bitshuffle

import (
	"encoding/binary"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
	"github.com/h5filter/h5go/internal/compress/shuffle"
)

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	s := readSettings(params)
	l, err := s.layout(uint64(len(src)))
	if err != nil {
		return nil, err
	}
	if s.codec == None {
		return l.transposeBlocks(out, src, blockwise.Range{End: l.blocks()}, (*shuffle.Transposer).Bits)
	}
	e := encoding{layout: l, compressor: &compressors[s.codec], level: s.level, src: src}
	tail := src[l.grouped:]
	dst, err := out.Get(headerSize + e.Room(l.blocks()) + len(tail))
	if err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint64(dst, uint64(len(src)))
	binary.BigEndian.PutUint32(dst[8:], uint32(l.block))
	n, err := blockwise.Pack(out, dst[headerSize:], l.blocks(), l.block, e)
	if err != nil {
		return nil, err
	}
	end := headerSize + n
	end += copy(dst[end:], tail)
	return dst[:end], nil
}

// encoding is the job of compressing the blocks of src.
type encoding struct {
	layout
	*compressor
	level int
	src   []byte
}

func (e encoding) Room(end int) int {
	whole := min(end, e.grouped/e.block)
	room := whole * (lengthSize + e.bound(e.block))
	if end > whole {
		room += lengthSize + e.bound(e.grouped%e.block)
	}
	return room
}

func (e encoding) Encode(dst []byte, blocks blockwise.Range) int {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	end := 0
	for i := blocks.First; i < blocks.End; i++ {
		block := e.blockAt(e.src, i)
		rows := w.rowsFor(block)
		w.Bits(rows, block, e.elemSize)
		// The compressor always gets the same room, so that it writes the same bytes.
		room := dst[end+lengthSize:][:e.bound(len(rows))]
		n := e.compress(room, rows, e.level)
		binary.BigEndian.PutUint32(dst[end:], uint32(n))
		end += lengthSize + n
	}
	return end
}
