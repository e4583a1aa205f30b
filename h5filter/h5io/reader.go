package h5io

import (
	"context"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/engine"
)

// A reader reads a region on the direct path: workers decode stored chunks into the
// caller's memory. They read those from a chunkFile where there is one, and otherwise
// the caller's goroutine fetches them through libhdf5.
type reader struct{ *plan }

// A readJob is a batch of a reader's chunks.
type readJob struct {
	batch
	// places says where the worker finds the chunks. It is nil if they have been fetched.
	places []csrc.Place
}

var readJobs = sync.Pool{New: func() any { return new(readJob) }}

func (r reader) read(data []byte) error {
	dst := window{r.box, data}
	tiles := r.tiles(r.box)
	if r.caches {
		return cachingReader(r).read(tiles, dst)
	}
	file := r.openChunkFile(tiles)
	defer file.close()

	length := r.batchLen()
	config := r.engine
	config.Eager = tiles.Len() > length // the first batch is decoded while the second is fetched
	pool := engine.New(r.ctx, config, func(ctx context.Context, w *engine.Worker, job *readJob) error {
		return r.decodeJob(ctx, w, job, file, dst)
	})
	defer pool.Stop()
	cost := (length + 1) * r.chunkBytes // as stored, and one chunk decoded
	for first := 0; first < tiles.Len(); first += length {
		if err := pool.MakeRoom(cost, r.finish); err != nil {
			return err
		}
		job := readJobs.Get().(*readJob)
		job.reset(tiles, first, length, nil)
		if err := r.prepareJob(job, file); err != nil {
			return err
		}
		pool.Submit(job, cost)
	}
	return pool.Drain(r.finish)
}

// prepareJob tells a job where its chunks lie in file, or else fetches them.
func (r reader) prepareJob(job *readJob, file *chunkFile) error {
	if job.places = file.placesOf(&job.batch); job.places != nil {
		// Closing the dataset ends the read, as it does where chunks are fetched.
		return r.fail(job.at(0).Whole.Start, r.do(func(*csrc.Scope) {}))
	}
	_, err := r.fetch(&job.batch, 0)
	return err
}

func (r reader) decodeJob(ctx context.Context, w *engine.Worker, job *readJob, file *chunkFile, dst window) error {
	stored := job.stored
	if job.places != nil {
		loaded, failed, err := file.load(w, job.places, stored.List)
		if err != nil {
			return r.fail(job.at(failed).Whole.Start, err)
		}
		stored = loaded
	}
	for i, chunk := range stored.List {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := decoder(r).decode(w, job.at(i), stored.Bytes(i), chunk.Mask, dst); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) finish(job *readJob, err error) error {
	job.places = nil
	defer readJobs.Put(job)
	if err != nil {
		return r.fail(nil, err)
	}
	r.meter.countStored(job.stored.List, r.info.AllSkipped())
	return r.advance(job.elements)
}
