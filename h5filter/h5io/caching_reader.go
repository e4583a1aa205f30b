package h5io

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
)

const (
	// maxCachingChunks is the most chunks that a read touches and still counts as small.
	maxCachingChunks = 1024
	// A chunk larger than this is kept only when it is read a second time. The first
	// time, a filter that works in blocks decodes just those that are needed.
	keepAtOnceBytes = 4 << 20
)

// A cachingReader is the reader of small regions. It keeps the chunks that it decodes.
type cachingReader struct{ *plan }

// A glance is what it takes to know that a chunk has not changed.
type glance struct {
	size  uint64
	stamp stamp
}

func (t *target) glance(s *csrc.Scope, offset []uint64) glance {
	// Asking for the size has libhdf5 store what another handle wrote to its cache.
	size := s.StoredSize(t.id, offset)
	return glance{size, t.stamp()}
}

// planCaching decides whether a direct read is a small one. Most of those touch one
// chunk, so the plan takes the glance at the first, and spares them a trip into libhdf5.
func (p *plan) planCaching(s *csrc.Scope) {
	tiles := p.tiles(p.box)
	p.caches = p.worthCaching(tiles)
	if !p.caches || p.frozen() {
		return
	}
	var first grid.Tile
	tiles.At(0, &first)
	// A chunk that cannot be looked up is for its reader to report.
	_ = s.Try(func() { p.firstChunk = p.glance(s, appendOffset(nil, first.Whole.Start)) })
}

// worthCaching reports whether a read leaves out at least half of what its chunks
// hold, and those all fit in the cache.
func (p *plan) worthCaching(tiles *grid.Tiling) bool {
	count := tiles.Len()
	if p.region == nil || count == 0 || count > min(maxCachingChunks, decoded.capacity()/(p.chunkBytes+entryBytes)) {
		return false
	}
	held := 1
	for d, size := range p.info.Chunk {
		start := p.box.Start[d] / size * size
		last := (p.box.Start[d] + p.box.Count[d] - 1) / size * size
		held *= last - start + min(size, p.info.Shape[d]-last)
	}
	return p.box.Len() <= held/2
}

// A cacheJob is one chunk that has to be decoded.
type cacheJob struct {
	batch
	entry cacheEntry
	keep  bool
}

func (r cachingReader) read(tiles *grid.Tiling, dst window) error {
	var pool *engine.Pool[*cacheJob] // most calls need none
	cost := 3 * r.chunkBytes         // as stored, decoded, and kept
	var tile grid.Tile
	for i := range tiles.Len() {
		tiles.At(i, &tile)
		entry, job, err := r.find(tiles, i, tile.Whole.Start)
		if err != nil {
			return err
		}
		if job == nil {
			decoder(r).place(&tile, entry.chunk, dst)
			if err := r.count(entry.stored, tile.Part.Len()); err != nil {
				return err
			}
			continue
		}
		if pool == nil {
			pool = engine.New(r.ctx, r.engine, func(_ context.Context, w *engine.Worker, job *cacheJob) error {
				return r.decode(w, job, dst)
			})
			defer pool.Stop()
		}
		if err := pool.MakeRoom(cost, r.finish); err != nil {
			return err
		}
		pool.Submit(job, cost)
	}
	if pool == nil {
		return nil
	}
	return pool.Drain(r.finish)
}

// find returns the cache's entry for chunk i if that is still right, and otherwise
// the job of decoding it.
func (r cachingReader) find(tiles *grid.Tiling, i int, position []int) (*cacheEntry, *cacheJob, error) {
	key := cacheKey{r.record, positionKey(position)}
	entry := decoded.get(key)
	kept := entry != nil && entry.chunk != nil
	if kept && r.frozen() {
		return entry, nil, nil
	}

	now := r.firstChunk
	if i > 0 && !r.frozen() {
		if err := r.do(func(s *csrc.Scope) { now = r.glance(s, appendOffset(nil, position)) }); err != nil {
			return nil, nil, r.fail(position, err)
		}
	}
	if kept && entry.matches(now) {
		return entry, nil, nil
	}

	job := &cacheJob{keep: entry != nil || r.chunkBytes <= keepAtOnceBytes}
	job.reset(tiles, i, 1, nil)
	if _, err := r.fetch(&job.batch, 0); err != nil {
		return nil, nil, err
	}
	job.entry = cacheEntry{
		key: key, offset: appendOffset(nil, position),
		stored: job.stored.List[0], stamp: now.stamp, shape: r.info.Shape,
	}
	if !r.frozen() {
		job.entry.sum = checksum(job.stored.Bytes(0), job.entry.stored.Mask)
		if err := r.do(func(s *csrc.Scope) { job.entry.shape, _ = s.DatasetExtent(r.id) }); err != nil {
			return nil, nil, r.fail(position, err)
		}
	}
	if kept && job.entry.sum == entry.sum {
		renewed := job.entry
		renewed.chunk = entry.chunk
		decoded.put(&renewed)
		return &renewed, nil, nil
	}
	return nil, job, nil
}

var checksumSeed = maphash.MakeSeed()

// checksum tells one stored chunk from another.
func checksum(stored []byte, mask uint32) uint64 {
	return maphash.Bytes(checksumSeed, stored) + uint64(mask)
}

func (r cachingReader) decode(w *engine.Worker, job *cacheJob, dst window) error {
	tile, stored, mask := job.at(0), job.stored.Bytes(0), job.entry.stored.Mask
	if !job.keep || len(stored) == 0 {
		return decoder(r).decode(w, tile, stored, mask, dst)
	}
	chunk, err := r.decodeWhole(w, tile, stored, mask)
	if err != nil {
		return r.fail(tile.Whole.Start, err)
	}
	job.entry.chunk = slices.Clone(chunk)
	decoder(r).place(tile, chunk, dst)
	return nil
}

func (r cachingReader) finish(job *cacheJob, err error) error {
	if err != nil {
		return r.fail(nil, err)
	}
	entry := job.entry // a copy, so that the cache does not keep the stored bytes too
	decoded.put(&entry)
	return r.count(entry.stored, job.elements)
}

func (r cachingReader) count(stored csrc.Chunk, elements int) error {
	r.meter.countStored([]csrc.Chunk{stored}, r.info.AllSkipped())
	return r.advance(elements)
}
