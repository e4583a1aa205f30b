package h5io

import (
	"context"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// maxPassedChunks bounds what is remembered of one dataset's chunks.
const maxPassedChunks = 1 << 18

// A lengthChecker keeps chunks of the wrong length from H5Dread and H5Dwrite, which
// would go past the end of a short one. It serves one call. The dataset's record
// remembers what has passed, so that no chunk is decoded twice on every call.
type lengthChecker struct {
	*target
	ctx    context.Context
	config engine.Config
	memo   *lengthMemo
	// wrongSizes lists the unfiltered chunks that have a wrong size, once sized is set.
	wrongSizes []hdf.SizedChunk
	sized      bool
}

// A lengthMemo is what is known of the lengths of one dataset's chunks.
type lengthMemo struct {
	mu     sync.Mutex
	passed map[string]passedChunk
	sizes  *sizeCheck
	// These are a virtual dataset's.
	mappings []csrc.Mapping
	sources  map[string]*lengthMemo
}

// ofSource returns the memo of one of a virtual dataset's sources.
func (m *lengthMemo) ofSource(name string) *lengthMemo {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sources == nil {
		m.sources = map[string]*lengthMemo{}
	}
	if m.sources[name] == nil {
		m.sources[name] = new(lengthMemo)
	}
	return m.sources[name]
}

type passedChunk struct {
	stamp stamp
	sum   uint64
}

// A sizeCheck is the outcome of one pass over the index of a dataset without filters.
type sizeCheck struct {
	stamp  stamp
	chunks int
	wrong  []hdf.SizedChunk
}

func (t *target) newLengthChecker(ctx context.Context, config engine.Config) *lengthChecker {
	return &lengthChecker{target: t, ctx: ctx, config: config, memo: &t.memo}
}

// check returns an error if libhdf5 would meet a chunk of the wrong length in a box.
func (c *lengthChecker) check(box grid.Box) error { return c.checkAt(box, 0) }

// checkAt is check for a dataset that lies below that many virtual ones.
func (c *lengthChecker) checkAt(box grid.Box, depth int) error {
	switch {
	case c.mpi || box.Len() == 0:
		return nil
	case c.info.Elsewhere:
		return c.eachSource(box, depth, func(source *lengthChecker, part grid.Box) error {
			return source.checkAt(part, depth+1)
		})
	case c.info.Chunk == nil:
		return nil
	case len(c.info.Filters) == 0:
		return c.checkUnfiltered(box)
	case c.pipe == nil || !libraryBefore(2, 2): // from then on libhdf5 checks them
		return nil
	default:
		return c.checkFiltered(box, depth > 0)
	}
}

func libraryBefore(major, minor int) bool {
	lib, err := csrc.Bind()
	return err != nil || lib.Before(major, minor, 0)
}

// checkFiltered decodes the chunks of a box whose length nothing else will check.
func (c *lengthChecker) checkFiltered(box grid.Box, isSource bool) error {
	now := c.stamp()
	wanted := func(tile *grid.Tile) bool {
		passed, known := c.memo.lookUp(tile.Whole.Start)
		if c.op != opRead {
			// Fetching a chunk would push it out of libhdf5's cache at every small write.
			return !known && !tile.Full()
		}
		return !known || !passed.stamp.still(now)
	}
	// The callback of a Go filter checks what it decodes, if it knows the dataset.
	checkable, _ := pipeline.Checkable(c.info.Filters, c.chunkBytes)
	callbackChecks := !isSource && registry.Lookup(checkable) != nil

	pool := engine.New(c.ctx, c.config, func(_ context.Context, w *engine.Worker, job *readJob) error {
		return c.checkBatch(w, &job.batch, now, callbackChecks)
	})
	defer pool.Stop()
	finish := func(job *readJob, err error) error {
		readJobs.Put(job)
		return err
	}
	tiles, length := c.tiles(box), c.batchLen()
	cost := (length + 1) * c.chunkBytes
	for first := 0; first < tiles.Len(); first += length {
		if err := pool.MakeRoom(cost, finish); err != nil {
			return err
		}
		job := readJobs.Get().(*readJob)
		job.reset(tiles, first, length, wanted)
		if _, err := c.fetch(&job.batch, 0); err != nil {
			return err
		}
		pool.Submit(job, cost)
	}
	return pool.Drain(finish)
}

func (c *lengthChecker) checkBatch(w *engine.Worker, b *batch, now stamp, callbackChecks bool) error {
	for i, chunk := range b.stored.List {
		if chunk.Skip {
			continue
		}
		tile := b.at(i)
		mask := c.trueMask(tile, chunk.Mask)
		var sum uint64
		if chunk.Size > 0 && (mask != 0 || !callbackChecks) {
			sum = checksum(b.stored.Bytes(i), mask)
		}
		if before, _ := c.memo.lookUp(tile.Whole.Start); sum != 0 && sum != before.sum {
			if _, err := w.Runner.Decode(c.pipe, b.stored.Bytes(i), mask, 0, nil); err != nil {
				return c.fail(tile.Whole.Start, err)
			}
		}
		c.memo.pass(tile.Whole.Start, passedChunk{now, sum})
	}
	return nil
}

// trueMask returns the stages that a chunk skipped. libhdf5 records none for the
// edge chunks of a dataset that does not filter those.
func (t *target) trueMask(tile *grid.Tile, recorded uint32) uint32 {
	if t.info.RawEdges && tile.Inside(t.info.Shape).Len() < tile.Whole.Len() {
		return t.info.AllSkipped()
	}
	return recorded
}

func (m *lengthMemo) lookUp(position []int) (passed passedChunk, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	passed, known = m.passed[positionKey(position)]
	return passed, known
}

func (m *lengthMemo) pass(position []int, passed passedChunk) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.passed == nil || len(m.passed) >= maxPassedChunks {
		m.passed = map[string]passedChunk{}
	}
	m.passed[positionKey(position)] = passed
}

// checkUnfiltered looks for a chunk in the box that the index gives a wrong size.
func (c *lengthChecker) checkUnfiltered(box grid.Box) error {
	if !c.sized {
		sizes, err := c.checkSizes()
		if err != nil {
			return err
		}
		c.wrongSizes, c.sized = sizes.wrong, true
	}
	for _, chunk := range c.wrongSizes {
		whole := grid.Box{Start: chunk.Start, Count: c.info.Chunk}
		if _, touched := whole.Intersect(box); !touched {
			continue
		}
		// A read stops at the edge of the dataset, but newer libraries refuse even that.
		if c.op != opRead || !chunk.HoldsItsElements(c.info) || !libraryBefore(2, 1) {
			return c.fail(chunk.Start, chunk.WrongSize(c.info))
		}
	}
	return nil
}

// checkSizes walks the index, unless an earlier walk still holds or another would
// cost too much for what it could find.
func (c *lengthChecker) checkSizes() (*sizeCheck, error) {
	now := c.stamp()
	c.memo.mu.Lock()
	earlier := c.memo.sizes
	c.memo.mu.Unlock()
	if earlier != nil {
		sound := len(earlier.wrong) == 0
		costly := c.op != opRead || earlier.chunks > hdf.ChunksSizedOneByOne
		if earlier.stamp.still(now) || sound && costly {
			return earlier, nil
		}
	}
	sizes := &sizeCheck{stamp: now}
	err := c.do(func(s *csrc.Scope) { sizes.chunks, sizes.wrong = hdf.WrongSizes(s, c.id, c.info) })
	if err != nil {
		return nil, err
	}
	c.memo.mu.Lock()
	defer c.memo.mu.Unlock()
	c.memo.sizes = sizes
	return sizes, nil
}
