package grid

import (
	"math"
	"slices"
)

// A Tiling numbers, in row-major order, the tiles that a region touches. Tiles
// start at multiples of their shape.
type Tiling struct {
	Region Box
	Shape  []int // of a tile
}

// across returns the number of tiles along one dimension.
func (t *Tiling) across(d int) int {
	start, count := t.Region.Start[d], t.Region.Count[d]
	if count == 0 {
		return 0
	}
	return (start+count-1)/t.Shape[d] - start/t.Shape[d] + 1
}

// Len returns the number of tiles.
func (t *Tiling) Len() int {
	n := 1
	for d := range t.Shape {
		n *= t.across(d)
	}
	return n
}

// A Tile is one tile of a Tiling. Its slices are reused by the next call of At.
type Tile struct {
	Whole Box // it may reach past the array's edge
	Part  Box // its share of the region
}

// At sets tile to tile number i.
func (t *Tiling) At(i int, tile *Tile) {
	rank := len(t.Shape)
	if len(tile.Whole.Start) != rank {
		memory := make([]int, 3*rank) // one allocation, since a small read makes little else
		tile.Whole.Start = memory[:rank:rank]
		tile.Part = Box{memory[rank : 2*rank : 2*rank], memory[2*rank:]}
	}
	tile.Whole.Count = t.Shape
	for d, size := range slices.Backward(t.Shape) {
		across, start := t.across(d), t.Region.Start[d]
		origin := (start/size + i%across) * size
		i /= across
		first := max(origin, start)
		tile.Whole.Start[d], tile.Part.Start[d] = origin, first
		tile.Part.Count[d] = min(size-(first-origin), start+t.Region.Count[d]-first)
	}
}

// Number returns the number of the tile that starts at origin, or false if the
// region does not touch it.
func (t *Tiling) Number(origin []int) (i int, ok bool) {
	for d, size := range t.Shape {
		step := origin[d]/size - t.Region.Start[d]/size
		if step < 0 || step >= t.across(d) {
			return 0, false
		}
		i = i*t.across(d) + step
	}
	return i, true
}

// Covered reports whether the region has every element of the tile that an
// array of that maximum shape (negative for unlimited) can ever have.
func (t *Tile) Covered(maxShape []int) bool {
	for d, size := range t.Whole.Count {
		if maxShape[d] >= 0 {
			size = min(size, maxShape[d]-t.Whole.Start[d])
		}
		if t.Part.Count[d] != size {
			return false
		}
	}
	return true
}

// Inside returns the part of the tile that lies in an array of that shape.
func (t *Tile) Inside(shape []int) Box {
	inside := Box{t.Whole.Start, slices.Clone(t.Whole.Count)}
	for d, size := range shape {
		inside.Count[d] = min(inside.Count[d], size-inside.Start[d])
	}
	return inside
}

// Full reports whether the region has the whole tile.
func (t *Tile) Full() bool { return slices.Equal(t.Part.Count, t.Whole.Count) }

// Grouped returns a tiling of the same region whose tiles each hold up to n of t's.
func (t *Tiling) Grouped(n int) *Tiling {
	across := make([]int, len(t.Shape))
	for d := range across {
		across[d] = t.across(d)
	}
	shape := Fit(across, n)
	for d, size := range t.Shape {
		if shape[d] >= across[d] {
			shape[d] = math.MaxInt // one tile, wherever the region starts
		} else {
			shape[d] *= size
		}
	}
	return &Tiling{t.Region, shape}
}
