package h5io

import (
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A worker moves elements between the caller's memory and stored chunks. It
// holds one goroutine's buffers, and never calls libhdf5.
type worker struct {
	runner pipeline.Runner
	tile   grid.Tile // the chunk at hand
	chunk  []byte
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// decode puts the tile's part of stored chunk i into dst, which holds the box held.
func (w *worker) decode(t *transfer, b *batch, i int, dst []byte, held grid.Box) error {
	size, part, whole := t.elemSize, w.tile.Part, w.tile.Whole
	stored, mask := b.stored.Bytes(i), b.stored.List[i].Mask
	if len(stored) == 0 {
		grid.Rows(part, held, held, func(at, _, n int) { t.fill(dst[at*size:][:n*size]) })
		return nil
	}

	// A shuffle is undone row by row, on the way into dst. Without one, the last
	// filter writes straight into dst if the chunk lies there in one piece.
	var first int
	var inPlace []byte
	shuffled := t.pipe.Shuffles(mask, size)
	if shuffled {
		first = 1
	} else if at, ok := held.Run(part); ok && w.tile.Full() {
		inPlace = dst[at*size:][:t.chunkBytes]
	}
	chunk, err := w.runner.Decode(t.pipe, stored, mask, first, inPlace)
	if err != nil {
		return t.fail(whole.Start, err)
	}
	stride := whole.Len()
	grid.Rows(part, whole, held, func(from, to, n int) {
		row := dst[to*size:][:n*size]
		if shuffled {
			shuffle.Gather(row, chunk[from:], stride, size)
		} else if src := chunk[from*size:]; &src[0] != &row[0] {
			copy(row, src)
		}
		t.goPadding.Zero(row)
	})
	return nil
}

// fill sets elements, in the file's datatype, to the fill value.
func (t *transfer) fill(dst []byte) {
	if t.info.Fill == nil || t.info.NeverFills {
		clear(dst)
		return
	}
	for n := copy(dst, t.info.Fill); n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}

// encode builds chunk i of a batch, and adds its stored form to b.encoded.
func (w *worker) encode(t *transfer, b *batch, i int) error {
	b.span.At(b.first+i, &w.tile)
	chunk, first, err := w.gather(t, b, i)
	if err != nil {
		return err
	}
	encoded, err := w.runner.Encode(t.pipe, chunk, first)
	if err != nil {
		return t.fail(w.tile.Whole.Start, err)
	}
	if b.skipped == nil {
		b.skipped = t.fail(w.tile.Whole.Start, encoded.Skipped)
	}
	entry := &b.encoded.List[i]
	entry.Start, entry.Size, entry.Mask = uint64(len(b.encoded.Data)), uint64(len(encoded.Data)), encoded.Mask
	b.encoded.Data = append(b.encoded.Data, encoded.Data...)
	return nil
}

// gather returns the whole of chunk i, and the number of filters that it has
// applied on the way. Every byte is defined, and the caller's data is unchanged.
func (w *worker) gather(t *transfer, b *batch, i int) (chunk []byte, applied int, err error) {
	size, part, whole, src := t.elemSize, w.tile.Part, w.tile.Whole, b.span.data
	asItIs := w.tile.Full() && !t.padding.Any()
	shuffles := asItIs && t.pipe.Shuffles(0, size)
	if at, ok := b.span.Region.Run(part); ok && asItIs && !shuffles {
		return slices.Clip(src[at*size:][:t.chunkBytes]), 0, nil
	}

	w.chunk = slices.Grow(w.chunk[:0], t.chunkBytes)
	chunk = w.chunk[:t.chunkBytes:t.chunkBytes]
	if shuffles {
		stride := whole.Len()
		grid.Rows(part, b.span.Region, whole, func(from, to, n int) {
			shuffle.Scatter(chunk[to:], stride, src[from*size:][:n*size], size)
		})
		return chunk, 1, nil
	}
	if !w.tile.Full() {
		if err := w.restore(t, b, i, chunk); err != nil {
			return nil, 0, err
		}
	}
	grid.Rows(part, b.span.Region, whole, func(from, to, n int) { copy(chunk[to*size:], src[from*size:][:n*size]) })
	t.padding.Zero(chunk)
	return chunk, 0, nil
}

// restore sets chunk to what the file has for chunk i, or else to the fill value.
func (w *worker) restore(t *transfer, b *batch, i int, chunk []byte) error {
	stored := b.stored.Bytes(i)
	if len(stored) == 0 {
		t.fill(chunk)
		return nil
	}
	old, err := w.runner.Decode(t.pipe, stored, b.stored.List[i].Mask, 0, nil)
	copy(chunk, old)
	return t.fail(w.tile.Whole.Start, err)
}
