package repack

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/engine"
)

// A job is a batch of tiles of one dataset.
type job struct {
	task *task
	// run does the job's work for one of its count tiles.
	run   func(w *engine.Worker, j *job, i int) error
	count int
	// share is how many bytes of the source the job stands for.
	share float64

	in    source.Batch
	out   []stored
	bytes []byte // of out
}

// stored is a tile that is ready for the output.
type stored struct {
	at         []int
	mask       uint32
	start, end int
	skipped    error
}

// work runs on a worker.
func work(ctx context.Context, w *engine.Worker, j *job) error {
	for i := range j.count {
		if err := cmp.Or(ctx.Err(), j.run(w, j, i)); err != nil {
			return err
		}
	}
	return nil
}

// newJob waits until there is room for a job of that cost, and returns an empty one.
func (r *repacker) newJob(t *task, cost int) (*job, error) {
	if err := r.pool.MakeRoom(cost, r.finish); err != nil {
		return nil, err
	}
	j := new(job)
	if last := len(r.spare) - 1; last >= 0 {
		j, r.spare = r.spare[last], r.spare[:last]
	}
	j.in.Reset()
	*j = job{task: t, in: j.in, out: j.out[:0], bytes: j.bytes[:0]}
	t.users++
	return j, nil
}

// finish stores what a job has made.
func (r *repacker) finish(j *job, err error) error {
	if err != nil {
		return err
	}
	t := j.task
	for _, tile := range j.out {
		t.skipped = cmp.Or(t.skipped, tile.skipped)
	}
	if err := r.store(t, j.out, j.bytes); err != nil {
		return err
	}
	r.advance(j.share)
	j.task, j.run = nil, nil
	r.spare = append(r.spare, j)
	return r.leave(t)
}

// store writes tiles, whose bytes lie in data.
func (r *repacker) store(t *task, tiles []stored, data []byte) error {
	if len(tiles) == 0 {
		return nil
	}
	size := int64(len(data)) + t.allocates
	t.allocates = 0
	var failedAt []int
	err := source.Do(func(s *csrc.Scope) {
		r.out.add(s, size, int64(len(tiles))*entryBytes, func() {
			for _, tile := range tiles {
				t.storeTile(s, tile, data[tile.start:tile.end])
				if s.Err() != nil && t.dst.Chunk != nil {
					failedAt = tile.at
					return
				}
			}
		})
	})
	return t.writeError(failedAt, err)
}

func (t *task) storeTile(s *csrc.Scope, tile stored, data []byte) {
	if t.direct {
		s.WriteChunk(t.id, source.Offset(tile.at), tile.mask, data)
		return
	}
	part := t.src.Part(tile.at, t.tile)
	s.Fail(s.Try(func() {
		memory := s.Select(s.NewSpace(t.tile, t.tile), make([]int, len(t.tile)), part.Count)
		t.write(s, s.TypeOf(t.id), memory, s.Select(s.SpaceOf(t.id), part.Start, part.Count), data)
	}))
}

// write is H5Dwrite, which goes on if an optional filter fails.
func (t *task) write(s *csrc.Scope, datatype, memory, file csrc.ID, data []byte) {
	s.Write(t.id, datatype, memory, file, data, false)
	if s.Err() == nil {
		t.skipped = cmp.Or(t.skipped, s.TakeFilterError())
	}
}

// batches groups positions by n. It reuses the slice that it yields.
func batches(positions iter.Seq2[[]int, error], n int) iter.Seq2[[][]int, error] {
	return func(yield func([][]int, error) bool) {
		var batch [][]int
		for at, err := range positions {
			if err != nil {
				yield(nil, err)
				return
			}
			batch = append(batch, at)
			if len(batch) < n {
				continue
			}
			if !yield(batch, nil) {
				return
			}
			batch = batch[:0]
		}
		if len(batch) > 0 {
			yield(batch, nil)
		}
	}
}

// shareOf returns how many bytes of the source that many of its tiles stand for.
func (t *task) shareOf(tiles int) float64 {
	return float64(t.src.StoredBytes) * float64(tiles) / float64(t.reader.Len())
}

