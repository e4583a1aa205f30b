package h5io

import (
	"context"
	"sync"

	"github.com/h5filter/h5go/internal/engine"
)

// A reader reads a region on the direct path: the caller's goroutine fetches stored
// chunks, and workers decode them into the caller's memory.
type reader struct{ *plan }

var readJobs = sync.Pool{New: func() any { return new(batch) }}

func (r reader) read(data []byte) error {
	dst := window{r.box, data}
	tiles := r.tiles(r.box)
	if r.caches {
		return cachingReader(r).read(tiles, dst)
	}

	pool := engine.New(r.ctx, r.engine, func(ctx context.Context, w *engine.Worker, b *batch) error {
		return r.decodeBatch(ctx, w, b, dst)
	})
	defer pool.Stop()
	length := r.batchLen()
	cost := (length + 1) * r.chunkBytes // as stored, and one chunk decoded
	for first := 0; first < tiles.Len(); first += length {
		if err := pool.MakeRoom(cost, r.finish); err != nil {
			return err
		}
		b := readJobs.Get().(*batch)
		b.reset(tiles, first, length, nil)
		if _, err := r.fetch(b, 0); err != nil {
			return err
		}
		pool.Submit(b, cost)
	}
	return pool.Drain(r.finish)
}

func (r reader) decodeBatch(ctx context.Context, w *engine.Worker, b *batch, dst window) error {
	for i, chunk := range b.stored.List {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := decoder(r).decode(w, b.at(i), b.stored.Bytes(i), chunk.Mask, dst); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) finish(b *batch, err error) error {
	defer readJobs.Put(b)
	if err != nil {
		return r.fail(nil, err)
	}
	r.meter.countStored(b.stored.List, r.info.AllSkipped())
	return r.advance(b.elements)
}
