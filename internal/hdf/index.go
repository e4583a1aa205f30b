package hdf

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

const (
	// stepsPerLookup is about how many chunks libhdf5 walks past in the time that
	// it takes to look up one position.
	stepsPerLookup = 256
	// leastLookups are always worth trying before a walk.
	leastLookups = 4
)

// An Index finds the chunks that a dataset stores. libhdf5 offers two ways, and
// each can be ruinous alone: looking up every position takes as long as the shape
// is large, and before 1.14 asking for the i-th chunk walks past all earlier ones.
//
// Its methods call libhdf5 in Scopes of their own, so the dataset must stay open.
type Index struct {
	id                     csrc.ID
	shape, maxShape, chunk []int
	count                  int
	bare                   bool // the dataset has no filters

	// order has the dimensions from the slowest to the fastest, as the file's index does.
	order []int
	// listable says that libhdf5 gives the right position of the i-th chunk, and
	// listsAll that it gives all of them in one walk.
	listable, listsAll bool
	records            *csrc.ChunkRecords // from that walk
}

// NewIndex counts the stored chunks of a chunked dataset, which d describes.
func NewIndex(s *csrc.Scope, ds csrc.ID, d *Dataset) *Index {
	x := &Index{id: ds, shape: d.Shape, maxShape: d.MaxShape, chunk: d.Chunk, listable: true, listsAll: s.ListsChunks()}
	x.count = s.CountChunks(ds)
	x.bare = len(d.Filters) == 0

	slowest := 0
	if mistakesPositions(s, ds, d) {
		slowest = slices.Index(d.MaxShape, csrc.Unlimited)
		x.listable = false
	}
	x.order = []int{slowest}
	for dim := range d.Shape {
		if dim != slowest {
			x.order = append(x.order, dim)
		}
	}
	return x
}

// mistakesPositions reports whether libhdf5 gives wrong positions when it walks a dataset's index.
func mistakesPositions(s *csrc.Scope, ds csrc.ID, d *Dataset) bool {
	return slices.Index(d.MaxShape, csrc.Unlimited) > 0 && s.ExtensibleIndex(ds)
}

// Len returns the number of chunks that were stored when the Index was made.
func (x *Index) Len() int { return x.count }

