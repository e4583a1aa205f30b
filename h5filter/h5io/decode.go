package h5io

import (
	"errors"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
)

// A worker's three scratch buffers.
const (
	chunkBuffer = iota
	rowBuffer
	storedBuffer
)

// stepBytes is how much is converted at a time, so that it stays in the processor's cache.
const stepBytes = 128 << 10

// farBytes is the size from which the result of a read would not stay in the cache.
const farBytes = 16 << 20

// A window is the caller's memory for a box of the dataset, in row-major order.
type window struct {
	box  grid.Box
	data []byte
}

// A decoder turns stored chunks into the caller's elements. Workers share it, and
// it never calls libhdf5.
type decoder struct{ *plan }

// decode puts a tile's part of a stored chunk into dst. stored is empty for a chunk
// that was never written.
func (d decoder) decode(w *engine.Worker, tile *grid.Tile, stored []byte, mask uint32, dst window) error {
	if len(stored) == 0 {
		d.placeFill(w, tile, dst)
		return nil
	}
	// A shuffle is undone row by row, on the way into dst. Without one, the last
	// filter writes straight into dst if the chunk lies there in one piece.
	shuffled := d.pipe.Shuffles(mask, d.elements.fileSize)
	if shuffled && d.elements.fileSize == 1 {
		shuffled, mask = false, mask|1 // single bytes stay as they are, so the filter counts as skipped
	}
	var chunk []byte
	var err error
	switch {
	case shuffled:
		chunk, err = w.Runner.Decode(d.pipe, stored, mask, 1, nil)
	case tile.Full() && d.far:
		chunk, err = w.Runner.DecodeFar(d.pipe, stored, mask, d.inPlace(tile, dst))
	case tile.Full():
		chunk, err = w.Runner.Decode(d.pipe, stored, mask, 0, d.inPlace(tile, dst))
	default:
		from, to := tile.Whole.Span(tile.Part)
		chunk, err = w.Runner.DecodePart(d.pipe, stored, mask, from*d.elements.fileSize, to*d.elements.fileSize)
	}
	if errors.Is(err, h5filter.ErrCorrupt) && d.neededBytes(tile) < d.chunkBytes {
		shuffled = false
		chunk, err = d.decodeWhole(w, tile, stored, mask)
	}
	if err != nil {
		return d.fail(tile.Whole.Start, err)
	}
	if shuffled {
		d.placeShuffled(w, tile, chunk, dst)
	} else {
		d.place(tile, chunk, dst)
	}
	return nil
}

// inPlace returns the part of dst that is just the whole chunk, or nil.
func (d decoder) inPlace(tile *grid.Tile, dst window) []byte {
	at, contiguous := dst.box.Run(tile.Part)
	if !contiguous || d.elements.converts {
		return nil
	}
	return dst.data[at*d.elements.size:][:d.chunkBytes]
}

// place puts a tile's part of a decoded chunk into dst.
func (d decoder) place(tile *grid.Tile, chunk []byte, dst window) {
	e := d.elements
	dst.rows(tile.Part, tile.Whole, e.size, func(from, to, n int) {
		d.fillRow(dst, dst.data[to*e.size:][:n*e.size], chunk[from*e.fileSize:][:n*e.fileSize])
	})
}

// fillRow sets a row of dst to some elements in the file's datatype.
func (d decoder) fillRow(dst window, row, elements []byte) {
	if converter := d.elements.converter; converter != nil && len(dst.data) >= farBytes {
		_ = converter.ConvertFar(row, elements) // only strings can fail, and they are staged
		return
	}
	d.elements.fromFile(row, elements)
}

// placeShuffled is place for a chunk that is still shuffled.
func (d decoder) placeShuffled(w *engine.Worker, tile *grid.Tile, chunk []byte, dst window) {
	e, stride := d.elements, tile.Whole.Len()
	if e.converter != nil && e.converter.Sources != nil {
		// To move the bytes of a record is only to take its planes in another order.
		dst.rows(tile.Part, tile.Whole, e.size, func(from, to, n int) {
			shuffle.Pick(dst.data[to*e.size:][:n*e.size], chunk[from:], stride, e.converter.Sources)
		})
		return
	}
	gather := shuffle.Gather
	if d.far && !e.converts && !e.goPadding.Any() { // or the elements are read at once
		gather = shuffle.GatherFar
	}
	d.placeMade(w, tile, dst, func(elements []byte, from int) {
		gatherRow(w, gather, elements, chunk[from:], stride, e.fileSize)
	})
}

func (d decoder) placeFill(w *engine.Worker, tile *grid.Tile, dst window) {
	d.placeMade(w, tile, dst, func(elements []byte, _ int) { d.fill(elements) })
}

// placeMade puts a tile's part into dst. produce makes a run of elements in the
// file's datatype, from a position in the chunk on.
func (d decoder) placeMade(w *engine.Worker, tile *grid.Tile, dst window, produce func(elements []byte, from int)) {
	e := d.elements
	step := max(stepBytes/e.fileSize, 1)
	dst.rows(tile.Part, tile.Whole, e.size, func(from, to, n int) {
		row := dst.data[to*e.size:][:n*e.size]
		if !e.converts {
			produce(row, from)
			e.goPadding.Zero(row)
			return
		}
		for done := 0; done < n; done += step {
			count := min(step, n-done)
			made := w.Scratch(rowBuffer, count*e.fileSize)
			produce(made, from+done)
			d.fillRow(dst, row[done*e.size:][:count*e.size], made)
		}
	})
}

// neededBytes returns how much of a chunk it takes to hold all its elements that lie
// in the dataset. That is less than a whole chunk only at the dataset's edge.
func (t *target) neededBytes(tile *grid.Tile) int {
	inside, ok := tile.Whole.Intersect(grid.Whole(t.info.Shape))
	if !ok {
		return t.chunkBytes
	}
	_, end := tile.Whole.Span(inside)
	return end * (t.chunkBytes / tile.Whole.Len())
}

// decodeWhole returns a whole chunk in the file's datatype, in the worker's memory.
// What its writer left out past the dataset's edge is the fill value.
func (t *target) decodeWhole(w *engine.Worker, tile *grid.Tile, stored []byte, mask uint32) ([]byte, error) {
	chunk, err := w.Runner.DecodeEdge(t.pipe, stored, mask, t.neededBytes(tile))
	if err != nil || len(chunk) == t.chunkBytes {
		return chunk, err
	}
	whole := w.Scratch(chunkBuffer, t.chunkBytes)
	t.fill(whole)
	copy(whole, chunk)
	return whole, nil
}