// copyStored copies filtered chunks as they are.
func (r *repacker) copyStored(t *task) error {
	t.direct = true
	var in source.Batch
	var out []stored
	for batch, err := range batches(t.reader.Positions(r.ctx), source.BatchLen(t.reader.TileBytes)) {
		if err != nil {
			return err
		}
		in.Reset()
		out = out[:0]
		for i, at := range batch {
			start := len(in.All())
			t.reader.FetchStored(&in, at)
			if err := in.Tiles[i].Err; err != nil {
				return t.readError(at, err)
			}
			out = append(out, stored{at: at, mask: in.Tiles[i].Mask, start: start, end: len(in.All())})
		}
		if err := r.store(t, out, in.All()); err != nil {
			return err
		}
		r.advance(t.shareOf(len(batch)))
	}
	return nil
}

// submitFetched submits a job that does run on the source's tiles at those positions.
func (r *repacker) submitFetched(t *task, positions [][]int, cost int, share float64, run func(*engine.Worker, *job, int) error) error {
	j, err := r.newJob(t, cost)
	if err != nil {
		return err
	}
	for _, at := range positions {
		t.reader.Fetch(&j.in, at)
	}
	j.run, j.count, j.share = run, len(positions), share
	r.pool.Submit(j, cost)
	return nil
}

// jobCost returns the memory that a job needs for that many tiles: they come in and
// go out, and its worker holds one in several stages.
func jobCost(tiles, tileBytes int) int {
	const stages = 3
	return (2*tiles + stages) * tileBytes
}

// convert rewrites a dataset whose tiles keep their shape.
func (r *repacker) convert(t *task) error {
	for batch, err := range batches(t.reader.Positions(r.ctx), source.BatchLen(t.tileBytes)) {
		if err == nil {
			err = r.submitFetched(t, batch, jobCost(len(batch), t.tileBytes), t.shareOf(len(batch)), convertTile)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func convertTile(w *engine.Worker, j *job, i int) error {
	t, tile := j.task, j.in.Tiles[i]
	// A shuffle that both pipelines start with is neither undone nor done again.
	shuffled := t.rounder == nil && t.pipe != nil && t.pipe.Shuffles(0, t.src.Type.Size) && t.reader.Shuffled(tile)
	data, err := t.reader.Decode(&w.Runner, &j.in, i, w.Scratch(0, t.tileBytes), shuffled)
	if err != nil {
		return t.readError(tile.At, err)
	}
	return j.encode(w, tile.At, data, shuffled)
}

// encode adds a whole tile to the job's results. It may change data.
func (j *job) encode(w *engine.Worker, at []int, data []byte, shuffled bool) error {
	t := j.task
	if t.rounder != nil {
		t.rounder.round(w, data)
	}
	tile := stored{at: at, start: len(j.bytes)}
	if t.pipe != nil {
		first := 0
		if shuffled {
			first = 1
		}
		encoded, err := w.Runner.Encode(t.pipe, slices.Clip(data), first)
		if err != nil {
			return t.writeError(at, err)
		}
		data, tile.mask, tile.skipped = encoded.Data, encoded.Mask, encoded.Skipped
	}
	j.bytes = append(j.bytes, data...)
	tile.end = len(j.bytes)
	j.out = append(j.out, tile)
	return nil
}

// copyVariable copies variable-length data and references, through libhdf5.
func (r *repacker) copyVariable(t *task) error {
	references := r.newTranslator(t.src.Name)
	var writeErr error
	copyPiece := func(s *csrc.Scope, piece source.Piece) {
		writeErr = s.Try(func() {
			references.translate(s, t.src.Type, piece.Data)
			size := int64(len(piece.Data) + piece.ValueBytes + piece.Box.Len()*valueBytes)
			file := s.Select(s.SpaceOf(t.id), piece.Box.Start, piece.Box.Count)
			r.out.add(s, t.allocates+int64(t.tileBytes), size, func() { t.write(s, piece.Type, piece.Memory, file, piece.Data) })
			t.allocates = 0
		})
		s.Fail(writeErr)
	}

	var in source.Batch
	pieces := t.reader.Pieces()
	for at, err := range t.reader.Positions(r.ctx) {
		if err != nil {
			return err
		}
		in.Reset()
		t.reader.Fetch(&in, at)
		_, err = t.reader.Check(&r.pool.Own().Runner, &in, 0)
		if err == nil {
			err = pieces.EachPiece(r.ctx, at, copyPiece)
		}
		if err != nil {
			return cmp.Or(t.writeError(nil, writeErr), t.readError(at, err))
		}
		r.advance(t.shareOf(1))
	}
	// A filter that cannot take such chunks was skipped in the original too.
	t.skipped = nil
	return nil
}
