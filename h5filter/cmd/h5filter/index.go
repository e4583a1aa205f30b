package main

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// An index finds a dataset's stored chunks. libhdf5 offers two ways, and each
// can be ruinous alone: looking up every position takes as long as the shape is
// large, and before 1.14 asking for the i-th chunk walks past all earlier ones.
type index struct {
	*dataset
	// order has the dimensions from the slowest to the fastest, as the file's index does.
	order []int
	// listable says that libhdf5 gives the right position of the i-th chunk, and
	// listsAll that it gives all of them in one walk.
	listable, listsAll bool
	offsets            *csrc.ChunkRecords
}

func newIndex(d *dataset) (*index, error) {
	x := &index{dataset: d, listable: true}
	for dim := range d.Shape {
		x.order = append(x.order, dim)
	}
	return x, d.do(func(s *csrc.Scope) {
		x.listsAll = s.ListsChunks()
		if dim := slices.Index(d.MaxShape, csrc.Unlimited); dim > 0 && s.ExtensibleIndex(d.id) {
			x.order, x.listable = slices.Insert(slices.Delete(x.order, dim, dim+1), 0, dim), false
		}
	})
}

// all yields the position of each stored chunk. An error is the last item.
func (x *index) all(ctx context.Context) iter.Seq2[[]int, error] {
	return func(yield func([]int, error) bool) {
		next := make([]int, len(x.Shape))
		for i := range x.storedChunks {
			at, err := x.find(ctx, i, next)
			if !yield(at, err) || err != nil {
				return
			}
			next = x.advance(slices.Clone(at))
		}
	}
}

// find returns the position of chunk i, which is not before from. It tries
// positions for about as long as asking the index would take, and then asks.
func (x *index) find(ctx context.Context, i int, from []int) ([]int, error) {
	tries := 4
	if !x.listable {
		tries = math.MaxInt
	} else if !x.listsAll {
		tries += i / 256
	}
	for ; from != nil && tries > 0; from, tries = x.advance(from), tries-1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// A position that cannot be looked up is for the reader to report.
		if stored, err := x.has(from); stored || err != nil {
			return from, nil
		}
	}
	if from != nil {
		if at, err := x.listed(i); err != nil || slices.Compare(at, from) >= 0 {
			return at, err
		}
	}
	return nil, codec.Corruptf("the index counts %s, and only %d can be found", plural(x.storedChunks, "chunk"), i)
}

// advance moves at to the next chunk's position, and returns nil after the last.
func (x *index) advance(at []int) []int {
	for _, dim := range slices.Backward(x.order) {
		if x.Shape[dim]-at[dim] > x.Chunk[dim] {
			at[dim] += x.Chunk[dim]
			return at
		}
		at[dim] = 0
	}
	return nil
}

func (x *index) has(at []int) (bool, error) {
	if slices.Contains(x.Shape, 0) { // some libraries crash on a position outside the shape
		return false, nil
	}
	chunks := csrc.Chunks{List: make([]csrc.Chunk, 1)}
	err := x.do(func(s *csrc.Scope) { s.ReadChunks(x.id, unsigned(at), &chunks, 0, 0) })
	return chunks.List[0].Size > 0, err
}

// listed returns the position that the index has for chunk i.
func (x *index) listed(i int) ([]int, error) {
	rank := len(x.Shape)
	var offset []uint64
	err := x.do(func(s *csrc.Scope) {
		if !x.listsAll {
			offset, _ = s.ChunkRecord(x.id, rank, i)
			return
		}
		if x.offsets == nil {
			x.offsets = s.ChunkRecords(x.id, rank, x.storedChunks)
		}
		if x.offsets != nil {
			offset, _ = x.offsets.At(i)
		}
	})
	if err != nil {
		return nil, err
	}
	at := make([]int, rank)
	for dim, n := range offset {
		if n >= uint64(x.Shape[dim]) {
			return nil, codec.Corruptf("the index has a chunk at %v, outside the shape %v", offset, x.Shape)
		}
		at[dim] = int(n)
	}
	return at, nil
}

// pick returns the positions of the chunks with the given numbers, which ascend.
func (x *index) pick(ctx context.Context, numbers []int) (picked [][]int, err error) {
	if x.listable {
		for _, i := range numbers {
			at, err := x.listed(i)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			picked = append(picked, at)
		}
		return picked, nil
	}
	i := 0
	for at, err := range x.all(ctx) {
		if err != nil || len(picked) == len(numbers) {
			return picked, err
		}
		if i == numbers[len(picked)] {
			picked = append(picked, at)
		}
		i++
	}
	return picked, nil
}

// part returns the shape of what lies within the dataset of the box at that position.
func (d *dataset) part(at, box []int) []int {
	count := make([]int, len(at))
	for dim := range at {
		count[dim] = min(box[dim], d.Shape[dim]-at[dim])
	}
	return count
}

func unsigned(at []int) []uint64 {
	offset := make([]uint64, len(at))
	for dim, n := range at {
		offset[dim] = uint64(n)
	}
	return offset
}
