package repack

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/h5filter/h5go/csrc/pages"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
)

// A pass is a box of whole new chunks that is held in memory. The old chunks that
// touch it are decoded into it, and then the new ones are encoded from it.
type pass struct {
	box grid.Box
	// old has the positions of the stored chunks that touch the box. It is nil
	// if the dataset has no unwritten chunk.
	old [][]int
}

// rechunk rewrites a dataset in chunks of another shape. Half of the engine's
// memory goes to the pass, and so jobs count double.
func (r *repacker) rechunk(t *task) error {
	d := t.src
	budget := cmp.Or(max(r.Engine.MaxBytes, 0), engine.DefaultMaxBytes) / 2
	shape := passShape(d.Shape, t.reader.Tile, t.tile, d.Type.Size, budget)
	passes, err := r.listPasses(t, shape)
	if err != nil {
		return err
	}
	for _, p := range passes {
		if err := r.runPass(t, p, float64(d.StoredBytes)/float64(len(passes))); err != nil {
			return err
		}
	}
	return nil
}

// eachTile returns the position of each tile of that shape that touches a box.
func eachTile(box grid.Box, shape []int) [][]int {
	tiling := grid.Tiling{Region: box, Shape: shape}
	positions := make([][]int, tiling.Len())
	var tile grid.Tile
	for i := range positions {
		tiling.At(i, &tile)
		positions[i] = slices.Clone(tile.Whole.Start)
	}
	return positions
}

// listPasses returns the passes of that shape in which anything is stored.
func (r *repacker) listPasses(t *task, shape []int) ([]pass, error) {
	d := t.src
	complete, err := r.allStored(t)
	if err != nil {
		return nil, err
	}
	if complete {
		var passes []pass
		for _, start := range eachTile(grid.Whole(d.Shape), shape) {
			passes = append(passes, pass{box: d.Part(start, shape)})
		}
		return passes, nil
	}

	touched := map[string]pass{}
	for at, err := range t.reader.Positions(r.ctx) {
		if err != nil {
			return nil, err
		}
		for _, start := range eachTile(d.Part(at, t.reader.Tile), shape) {
			key := fmt.Sprint(start)
			touched[key] = pass{box: d.Part(start, shape), old: append(touched[key].old, at)}
		}
	}
	byPosition := func(a, b pass) int { return slices.Compare(a.box.Start, b.box.Start) }
	return slices.SortedFunc(maps.Values(touched), byPosition), nil
}

// allStored reports whether a dataset has no unwritten tile.
func (r *repacker) allStored(t *task) (bool, error) {
	missing := 1.0
	for dim, size := range t.src.Shape {
		missing *= float64(ceilDiv(size, t.reader.Tile[dim]))
	}
	if missing > float64(t.reader.Len()) {
		return false, nil
	}
	// The index's own count includes any chunks beyond the shape.
	for _, err := range t.reader.Positions(r.ctx) {
		if err != nil {
			return false, err
		}
		missing--
	}
	return missing == 0, nil
}

func (r *repacker) runPass(t *task, p pass, share float64) error {
	size := p.box.Len() * t.src.Type.Size
	if cap(r.pass) < size {
		r.pass = pages.Make(size)
	}
	held := heldBox{task: t, box: p.box, data: r.pass[:size]}
	old, fresh := p.old, held.touchedBy(p.old)
	if p.old == nil {
		old, fresh = eachTile(p.box, t.reader.Tile), eachTile(p.box, t.tile)
	} else {
		held.fill(fresh)
	}

	for batch := range slices.Chunk(old, source.BatchLen(t.reader.TileBytes)) {
		cost := 2 * jobCost(len(batch), t.reader.TileBytes)
		if err := r.submitFetched(t, batch, cost, 0, held.scatter); err != nil {
			return err
		}
	}
	if err := r.pool.Drain(r.finish); err != nil {
		return err
	}
	for batch := range slices.Chunk(fresh, source.BatchLen(t.tileBytes)) {
		cost := 2 * jobCost(len(batch), t.tileBytes)
		j, err := r.newJob(t, cost)
		if err != nil {
			return err
		}
		j.run = func(w *engine.Worker, j *job, i int) error { return held.gather(w, j, batch[i]) }
		j.count = len(batch)
		j.share = share * float64(len(batch)) / float64(len(fresh))
		r.pool.Submit(j, cost)
	}
	return r.pool.Drain(r.finish)
}

// A heldBox is the elements of a pass.
type heldBox struct {
	*task
	box  grid.Box
	data []byte
}

// within returns the elements of the box that a tile has.
func (h heldBox) within(at, shape []int) grid.Box {
	part, _ := h.src.Part(at, shape).Intersect(h.box)
	return part
}

// touchedBy returns the new chunks in the box that any of the old ones touches.
func (h heldBox) touchedBy(old [][]int) [][]int {
	var fresh [][]int
	for _, at := range old {
		fresh = append(fresh, eachTile(h.within(at, h.reader.Tile), h.tile)...)
	}
	slices.SortFunc(fresh, slices.Compare)
	return slices.CompactFunc(fresh, slices.Equal)
}

// fill sets the elements of new chunks to the fill value.
func (h heldBox) fill(fresh [][]int) {
	size := h.src.Type.Size
	for _, at := range fresh {
		grid.Rows(h.within(at, h.tile), h.box, h.box, func(start, _, n int) { h.src.FillWith(h.data[start*size:][:n*size]) })
	}
}

// scatter decodes a job's old chunk i into the box.
func (h heldBox) scatter(w *engine.Worker, j *job, i int) error {
	at, size := j.in.Tiles[i].At, h.src.Type.Size
	chunk, err := h.reader.Decode(&w.Runner, &j.in, i, w.Scratch(0, h.reader.TileBytes), false)
	if err != nil {
		return h.readError(at, err)
	}
	whole := grid.Box{Start: at, Count: h.reader.Tile}
	grid.Rows(h.within(at, whole.Count), whole, h.box, func(from, to, n int) {
		copy(h.data[to*size:], chunk[from*size:][:n*size])
	})
	return nil
}

// gather encodes the new chunk at a position from the box.
func (h heldBox) gather(w *engine.Worker, j *job, at []int) error {
	size := h.src.Type.Size
	chunk := w.Scratch(0, h.tileBytes)
	part, whole := h.within(at, h.tile), grid.Box{Start: at, Count: h.tile}
	if part.Len() < whole.Len() {
		h.src.FillWith(chunk)
	}
	grid.Rows(part, h.box, whole, func(from, to, n int) {
		copy(chunk[to*size:], h.data[from*size:][:n*size])
	})
	return j.encode(w, at, chunk, false)
}
