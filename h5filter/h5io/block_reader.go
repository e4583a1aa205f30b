package h5io

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/csrc/pages"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
)

// A blockFunc gets a block, or the failure to read it, and says whether to go on.
type blockFunc func(part grid.Box, data []byte, err error) bool

// errLoopEnded stops the reading when a blockFunc returns false.
var errLoopEnded = errors.New("the loop has ended")

// A blockReader reads a region one chunk at a time.
type blockReader struct {
	*plan
	yield blockFunc
}

// readBlocks returns nil if yield ends the loop.
func readBlocks(p *plan, yield blockFunc) error {
	defer p.meter.publish()
	r := blockReader{p, yield}
	tiles, err := r.chooseTiles()
	if err != nil {
		return p.fail(nil, err)
	}
	if p.meter.Direct {
		err = r.readDirect(tiles)
	} else {
		err = r.readViaLibrary(tiles)
	}
	if errors.Is(err, errLoopEnded) {
		return nil
	}
	return err
}

// someTiles is the tiles of a Tiling that have the given numbers.
type someTiles struct {
	all     *grid.Tiling
	numbers []int
}

func (t someTiles) Len() int                  { return len(t.numbers) }
func (t someTiles) At(i int, tile *grid.Tile) { t.all.At(t.numbers[i], tile) }

func (r blockReader) chooseTiles() (tiler, error) {
	if r.info.Chunk == nil {
		return r.pieces(r.box, defaultChunkBytes), nil
	}
	all := r.tiles(r.box)
	if !r.skipUnwritten {
		return all, nil
	}
	var index *hdf.Index
	if err := r.do(func(s *csrc.Scope) { index = hdf.NewIndex(s, r.id, r.info) }); err != nil {
		return nil, err
	}
	written := someTiles{all: all}
	for position, err := range index.All(r.ctx) {
		if err != nil {
			return nil, err
		}
		if number, touched := all.Number(position); touched {
			written.numbers = append(written.numbers, number)
		}
	}
	slices.Sort(written.numbers)
	return written, nil
}

// A blockJob is a batch that is decoded into memory of its own.
type blockJob struct {
	batch
	data []byte
	errs []error // one for each chunk
}

var blockJobs = sync.Pool{New: func() any { return new(blockJob) }}

func (r blockReader) readDirect(tiles tiler) error {
	config := r.engine
	config.Eager = true // the caller is busy with the blocks before
	pool := engine.New(r.ctx, config, r.decodeJob)
	defer pool.Stop()
	length := r.batchLen()
	cost := (length+1)*r.chunkBytes + length*r.blockBytes()
	for first := 0; first < tiles.Len(); first += length {
		if err := pool.MakeRoom(cost, r.finish); err != nil {
			return err
		}
		pool.Submit(r.fetchJob(tiles, first, length), cost)
	}
	return pool.Drain(r.finish)
}

// blockBytes is the size of a whole chunk in the caller's datatype.
func (r blockReader) blockBytes() int { return r.chunkBytes / r.elements.fileSize * r.elements.size }

// window returns the memory for chunk i of a job.
func (r blockReader) window(job *blockJob, i int) window {
	part := job.at(i).Part
	return window{part, job.data[i*r.blockBytes():][:part.Len()*r.elements.size]}
}

// fetchJob reads a batch, going on past chunks that it cannot read.
func (r blockReader) fetchJob(tiles tiler, first, length int) *blockJob {
	job := blockJobs.Get().(*blockJob)
	job.reset(tiles, first, length, nil)
	size := job.count * r.blockBytes()
	job.data = pages.Resize(job.data, size)
	job.errs = slices.Grow(job.errs[:0], job.count)[:job.count]
	clear(job.errs)
	for next := 0; next < job.count; {
		failed, err := r.fetch(&job.batch, next)
		if err != nil {
			job.errs[failed] = err
			job.stored.List[failed].Size = 0
		}
		next = failed + 1
	}
	return job
}

func (r blockReader) decodeJob(ctx context.Context, w *engine.Worker, job *blockJob) error {
	for i, chunk := range job.stored.List {
		if err := ctx.Err(); err != nil {
			return err
		}
		if job.errs[i] == nil {
			dst := r.window(job, i)
			job.errs[i] = decoder{r.plan}.decode(w, job.at(i), job.stored.Bytes(i), chunk.Mask, dst)
		}
	}
	return nil
}

func (r blockReader) finish(job *blockJob, err error) error {
	defer blockJobs.Put(job)
	if err != nil {
		return r.fail(nil, err)
	}
	for i, failure := range job.errs {
		r.meter.countStored(job.stored.List[i:i+1], r.info.AllSkipped())
		if err := r.deliver(r.window(job, i), failure); err != nil {
			return err
		}
	}
	return nil
}

func (r blockReader) readViaLibrary(tiles tiler) error {
	library := newLibraryReader(r.plan)
	var tile grid.Tile
	var data []byte
	for i := range tiles.Len() {
		tiles.At(i, &tile)
		size := tile.Part.Len() * r.elements.size
		data = pages.Resize(data, size)
		block := window{tile.Part, data}
		failure := library.readPiece(tile.Part, block)
		if failure == nil {
			failure = r.survey(tile.Part)
		}
		if err := r.deliver(block, r.fail(nil, failure)); err != nil {
			return err
		}
	}
	return nil
}

// deliver gives the caller a block, or the failure to read it.
func (r blockReader) deliver(block window, failure error) error {
	if err := r.ctx.Err(); err != nil {
		return r.fail(nil, err)
	}
	if isClosed(failure) {
		return failure
	}
	r.meter.advance(r.callersBytes(block.box.Len()))
	if failure != nil {
		block.data = nil
	}
	if !r.yield(block.box, block.data, failure) {
		return errLoopEnded
	}
	return nil
}
