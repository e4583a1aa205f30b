package source

import (
	"context"
	"errors"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// Variable-length values may have any size, so they are read in pieces that start
// small and grow for as long as the values that came before allow.
const (
	pieceBytes  = 16 << 20
	firstPiece  = 8 // elements
	pieceGrowth = 16
)

// Holds reports whether a type, or any type within it, matches.
func Holds(t codec.Type, matches func(codec.Type) bool) bool {
	if matches(t) || t.Elem != nil && Holds(*t.Elem, matches) {
		return true
	}
	return slices.ContainsFunc(t.Members, func(m codec.Member) bool { return Holds(m.Type, matches) })
}

// IsReference reports whether a type is a reference.
func IsReference(t codec.Type) bool { return t.Class == codec.Reference }

// isNewReference reports whether a type is the kind of reference that came with HDF5 1.12.
func isNewReference(t codec.Type) bool { return IsReference(t) && t.Size > csrc.RegionReferenceSize }

// sizeKnown reports whether hdf.StoredSize is right for the dataset's elements.
func (d *Dataset) sizeKnown() bool {
	const usualAddressSize = 8
	return !d.Type.Variable || d.File.addressSize == usualAddressSize && !Holds(d.Type, isNewReference)
}

// Visit goes through elements of a type as libhdf5 has read them, at any depth. It
// calls reference, unless that is nil, with the memory of each reference, and
// returns the size of the variable-length values.
func Visit(t codec.Type, elements []byte, reference func([]byte)) (size int) {
	if !t.Variable {
		return 0
	}
	for element := range slices.Chunk(elements, t.Size) {
		switch t.Class {
		case codec.String:
			size += csrc.StringLength(element)
		case codec.VarLen:
			sequence := csrc.SequenceIn(element, t.Elem.Size)
			size += len(sequence) + Visit(*t.Elem, sequence, reference)
		case codec.Array:
			size += Visit(*t.Elem, element, reference)
		case codec.Reference:
			if reference != nil {
				reference(element)
			}
		default:
			for _, member := range t.Members {
				size += Visit(member.Type, element[member.Offset:][:member.Type.Size], reference)
			}
		}
	}
	return size
}

// Free frees all that libhdf5 has allocated for elements of a Variable type.
func Free(s *csrc.Scope, t codec.Type, datatype csrc.ID, elements []byte) {
	if Holds(t, isNewReference) {
		if _, failed := errors.AsType[*csrc.LibraryError](s.Err()); failed {
			return // a write that fails destroys some of the references, and does not say which
		}
		Visit(t, elements, s.ClearReference)
	}
	if Holds(t, hasLength) {
		s.Reclaim(datatype, len(elements)/t.Size, elements)
	}
}

// hasLength reports whether a type is a string or a sequence of variable length.
func hasLength(t codec.Type) bool {
	return t.Class == codec.VarLen || t.Class == codec.String && t.Variable
}

// A Piece is a box of variable data, as libhdf5 has read it.
type Piece struct {
	Box          grid.Box
	Type, Memory csrc.ID // the datatype and the dataspace of Data
	Data         []byte
	// ValueBytes is the size of the variable-length values that Data points to.
	ValueBytes int
}

// A PieceReader reads the values of a dataset whose type is Variable.
type PieceReader struct {
	reader   *Reader
	elements int // the most in the next piece
	buffer   []byte
}

// Pieces returns a PieceReader.
func (r *Reader) Pieces() *PieceReader { return &PieceReader{reader: r, elements: firstPiece} }

// EachPiece reads the tile at a position, which must have passed Fetch and Decode,
// and calls use, unless that is nil, with each piece. The values are freed afterwards.
func (p *PieceReader) EachPiece(ctx context.Context, at []int, use func(*csrc.Scope, Piece)) error {
	return p.readBox(ctx, p.reader.Part(at, p.reader.Tile), use)
}

func (p *PieceReader) readBox(ctx context.Context, box grid.Box, use func(*csrc.Scope, Piece)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if box.Len() <= p.elements {
		return p.readPiece(box, use)
	}
	first, second := halve(box)
	if err := p.readBox(ctx, first, use); err != nil {
		return err
	}
	return p.readBox(ctx, second, use)
}

// halve cuts a box of several elements in two, along its slowest dimension.
func halve(box grid.Box) (first, second grid.Box) {
	dim := slices.IndexFunc(box.Count, func(n int) bool { return n > 1 })
	first = grid.Box{Start: box.Start, Count: slices.Clone(box.Count)}
	second = grid.Box{Start: slices.Clone(box.Start), Count: slices.Clone(box.Count)}
	first.Count[dim] /= 2
	second.Start[dim] += first.Count[dim]
	second.Count[dim] -= first.Count[dim]
	return first, second
}

func (p *PieceReader) readPiece(box grid.Box, use func(*csrc.Scope, Piece)) error {
	r, count := p.reader, box.Len()
	size := count * r.Type.Size
	p.buffer = slices.Grow(p.buffer[:0], size)[:size]
	clear(p.buffer)
	return r.read(func(s *csrc.Scope) {
		piece := Piece{Box: box, Type: s.CopyType(s.TypeOf(r.id)), Memory: s.NewSpace(box.Count, box.Count), Data: p.buffer}
		s.Read(r.id, piece.Type, piece.Memory, s.Select(s.SpaceOf(r.id), box.Start, box.Count), piece.Data)
		if s.Err() != nil {
			// The buffer may hold the file's own bytes, which must not be freed as pointers.
			return
		}
		defer Free(s, r.Type, piece.Type, piece.Data)

		piece.ValueBytes = Visit(r.Type, piece.Data, nil)
		fitting := pieceBytes / ((size+piece.ValueBytes)/count + 1)
		p.elements = max(min(fitting, max(p.elements, count*pieceGrowth)), 1)
		if use != nil {
			s.Expect(0, 0)
			use(s, piece)
		}
	})
}
