package blosc2

import (
	"math"

	"github.com/h5filter/h5go/internal/compress/bloscchunk"
)

// The bounds on a block size that a user chooses. c-blosc2 reads no block of
// 512 MiB.
const minBlock, maxBlock = 4 << 10, 256 << 20

// A layout says how to write one frame.
type layout struct {
	plan     bloscchunk.Plan
	typeSize int
	array    array // of rank 0 in a plain frame
	length   int   // of the inner chunk, with any padding
}

// newLayout returns the layout for n bytes.
func newLayout(params []uint32, n int) (layout, error) {
	settings, err := readSettings(params)
	if err != nil {
		return layout{}, err
	}
	if err := checkLength(n); err != nil {
		return layout{}, err
	}
	typeSize := int(min(max(param(params, paramTypeSize), 1), math.MaxInt32))
	elemSize := bloscchunk.HeaderElemSize(typeSize)
	l := layout{typeSize: typeSize, array: arrayOf(params, typeSize, n), length: n}
	l.plan = bloscchunk.Plan{
		Format:   bloscchunk.Blosc2,
		Settings: settings,
		ElemSize: elemSize,
		Split:    splits(settings, n/elemSize),
	}
	target := l.plan.BlockTarget()
	if l.array.rank > 0 {
		target = l.plan.ArrayBlockTarget()
	}
	if chosen := int(param(params, paramBlock)); chosen != 0 {
		target = min(max(chosen, minBlock), maxBlock)
	}
	if l.array.rank == 0 {
		l.plan.Block = l.plan.EvenBlock(n, target)
		return l, nil
	}
	l.setBlock(l.array.compactBlock(target))
	if checkLength(l.length) != nil {
		l.avoidPadding()
	}
	return l, nil
}

// splits reports whether each byte of an element gets a stream of its own, in a
// chunk of that many elements.
func splits(s bloscchunk.Settings, elements int) bool {
	// The deep searches gain from the matches between short streams.
	const shortStream = 32 << 10
	deep := s.Codec == bloscchunk.LZ4HC || s.Codec == bloscchunk.Zlib
	if deep && elements < shortStream {
		return false
	}
	return s.Shuffle == bloscchunk.ByteShuffle
}

// arrayOf returns the array that the parameters describe, if it has n bytes. It
// has not when an earlier stage has changed them, or the elements are arrays.
func arrayOf(params []uint32, typeSize, n int) array {
	rank := param(params, paramRank)
	if rank < minShapedRank || rank > maxShapedRank || typeSize > maxBlock {
		return array{}
	}
	a := array{rank: int(rank), elemSize: typeSize}
	for d := range a.rank {
		a.shape[d] = int(param(params, paramShape+d))
		if a.shape[d] < 1 {
			return array{}
		}
	}
	if times(a.elements(&a.shape), typeSize) != n {
		return array{}
	}
	a.chunk = a.shape
	return a
}

// setBlock sets the shape of the array's blocks.
func (l *layout) setBlock(block sides) {
	a := &l.array
	a.block = block
	l.plan.Block = a.blockBytes()
	l.length = times(a.tiles(&a.shape, &a.block), l.plan.Block)
}

// compactBlock returns a shape of up to target bytes with about equal sides, or
// of one element. Neighbours in every direction are alike, so that compresses
// better than whole rows, and suits slices in any direction.
func (a *array) compactBlock(target int) sides {
	var block sides
	for d := range a.rank {
		block[d] = 1
	}
	// Double the sides in turn, the last first.
	for grown := true; grown; {
		grown = false
		for d := a.rank - 1; d >= 0; d-- {
			larger := block
			larger[d] = min(2*block[d], a.shape[d])
			if larger != block && a.elements(&larger)*a.elemSize <= target {
				block, grown = larger, true
			}
		}
	}
	// As many blocks cover the shape with less padding if they share it evenly.
	for d := range a.rank {
		block[d] = ceilDiv(a.shape[d], ceilDiv(a.shape[d], block[d]))
	}
	return block
}

// avoidPadding gives an array blocks that, one after another, are the array itself.
// They keep the last dimensions whole, and divide the one before those exactly.
func (l *layout) avoidPadding() {
	a := &l.array
	if a.rank == 0 {
		return
	}
	target := max(l.plan.Block, minBlock)
	block, row, cut := a.shape, a.elemSize, a.rank-1
	for cut > 0 && row*a.shape[cut] <= target {
		row *= a.shape[cut]
		cut--
	}
	for d := range cut {
		block[d] = 1
	}
	block[cut] = min(max(target/row, 1), a.shape[cut])
	for a.shape[cut]%block[cut] != 0 {
		block[cut]--
	}
	// Tiny blocks are slow to read.
	if block[cut]*row < minBlock && a.shape[cut]*row <= maxBlock {
		block[cut] = a.shape[cut]
	}
	l.setBlock(block)
}
