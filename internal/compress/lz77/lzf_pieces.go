package lz77

import (
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
)

// EncodeLZF returns the stream for src, in memory from out. A long one is written in
// pieces, on the idle workers that out offers. The bytes do not depend on those.
func EncodeLZF(out codec.Output, src []byte) ([]byte, error) {
	job := lzfEncoding{src, blockwise.Cut(len(src))}
	dst, err := out.Get(blockwise.Room(job.pieces, job))
	if err != nil {
		return nil, err
	}
	n, err := blockwise.Join(out, dst, job.pieces, job)
	return dst[:n], err
}

// lzfEncoding is the job of writing the tokens of a stream's pieces.
type lzfEncoding struct {
	src    []byte
	pieces blockwise.Pieces
}

func (lzfEncoding) Bound(n int) int { return BoundLZF(n) }

func (e lzfEncoding) EncodePiece(dst []byte, i int) int {
	start, end := e.pieces.Span(i)
	history := min(start, lzfWindow)
	return compressLZF(dst, e.src[start-history:end], history)
}
