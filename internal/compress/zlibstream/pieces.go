package zlibstream

import (
	"encoding/binary"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
)

// Encode returns the stream for src, in memory from out. A long one is written in
// pieces, on the idle workers that out offers. The bytes do not depend on those.
func Encode(out codec.Output, src []byte, level int) ([]byte, error) {
	pieces := blockwise.Cut(len(src))
	if pieces.Count == 1 {
		dst, err := out.Get(Bound(len(src)))
		return dst[:Compress(dst, src, level)], err
	}
	job := deflating{src: src, level: usableLevel(level), pieces: pieces, sums: make([]uint32, pieces.Count)}
	dst, err := out.Get(headerSize + blockwise.Room(pieces, job) + checksumSize)
	if err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint16(dst, makeHeader(job.level))
	n, err := blockwise.Join(out, dst[headerSize:], pieces, job)
	if err != nil {
		return nil, err
	}
	sum := job.sums[0]
	for i := 1; i < pieces.Count; i++ {
		start, end := pieces.Span(i)
		sum = joinAdler32(sum, job.sums[i], end-start)
	}
	return binary.BigEndian.AppendUint32(dst[:headerSize+n], sum), nil
}

// deflating is the job of writing the blocks of a stream's pieces.
type deflating struct {
	src    []byte
	level  int
	pieces blockwise.Pieces
	sums   []uint32 // each piece's own checksum
}

func (deflating) Bound(n int) int { return Bound(n) }

func (d deflating) EncodePiece(dst []byte, i int) int {
	start, end := d.pieces.Span(i)
	history := min(start, maxDistance)
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	n, ok := e.deflate(dst, piece{data: d.src[start-history : end], start: history, last: end == len(d.src)}, d.level)
	if !ok {
		panic("zlibstream: a piece is longer than its bound")
	}
	d.sums[i] = adler32(d.src[start:end])
	return n
}
