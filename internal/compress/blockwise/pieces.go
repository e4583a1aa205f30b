package blockwise

import "github.com/h5filter/h5go/internal/codec"

// PieceBytes is the least length of a piece. What a cut costs is small beside it,
// even for data that shrinks a thousandfold.
const PieceBytes = 1 << 20

// pieceUnit keeps the cuts at round positions.
const pieceUnit = 8 << 10

// Pieces cuts a chunk for a format that has no independent blocks, but whose stream
// can be written in pieces that are then joined. A piece may refer to the plain
// bytes before it, so only encoding can be shared out.
type Pieces struct {
	// Count is at least 1.
	Count       int
	total, each int
}

// Cut returns the pieces of a chunk of n bytes. They depend on nothing else.
func Cut(n int) Pieces {
	count := max(n/PieceBytes, 1)
	return Pieces{Count: count, total: n, each: n / count / pieceUnit * pieceUnit}
}

// Span returns where piece i starts and ends. The last also has what is left over.
func (p Pieces) Span(i int) (start, end int) {
	if i == p.Count-1 {
		return i * p.each, p.total
	}
	return i * p.each, (i + 1) * p.each
}

// A PieceEncoder compresses pieces, on several goroutines at once.
type PieceEncoder interface {
	// Bound returns the room that a piece of n bytes needs.
	Bound(n int) int
	// EncodePiece writes piece i at the start of dst, and returns its length.
	EncodePiece(dst []byte, i int) int
}

// Room returns the length of the dst that Join needs.
func Room[E PieceEncoder](p Pieces, encoder E) int { return joiner[E]{p, encoder}.Room(p.Count) }

// Join writes all the pieces one after another at the start of dst, and returns their length.
func Join[E PieceEncoder](out codec.Output, dst []byte, p Pieces, encoder E) (int, error) {
	return Pack(out, dst, p.Count, PieceBytes, joiner[E]{p, encoder})
}

// A joiner is the Encoder whose blocks are pieces.
type joiner[E PieceEncoder] struct {
	Pieces
	encoder E
}

func (j joiner[E]) Room(end int) int {
	if end < j.Count {
		return end * j.encoder.Bound(j.each)
	}
	start, _ := j.Span(end - 1)
	return j.Room(end-1) + j.encoder.Bound(j.total-start)
}

func (j joiner[E]) Encode(dst []byte, pieces Range) int {
	n := 0
	for i := pieces.First; i < pieces.End; i++ {
		start, end := j.Span(i)
		// The encoder always gets the same room, so that it writes the same bytes.
		n += j.encoder.EncodePiece(dst[n:][:j.encoder.Bound(end-start)], i)
	}
	return n
}
