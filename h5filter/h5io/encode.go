package h5io

import (
	"context"
	"slices"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/writes"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A span is a box of the caller's elements on their way into a dataset.
type span struct {
	window
	tiles grid.Tiling
	// shape is the dataset's before the span is stored.
	shape []int
	// bareEnd says that the chunks which the span leaves open at its end skip the filters.
	bareEnd bool
}

func (p *plan) newSpan(box grid.Box, data []byte) *span {
	return &span{window: window{box, data}, shape: p.info.Shape}
}

// end returns the number of the row after the span's last.
func (s *span) end() int { return s.box.Start[0] + s.box.Count[0] }

// keepsOld reports whether a chunk has elements in the dataset that the span does not replace.
func (s *span) keepsOld(tile *grid.Tile) bool {
	old, ok := tile.Whole.Intersect(grid.Whole(s.shape))
	if !ok {
		return false
	}
	replaced, ok := old.Intersect(tile.Part)
	return !ok || replaced.Len() < old.Len()
}

// A writeJob is a batch of a span's chunks. Its stored bytes are the old ones of
// the chunks that the span covers only in part.
type writeJob struct {
	batch
	span      *span
	encoded   csrc.Chunks
	reencoded int64
	skipped   error // the first failure of an optional filter
}

var writeJobs = sync.Pool{New: func() any { return new(writeJob) }}

func (j *writeJob) release() {
	j.span, j.skipped = nil, nil
	writeJobs.Put(j)
}

// last reports whether the job ends its span.
func (j *writeJob) last() bool { return j.first+j.count == j.tiles.Len() }

// chunk returns chunk i, encoded.
func (j *writeJob) chunk(i int) writes.Chunk {
	chunk := writes.Chunk{Offset: j.offset(i), Data: j.encoded.Bytes(i), Mask: j.encoded.List[i].Mask}
	if old := j.stored.List[i]; !old.Skip {
		chunk.Old = &writes.Old{Data: j.stored.Bytes(i), Mask: old.Mask}
	}
	return chunk
}

// An encoder turns the caller's elements into stored chunks. Workers share it, and
// it never calls libhdf5.
type encoder struct{ *plan }

func (e encoder) encodeJob(ctx context.Context, w *engine.Worker, job *writeJob) error {
	job.encoded.Reset()
	job.encoded.List = slices.Grow(job.encoded.List, job.count)[:job.count]
	job.reencoded = 0
	for i := range job.count {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.encode(w, job, i); err != nil {
			return err
		}
		if job.stored.List[i].Size > 0 && job.span.keepsOld(job.at(i)) && pipeline.Lossy(e.info.Filters) {
			job.reencoded++
		}
	}
	return nil
}

// encode builds chunk i of a job, and adds its stored form to job.encoded.
func (e encoder) encode(w *engine.Worker, job *writeJob, i int) error {
	tile := job.at(i)
	chunk, applied, err := e.gather(w, job, i, tile)
	if err != nil {
		return e.fail(tile.Whole.Start, err)
	}
	encoded := pipeline.Encoded{Data: chunk, Mask: e.info.AllSkipped()}
	staysOpen := tile.Whole.Start[0]+tile.Whole.Count[0] > job.span.end()
	if !job.span.bareEnd || !staysOpen {
		encoded, err = w.Runner.Encode(e.pipe, chunk, applied)
	}
	if err != nil {
		return e.fail(tile.Whole.Start, err)
	}
	if job.skipped == nil {
		job.skipped = e.fail(tile.Whole.Start, encoded.Skipped)
	}
	start := len(job.encoded.Data)
	if job.count == 1 {
		job.encoded.Data = w.Runner.Append(job.encoded.Data, encoded.Data)
	} else {
		job.encoded.Data = append(job.encoded.Data, encoded.Data...)
	}
	job.encoded.List[i] = csrc.Chunk{Start: uint64(start), Size: uint64(len(encoded.Data)), Mask: encoded.Mask}
	return nil
}

// gather returns the whole of chunk i, and the number of filters that it has
// applied on the way. Every byte is defined, and the caller's data is unchanged.
func (e encoder) gather(w *engine.Worker, job *writeJob, i int, tile *grid.Tile) (chunk []byte, applied int, err error) {
	src := job.span.window
	if tile.Full() && e.pipe.Shuffles(0, e.elements.fileSize) {
		applied = 1
		if e.elements.fileSize > 1 { // a shuffle leaves single bytes as they are
			return e.gatherShuffled(w, tile, src), applied, nil
		}
	}
	at, contiguous := src.box.Run(tile.Part)
	if contiguous && tile.Full() && e.storesAsItIs() {
		return slices.Clip(src.data[at*e.elements.size:][:e.chunkBytes]), applied, nil
	}

	chunk = w.Scratch(chunkBuffer, e.chunkBytes)
	if !tile.Full() {
		if err := e.restore(w, job, i, tile, chunk); err != nil {
			return nil, 0, err
		}
		e.elements.filePadding.Zero(chunk)
	}
	e.gatherRows(tile.Part, src, window{tile.Whole, chunk})
	return chunk, applied, nil
}

// gatherShuffled does the pipeline's first stage, a shuffle, as it copies a whole chunk.
func (e encoder) gatherShuffled(w *engine.Worker, tile *grid.Tile, src window) []byte {
	size, fileSize := e.elements.size, e.elements.fileSize
	chunk := w.Scratch(chunkBuffer, e.chunkBytes)
	stride := tile.Whole.Len()
	step := max(stepBytes/fileSize, 1)
	asItIs := e.storesAsItIs()
	src.rows(tile.Part, tile.Whole, size, func(to, from, n int) {
		row := src.data[from*size:][:n*size]
		if asItIs {
			scatterRow(w, chunk[to:], stride, row, fileSize)
			return
		}
		for done := 0; done < n; done += step {
			count := min(step, n-done)
			prepared := w.Scratch(rowBuffer, count*fileSize)
			e.prepare(prepared, row[done*size:][:count*size])
			shuffle.Scatter(chunk[to+done:], stride, prepared, fileSize)
		}
	})
	return chunk
}

// restore sets chunk to what the file has for chunk i, or else to the fill value.
func (e encoder) restore(w *engine.Worker, job *writeJob, i int, tile *grid.Tile, chunk []byte) error {
	stored := job.stored.Bytes(i)
	if len(stored) == 0 {
		e.fill(chunk)
		return nil
	}
	old, err := e.decodeWhole(w, tile, stored, job.stored.List[i].Mask)
	copy(chunk, old)
	return err
}

// storesAsItIs reports whether the caller's bytes are just those that the filters get.
func (p *plan) storesAsItIs() bool {
	return !p.elements.converts && !p.elements.filePadding.Any() && p.rounding == nil
}

// gatherRows puts a box of the caller's elements into dst, as the filters get them.
func (p *plan) gatherRows(box grid.Box, src, dst window) {
	size, fileSize := p.elements.size, p.elements.fileSize
	src.rows(box, dst.box, size, func(to, from, n int) {
		p.prepare(dst.data[to*fileSize:][:n*fileSize], src.data[from*size:][:n*size])
	})
}

// prepare sets dst to the caller's elements as the filters get them.
func (p *plan) prepare(dst, src []byte) {
	p.elements.toFile(dst, src)
	p.elements.filePadding.Zero(dst)
	p.rounding.apply(dst)
}
