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
	cut      int   // the dimension that the array's blocks divide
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
	target := blockTarget(settings, elemSize)
	if chosen := int(param(params, paramBlock)); chosen != 0 {
		target = min(max(chosen, minBlock), maxBlock)
	}

	l := layout{typeSize: typeSize, array: arrayOf(params, typeSize, n)}
	l.plan = bloscchunk.Plan{
		Format:   bloscchunk.Blosc2,
		Settings: settings,
		ElemSize: elemSize,
		Block:    bloscchunk.EvenBlock(n, target, elemSize, settings.Shuffle),
		Split:    splits(settings),
	}
	if l.array.rank == 0 {
		return l, nil
	}
	l.chooseBlocks(target)
	if checkLength(l.plan.Length(n)) != nil {
		l.setRows(1)
	}
	return l, nil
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

// chooseBlocks gives the array blocks of up to target bytes that each lie in one
// piece, so that nothing need be gathered. They keep the last dimensions whole,
// and divide the one before those evenly.
func (l *layout) chooseBlocks(target int) {
	a := &l.array
	a.block = a.shape
	row := a.elemSize
	l.cut = a.rank - 1
	for l.cut > 0 && row*a.shape[l.cut] <= target {
		row *= a.shape[l.cut]
		l.cut--
	}
	for d := range l.cut {
		a.block[d] = 1
	}
	rows := a.shape[l.cut]
	pieces := ceilDiv(rows, max(target/row, 1))
	l.plan.Slab = rows * row
	l.setRows(ceilDiv(rows, pieces))
}

// setRows sets a block's side in the dimension that is cut.
func (l *layout) setRows(n int) {
	l.array.block[l.cut] = n
	l.plan.Block = l.array.blockBytes()
}

// avoidPadding chooses blocks for a chunk that is stored, where padding would
// take up room. It is less than a row for each block, so blocks of many rows stay.
func (l *layout) avoidPadding() {
	const manyRows = 64
	if l.array.rank == 0 {
		return
	}
	rows := l.array.block[l.cut]
	if rows < manyRows && l.array.shape[l.cut]%rows != 0 {
		l.setRows(1)
	}
}

// splits reports whether each byte of an element gets a stream of its own.
func splits(s bloscchunk.Settings) bool {
	return s.Shuffle == bloscchunk.ByteShuffle
}

// blockTarget returns the greatest block size to use. Short streams compress
// worse, and long blocks leave the cache.
func blockTarget(s bloscchunk.Settings, elemSize int) int {
	if s.Level > bloscchunk.DefaultLevel {
		return 1 << 20
	}
	const stream = 128 << 10
	return stream * min(max(elemSize, 2), 4)
}
