package h5io

import (
	"cmp"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// A writer writes spans on the direct path: workers encode their chunks, and the
// caller's goroutine stores them in order, so the file does not depend on timing.
type writer struct {
	*plan
	pool *engine.Pool[*writeJob]
	// skipped is the first failure of an optional filter, which does not stop a write.
	skipped error

	// step has put store what is pending, and takes that off the list.
	step    *writes.Step
	put     putFunc
	pending []writes.Chunk
	list    []writes.Chunk // the memory behind pending
}

// A putFunc stores chunks as writes.ChunkWriter.Write does.
type putFunc func(s *csrc.Scope, chunks []writes.Chunk) (stored int, replaced bool)

// A jobFunc gets a job that a worker has finished, and the error of that work.
type jobFunc = func(job *writeJob, err error) error

func newWriter(p *plan, eager bool) *writer {
	config := p.engine
	config.Eager = eager
	w := &writer{plan: p, pool: engine.New(p.ctx, config, encoder{p}.encodeJob), put: p.chunks.Write}
	w.step = p.owner.NewStep(p.id, func(s *csrc.Scope) bool {
		stored, replaced := w.put(s, w.pending)
		w.pending = w.pending[stored:]
		return replaced
	})
	return w
}

// writeDirect writes a span within the dataset's present shape.
func writeDirect(p *plan, whole *span) error {
	if p.tiles(whole.box).Len() > p.batchLen() {
		// Reading a chunk stores it if libhdf5 has it cached, and when that happens
		// among our writes would depend on the number of workers.
		if err := p.do(func(s *csrc.Scope) { p.owner.EmptyCache(s, p.id) }); err != nil {
			return p.fail(nil, err)
		}
	}
	w := newWriter(p, false)
	defer w.pool.Stop()
	finish := func(job *writeJob, err error) error {
		defer job.release()
		if err != nil {
			return w.fail(nil, err)
		}
		if err := w.store(job); err != nil {
			return err
		}
		return w.advance(job.elements)
	}
	if err := w.submit(whole, 0, finish); err != nil {
		return err
	}
	return cmp.Or(w.pool.Drain(finish), w.skipped)
}

// submit queues a span's chunks, and gives earlier jobs to finish as they are done.
// held is what each chunk keeps of other memory until then.
func (w *writer) submit(sp *span, held int, finish jobFunc) error {
	// A chunk at a growing edge must be read too: by now another goroutine may have
	// filled the rest of it.
	readFirst := func(tile *grid.Tile) bool {
		return tile.Whole.Start[0] < sp.shape[0] && !tile.Covered(w.info.MaxShape)
	}
	sp.tiles = grid.Tiling{Region: sp.box, Shape: w.info.Chunk}
	tiles, length := &sp.tiles, w.batchLen()
	const workersBuffers = 2
	cost := length*(w.chunkBytes+held) + workersBuffers*w.chunkBytes
	for w.pool.Ready() {
		if err := finish(w.pool.Next()); err != nil {
			return err
		}
	}
	for first := 0; first < tiles.Len(); first += length {
		// Storing only what makes room keeps the workers fed while the disk is the slower part.
		if err := w.pool.MakeRoom(cost, finish); err != nil {
			return err
		}
		job := writeJobs.Get().(*writeJob)
		job.span = sp
		job.reset(tiles, first, length, readFirst)
		if _, err := w.fetch(&job.batch, 0); err != nil {
			return err
		}
		w.pool.Submit(job, cost)
	}
	return nil
}

// store stores the chunks of some jobs, in one step if it can. A chunk that someone
// else has changed since it was read is read and encoded again, so that their
// elements are not lost.
func (w *writer) store(jobs ...*writeJob) error {
	done := 0
	for {
		w.list = w.list[:0]
		for _, job := range jobs {
			for i := range job.count {
				w.list = append(w.list, job.chunk(i))
			}
		}
		w.pending = w.list[done:]
		err := w.do(func(s *csrc.Scope) { w.step.Run(s, w.chunks.Need(w.pending)) })
		done = len(w.list) - len(w.pending)

		job, i := locate(jobs, done)
		switch {
		case job == nil:
			w.count(jobs)
			return w.fail(nil, err)
		case err != nil:
			return w.fail(job.at(i).Whole.Start, err)
		}
		if err := w.redo(job, i); err != nil {
			return err
		}
	}
}

// locate returns the job that has chunk number n of them all, or nil, and its place there.
func locate(jobs []*writeJob, n int) (*writeJob, int) {
	for _, job := range jobs {
		if n < job.count {
			return job, n
		}
		n -= job.count
	}
	return nil, 0
}

func (w *writer) count(jobs []*writeJob) {
	for _, job := range jobs {
		w.skipped = cmp.Or(w.skipped, job.skipped)
		w.meter.countStored(job.encoded.List, w.info.AllSkipped())
		w.meter.Reencoded += job.reencoded
	}
}

// redo reads again, and encodes again, a job's partly covered chunks from number first on.
func (w *writer) redo(job *writeJob, first int) error {
	if err := w.ctx.Err(); err != nil {
		return w.fail(nil, err)
	}
	for i := range first { // they are stored, and their old bytes are about to go
		job.stored.List[i] = csrc.Chunk{Skip: true}
	}
	job.stored.Data = job.stored.Data[:0]
	if _, err := w.fetch(&job.batch, first); err != nil {
		return err
	}
	for i := first; i < job.count; i++ {
		if job.stored.List[i].Skip {
			continue
		}
		if err := (encoder{w.plan}).encode(w.pool.Own(), job, i); err != nil {
			return err
		}
	}
	return nil
}
