package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/registry"
)

// Dataset reads all that a dataset stores in its file, on every core.
func Dataset(ctx context.Context, d *source.Dataset, show source.Meter) Verdict {
	switch {
	case d.Elsewhere:
		return noted(Skipped, d.WhyElsewhere())
	case d.Empty():
		return noted(OK, "no data is stored")
	case d.Missing != nil:
		return Failed(d.Missing)
	}
	reader, err := d.NewReader()
	if err != nil {
		return Failed(err)
	}
	c := &checker{ctx: ctx, reader: reader, pieces: reader.Pieces(), show: show, total: reader.Len()}
	return c.verdict(c.run())
}

// A checker decodes the tiles of one dataset.
type checker struct {
	ctx    context.Context
	reader *source.Reader
	pieces *source.PieceReader
	show   source.Meter
	spare  []*job

	total, done             int
	good, unfiltered, short int
	bad                     []BadChunk
	undecoded               error  // of the first tile that may be sound, but needs something that is not here
	applied                 uint32 // the filters that any good chunk went through
}

// A job is a batch of tiles. Their Err says which of them failed.
type job struct {
	source.Batch
	short int
}

func (c *checker) run() error {
	pool := engine.New(c.ctx, engine.Config{}, c.decode)
	defer pool.Stop()
	count := source.BatchLen(c.reader.TileBytes)
	cost := 2 * count * c.reader.TileBytes

	var current *job
	var indexErr error
	for at, err := range c.reader.Positions(c.ctx) {
		if err != nil {
			indexErr = err // the chunks so far are still checked
			break
		}
		if current == nil {
			if err := pool.MakeRoom(cost, c.finish); err != nil {
				return err
			}
			current = c.newJob()
		}
		c.reader.Fetch(&current.Batch, at)
		if len(current.Tiles) == count {
			pool.Submit(current, cost)
			current = nil
		}
	}
	if current != nil {
		pool.Submit(current, cost)
	}
	return cmp.Or(pool.Drain(c.finish), indexErr)
}

func (c *checker) newJob() *job {
	last := len(c.spare) - 1
	if last < 0 {
		return new(job)
	}
	j := c.spare[last]
	c.spare = c.spare[:last]
	j.Reset()
	j.short = 0
	return j
}

// decode runs on a worker.
func (c *checker) decode(ctx context.Context, w *engine.Worker, j *job) error {
	for i := range j.Tiles {
		short, err := c.reader.Check(&w.Runner, &j.Batch, i)
		j.Tiles[i].Err = err
		if short {
			j.short++
		}
	}
	return ctx.Err()
}

func (c *checker) finish(j *job, err error) error {
	if err != nil {
		return err
	}
	for _, tile := range j.Tiles {
		if tile.Err == nil && c.reader.Type.Variable {
			tile.Err = c.pieces.EachPiece(c.ctx, tile.At, nil)
		}
		c.record(tile)
	}
	c.short += j.short
	c.done += len(j.Tiles)
	c.show(float64(c.done) / float64(c.total))
	c.spare = append(c.spare, j)
	return c.ctx.Err()
}

func (c *checker) record(tile source.Fetched) {
	switch {
	case tile.Err == nil:
		c.good++
		c.applied |= ^tile.Mask
		if tile.Mask&c.reader.AllSkipped() != 0 {
			c.unfiltered++
		}
	case source.Damage(tile.Err):
		c.bad = append(c.bad, BadChunk{At: tile.At, Err: tile.Err})
	default:
		c.undecoded = cmp.Or(c.undecoded, tile.Err)
	}
}

func (c *checker) verdict(err error) Verdict {
	if c.reader.Chunk == nil {
		return c.unchunkedVerdict(err)
	}
	v := Verdict{Status: OK}
	err = cmp.Or(err, c.undecoded, c.refusedByLibrary())
	if err != nil {
		v = Failed(err)
	}
	if len(c.bad) > 0 {
		v.Status = Bad
	}
	slices.SortFunc(c.bad, func(a, b BadChunk) int { return slices.Compare(a.At, b.At) })
	v.Good, v.Unfiltered, v.BadChunks = c.good, c.unfiltered, c.bad
	if c.short > 0 {
		v.Notes = append(v.Notes, "a chunk at the edge lacks its padding, which libhdf5 2.2 and later refuse")
	}
	if source.Holds(c.reader.Type, source.IsReference) {
		v.Notes = append(v.Notes, "its references were not followed")
	}
	return v
}

func (c *checker) unchunkedVerdict(err error) Verdict {
	if len(c.bad) > 0 {
		return Failed(c.bad[0].Err)
	}
	err = cmp.Or(err, c.undecoded)
	if err != nil {
		return Failed(err)
	}
	return noted(OK, fmt.Sprintf("%s, and readable", c.reader.Layout))
}

// refusedByLibrary returns why libhdf5 cannot read chunks that Go has decoded, or nil.
func (c *checker) refusedByLibrary() error {
	const maxLevel = 9
	for i, f := range c.reader.Filters {
		if f.ID != registry.Deflate || c.applied&(1<<i) == 0 {
			continue
		}
		if len(f.Params) != 1 || f.Params[0] > maxLevel {
			return codec.Unsupportedf("libhdf5 cannot read it, because deflate is recorded with the parameters %v "+
				"and not with one level from 0 to %d; the chunks are whole, and repack mends it", f.Params, maxLevel)
		}
	}
	return nil
}