// All yields the position of each stored chunk's first element, in the order of
// the file's index. The caller may keep the slices. An error is the last item.
//
// It passes over chunks that lie where the dataset has yet to grow, as those of
// a writer that is still at work or was killed may do.
func (x *Index) All(ctx context.Context) iter.Seq2[[]int, error] {
	return func(yield func([]int, error) bool) {
		c := cursor{Index: x, from: x.origin()}
		for c.passed < x.count {
			run, err := c.nextRun(ctx)
			for _, at := range run {
				if !yield(at, nil) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// Pick returns the positions of the chunks with the given numbers, which ascend.
// Like All, it leaves out those beyond the dataset's shape.
func (x *Index) Pick(ctx context.Context, numbers []int) ([][]int, error) {
	if !x.listable {
		return x.pickFromAll(ctx, numbers)
	}
	var picked [][]int
	for _, i := range numbers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at, err := x.listed(i)
		if err != nil {
			return nil, err
		}
		if at != nil {
			picked = append(picked, at)
		}
	}
	return picked, nil
}

func (x *Index) pickFromAll(ctx context.Context, numbers []int) ([][]int, error) {
	var picked [][]int
	i := 0
	for at, err := range x.All(ctx) {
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

// A cursor is the state of one pass over an Index.
type cursor struct {
	*Index
	passed int   // the next chunk has at least this number in the file's index
	from   []int // and lies at or after this position, which is nil past the last
}

// nextRun passes some chunks of the index, and returns the positions to yield.
//
// Without filters, a lookup also finds an unwritten chunk whose fill values a read
// has left in libhdf5's cache. Then the run does not end where the index says, and
// is taken again from the index alone.
func (c *cursor) nextRun(ctx context.Context) ([][]int, error) {
	start := *c
	start.from = slices.Clone(c.from)
	run, err := c.takeRun(ctx, c.lookupsFor)
	if err != nil || !c.bare || !c.listable || len(run) == 0 {
		return run, err
	}
	last, err := c.listed(c.passed - 1)
	if err != nil || slices.Equal(last, run[len(run)-1]) {
		return run, err
	}
	*c = start
	return c.takeRun(ctx, func(int) int { return 0 })
}

func (c *cursor) takeRun(ctx context.Context, lookupsFor func(i int) int) (run [][]int, err error) {
	end := min(c.passed+stepsPerLookup, c.count)
	for c.passed < end {
		at, err := c.step(ctx, lookupsFor(c.passed))
		if err != nil {
			return run, err
		}
		if at != nil {
			c.from = c.advance(slices.Clone(at))
			run = append(run, at)
		}
	}
	return run, nil
}

// step passes one chunk of the index, and returns its position, or nil if it is
// not to be yielded. It tries that many positions, and then asks the index.
func (c *cursor) step(ctx context.Context, lookups int) ([]int, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	i := c.passed
	c.passed++
	for tries := lookups; tries > 0 && c.from != nil; tries-- {
		stored, err := c.has(c.from)
		if stored || err != nil {
			// A position that cannot be looked up is for the chunk's reader to report.
			return c.from, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.from = c.advance(c.from)
	}
	canGrow := !slices.Equal(c.shape, c.maxShape)
	if c.from == nil && canGrow && !c.listable {
		return nil, nil
	}
	at, err := c.listed(i)
	if err != nil || at == nil {
		return nil, err
	}
	if c.from != nil && slices.Compare(at, c.from) >= 0 {
		return at, nil
	}
	if canGrow {
		// Lookups have found this one already, having passed one beyond the shape.
		return nil, nil
	}
	return nil, codec.Corruptf("the index has %d chunks, and only %d can be found", c.count, i)
}

// lookupsFor returns how many positions to try in search of chunk i: for about as
// long as asking the index would take.
func (x *Index) lookupsFor(i int) int {
	switch {
	case !x.listable:
		// Such an index is an array with a place for every position up to the
		// last chunk, so libhdf5's own walk visits as many.
		return math.MaxInt
	case x.listsAll:
		return leastLookups
	default:
		return leastLookups + i/stepsPerLookup
	}
}

// origin returns the first position, or nil if the dataset has no element: some
// libraries crash when they look up a position outside the shape.
func (x *Index) origin() []int {
	if slices.Contains(x.shape, 0) {
		return nil
	}
	return make([]int, len(x.shape))
}

// advance moves at to the next position, and returns nil after the last.
func (x *Index) advance(at []int) []int {
	for _, dim := range slices.Backward(x.order) {
		if x.shape[dim]-at[dim] > x.chunk[dim] {
			at[dim] += x.chunk[dim]
			return at
		}
		at[dim] = 0
	}
	return nil
}

func (x *Index) has(at []int) (stored bool, err error) {
	err = csrc.Do(func(s *csrc.Scope) error {
		stored = s.HasChunk(x.id, at)
		if stored && x.bare && !x.listable {
			stored = x.readable(s, at)
		}
		return nil
	})
	return stored, err
}

// readable tells a stored chunk without filters from fill values in libhdf5's cache,
// by reading it. That is safe in an extensible array, which records no sizes.
func (x *Index) readable(s *csrc.Scope, at []int) bool {
	offset := make([]uint64, len(at))
	for dim, n := range at {
		offset[dim] = uint64(n)
	}
	chunks := csrc.Chunks{List: make([]csrc.Chunk, 1)}
	err := s.Try(func() { s.ReadChunks(x.id, offset, &chunks, 0, codec.Limit()) })
	return csrc.CauseOf(err) != csrc.UnwrittenChunk
}

// listed returns the position that the file's index has for chunk i, or nil if
// that lies where the dataset has yet to grow.
func (x *Index) listed(i int) ([]int, error) {
	offset, err := x.offset(i)
	if err != nil {
		return nil, err
	}
	at := make([]int, len(offset))
	inside := true
	for dim, n := range offset {
		// As an unsigned number, csrc.Unlimited is the largest.
		if n >= uint64(x.maxShape[dim]) && n >= uint64(x.shape[dim]) {
			return nil, codec.Corruptf("the index has a chunk at %v, outside the shape %v", offset, x.shape)
		}
		inside = inside && n < uint64(x.shape[dim])
		at[dim] = int(n)
	}
	if !inside {
		return nil, nil
	}
	return at, nil
}

func (x *Index) offset(i int) (offset []uint64, err error) {
	rank := len(x.shape)
	err = csrc.Do(func(s *csrc.Scope) error {
		if !x.listsAll {
			offset, _ = s.ChunkRecord(x.id, rank, i)
			return nil
		}
		if x.records == nil {
			x.records = s.ChunkRecords(x.id, rank, x.count)
		}
		if x.records != nil {
			offset = x.records.Offset(i)
		}
		return nil
	})
	return offset, err
}
