package repack

import (
	"math"
	"slices"

	"github.com/h5filter/h5go/h5filter/internal/source"
)

const (
	// A pass that is larger than it has to be keeps all workers busy for longer
	// between two waits. It grows up to this size, and this many chunks.
	roomyBytes  = 32 << 20
	roomyChunks = 1 << 14
	// maxPassChunks bounds the lists of a pass's chunks, unless one new chunk touches more.
	maxPassChunks = 1 << 18
)

func ceilDiv(a, b int) int {
	if a == 0 {
		return 0
	}
	return (a-1)/b + 1
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// passShape returns the shape of the passes that turn chunks of the shape old into
// ones of the shape fresh. It is a multiple of fresh, holds at most budget bytes or
// else one chunk, and cuts through the old chunks as little as that allows: an old
// chunk is decoded once for each pass that it touches.
func passShape(shape, old, fresh []int, elemSize, budget int) []int {
	p := passSizer{shape: shape, old: old, fresh: fresh, elemSize: elemSize}
	for dim := range shape {
		uncut := old[dim] / gcd(old[dim], fresh[dim])
		p.counts = append(p.counts, min(uncut, p.across(dim)))
	}
	for p.room(budget, maxPassChunks) < 1 && slices.Max(p.counts) > 1 {
		dim := p.cheapestToHalve()
		p.counts[dim] = ceilDiv(p.counts[dim], 2)
	}
	for dim := range slices.Backward(shape) {
		factor := min(p.room(min(budget, roomyBytes), roomyChunks), float64(p.across(dim)))
		p.counts[dim] = min(p.counts[dim]*max(int(factor), 1), p.across(dim))
	}

	sides := make([]int, len(shape))
	for dim, count := range p.counts {
		sides[dim] = count * fresh[dim]
	}
	return sides
}

// A passSizer holds the number of new chunks along each side of a pass.
type passSizer struct {
	shape, old, fresh []int
	elemSize          int
	counts            []int
}

// across returns the number of new chunks along one dimension of the dataset.
func (p *passSizer) across(dim int) int { return max(ceilDiv(p.shape[dim], p.fresh[dim]), 1) }

// room returns how many times the pass fits in that many bytes and chunks.
func (p *passSizer) room(bytes, chunks int) float64 {
	size, oldChunks := float64(p.elemSize), 1.0
	for dim, count := range p.counts {
		side := min(count*p.fresh[dim], p.shape[dim])
		size *= float64(side)
		oldChunks *= float64(ceilDiv(side, p.old[dim]))
	}
	return min(float64(bytes)/size, float64(chunks)/max(oldChunks, source.Elements(p.counts)))
}

// decodes returns how many passes an old chunk touches along one dimension, on average.
func (p *passSizer) decodes(dim, count int) float64 {
	side := count * p.fresh[dim]
	if side >= p.shape[dim] {
		return 1
	}
	old := min(p.old[dim], p.shape[dim])
	return float64(side+old-gcd(side, old)) / float64(side)
}

// cheapestToHalve returns the dimension whose halving adds the least decoding.
func (p *passSizer) cheapestToHalve() int {
	best, leastGrowth := 0, math.Inf(1)
	for dim, count := range p.counts {
		growth := p.decodes(dim, ceilDiv(count, 2)) / p.decodes(dim, count)
		if count > 1 && growth < leastGrowth {
			best, leastGrowth = dim, growth
		}
	}
	return best
}
