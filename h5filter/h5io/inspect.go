package h5io

import (
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// eachStored shows visit the wanted chunks of a box, as they are stored, for
// what the way through the library does not tell.
func (t *transfer) eachStored(box grid.Box, wanted func(*grid.Tile) bool, visit func(*batch) error) error {
	sp := &span{Tiling: *t.tiles(box, 0)}
	for next, total := 0, sp.Len(); next < total; {
		b := t.newBatch(sp, next, wanted)
		_, err := t.fetch(b, 0)
		if err == nil {
			err = visit(b)
		}
		next += b.count
		if b.release(); err != nil {
			return err
		}
	}
	return nil
}

// survey adds the chunks of a box to the report, if one is wanted.
func (t *transfer) survey(box grid.Box) error {
	if t.report == nil || t.mpi {
		return nil
	}
	if len(t.info.Filters) == 0 {
		t.tally.StoredBytes += int64(box.Len() * t.info.Type.Size)
		return nil
	}
	return t.eachStored(box, nil, func(b *batch) error {
		t.countStored(b.stored.List)
		return nil
	})
}

func readsPastShortChunks() bool {
	lib, err := csrc.Bind()
	return err != nil || slices.Compare(lib.Version[:], []int{2, 2}) < 0
}

// vet decodes the chunks of a box whose length no callback will check, before a
// library that would read past a short one converts them.
func (t *transfer) vet(box grid.Box) error {
	if t.vetter == nil {
		return nil
	}
	id, _ := pipeline.Checkable(t.info.Filters, t.chunkBytes)
	checked := registry.Lookup(id) != nil
	willDecode := func(tile *grid.Tile) bool { return t.op == opRead || !tile.Full() }
	w := workers.Get().(*worker)
	defer workers.Put(w)
	return t.eachStored(box, willDecode, func(b *batch) error {
		for i, chunk := range b.stored.List {
			if chunk.Size == 0 || checked && chunk.Mask == 0 {
				continue
			}
			if _, err := w.runner.Decode(t.vetter, b.stored.Bytes(i), chunk.Mask, 0, nil); err != nil {
				return t.fail(b.origin(i), err)
			}
		}
		return nil
	})
}
