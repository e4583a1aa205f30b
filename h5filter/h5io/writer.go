package h5io

import (
	"cmp"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
)

// A writer encodes spans in parallel and stores their chunks in order.
type writer struct {
	*transfer
	engine *engine
	// starting and finished, if set, run before a span's first chunk is stored
	// and after its last.
	starting func(*span) error
	finished func(*span)
}

func newWriter(t *transfer, eager bool) *writer {
	return &writer{transfer: t, engine: newEngine(t, eager, func(w *worker, b *batch, i int) error { return w.encode(t, b, i) })}
}

// submit queues a span, storing earlier batches as it needs their places.
func (w *writer) submit(sp *span) error {
	for next, total := 0, sp.Len(); next < total; {
		for w.engine.full() || w.engine.ready() {
			if err := w.storeNext(); err != nil {
				return err
			}
		}
		b := w.newBatch(sp, next, w.keepsOldElements)
		b.encoded.List = slices.Grow(b.encoded.List, b.count)[:b.count]
		if _, err := w.fetch(b, 0); err != nil {
			return err
		}
		next += b.count
		w.engine.submit(b)
	}
	return nil
}

// keepsOldElements reports whether a chunk must be read before it is written.
// One at a growing edge must: by now another goroutine may have filled the rest.
func (w *writer) keepsOldElements(tile *grid.Tile) bool {
	return tile.Whole.Start[0] < w.info.Shape[0] && !tile.Covered(w.info.MaxShape)
}

func (w *writer) drain() error {
	for !w.engine.empty() {
		if err := w.storeNext(); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) storeNext() error {
	b := w.engine.next()
	defer b.release()
	if b.err != nil {
		return w.fail(nil, b.err)
	}
	if err := w.reserve(len(b.encoded.Data), b.count); err != nil {
		return w.fail(b.origin(0), err)
	}
	if b.first == 0 && w.starting != nil {
		if err := w.starting(b.span); err != nil {
			return w.fail(nil, err)
		}
	}
	if err := w.store(b); err != nil {
		return err
	}
	w.skipped = cmp.Or(w.skipped, b.skipped)
	if b.last() && w.finished != nil {
		w.finished(b.span)
	}
	w.countStored(b.encoded.List)
	w.advance(b.elements)
	return w.stopped()
}

// store writes a batch. A chunk that someone else has changed since it was read
// is read and encoded again, so that their elements are not lost.
func (w *writer) store(b *batch) error {
	settings := csrc.ChunkWriter{ChunkBytes: w.chunkBytes, Probe: w.probe, ProbeInside: true}
	for d, offset := range w.probe {
		settings.ProbeInside = settings.ProbeInside && offset < uint64(w.info.Shape[d])
	}
	for i := 0; ; {
		err := w.do(func(s *csrc.Scope) { i = s.WriteChunks(w.id, &settings, b.offsets, &b.encoded, &b.stored, i) })
		if err != nil || i == b.count {
			return w.fail(b.origin(i), err)
		}
		if err := w.redo(b, i); err != nil {
			return err
		}
	}
}

// redo reads again, and encodes again, the partly covered chunks from number first on.
func (w *writer) redo(b *batch, first int) error {
	if err := w.ctx.Err(); err != nil {
		return w.fail(nil, err)
	}
	b.stored.Data = b.stored.Data[:0]
	if _, err := w.fetch(b, first); err != nil {
		return err
	}
	for i := first; i < b.count; i++ {
		if b.stored.List[i].Skip {
			continue
		}
		if err := w.engine.own.encode(w.transfer, b, i); err != nil {
			return err
		}
	}
	return nil
}
