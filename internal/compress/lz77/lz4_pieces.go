package lz77

import (
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/blockwise"
)

// A long LZ4 block is written in pieces. Only a block's last sequence may lack a match,
// so each piece but the last must end in one. Those matches are found first. Where a
// cut would fall in noise there is none, and the piece goes on to the next cut. So it
// does where the data shrinks well.

const (
	// cutReach is how far past a cut its match may lie.
	cutReach = 64 << 10
	// pieceSlack is more than a piece's last sequence adds to its literals.
	pieceSlack = 16
)

// RoomLZ4 returns the length of the dst that EncodeLZ4 needs for n bytes.
func RoomLZ4(n int) int { return piecesRoom(n, blockwise.Cut(n).Count) }

// piecesRoom returns the room for count pieces of n bytes in all.
func piecesRoom(n, count int) int { return n + n/255 + count*pieceSlack }

// EncodeLZ4 writes src as one block at the start of dst, and returns its length. A
// long one is written on the idle workers that out offers. The bytes do not depend on those.
func EncodeLZ4(out codec.Output, dst, src []byte) (int, error) {
	cuts := blockwise.Cut(len(src))
	if cuts.Count == 1 {
		return CompressLZ4(dst, src, 1), nil
	}
	job := lz4Encoding{src: src, tuning: lz4Tuning(len(src), 1)}
	for i := 1; i < cuts.Count; i++ {
		at, _ := cuts.Span(i)
		if !job.shrinksWell(at) {
			job.cutAfter(at)
		}
	}
	job.finish()
	return blockwise.Pack(out, dst, len(job.pieces), blockwise.PieceBytes, job)
}

// lz4Encoding is the job of writing the sequences of a block's pieces.
type lz4Encoding struct {
	src    []byte
	tuning tuning
	pieces []lz4Piece
}

// An lz4Piece ends at end with the match last. The block's last piece has the zero match.
type lz4Piece struct {
	end  int
	last match
}

// shrinksWell reports whether the bytes at a cut shrink so much that they are best left
// whole. They are quick to write, and a new search would miss some of their long matches.
func (e *lz4Encoding) shrinksWell(at int) bool {
	const sampleBytes, ratio = 4 << 10, 6
	var room [sampleBytes / ratio]byte
	return compressLZ4(room[:], e.src[at:at+sampleBytes], e.tuning) > 0
}

// cutAfter ends a piece with the first match from at on, if there is one nearby.
func (e *lz4Encoding) cutAfter(at int) {
	s := newSearch(e.src[at:min(at+cutReach, len(e.src))], formatLZ4, lz4Window, e.tuning)
	defer s.release()
	// With no room, a kernel leaves even its first match to the caller.
	if literals, m, _ := s.next(nil, 0); m.length > 0 {
		e.pieces = append(e.pieces, lz4Piece{end: at + len(literals) + m.length, last: m})
	}
}

// finish adds the piece that ends the block.
func (e *lz4Encoding) finish() { e.pieces = append(e.pieces, lz4Piece{end: len(e.src)}) }

// start returns where piece i starts in src.
func (e lz4Encoding) start(i int) int {
	if i == 0 {
		return 0
	}
	return e.pieces[i-1].end
}

func (e lz4Encoding) Room(end int) int { return piecesRoom(e.start(end), end) }

func (e lz4Encoding) Encode(dst []byte, pieces blockwise.Range) int {
	n := 0
	for i := pieces.First; i < pieces.End; i++ {
		n += e.encodePiece(dst[n:], e.start(i), e.pieces[i])
	}
	return n
}

func (e lz4Encoding) encodePiece(dst []byte, start int, p lz4Piece) int {
	history := min(start, lz4MaxDistance)
	s := newSearch(e.src[start-history:p.end-p.last.length], formatLZ4, lz4Window, e.tuning)
	defer s.release()
	// Every group of probes meets one of these positions.
	s.startAt(history, groupSize)
	return s.writeLZ4(dst, p.last)
}
