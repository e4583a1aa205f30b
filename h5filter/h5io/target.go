package h5io

import (
	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// A target is a dataset as one call sees it.
type target struct {
	*record
	op   string
	info *hdf.Dataset

	// These are set for a dataset with filters. pipe runs them in Go, or noPipe says why not.
	chunkBytes int
	pipe       *pipeline.Pipeline
	noPipe     error
}

// aim points the target at a dataset.
func (t *target) aim(s *csrc.Scope, ds h5filter.Handle) {
	id := hdf.ID(s, ds, csrc.Dataset)
	if s.Err() == nil {
		t.record = records.get(s, id)
		t.info = t.describe(s)
	}
}

func (t *target) findPipeline() (err error) {
	if len(t.info.Filters) > 0 {
		t.chunkBytes, err = t.info.ChunkBytes()
	}
	t.pipe, t.noPipe = pipeline.New(t.info.Filters, t.chunkBytes)
	return err
}

// fail returns nil, or err with the dataset's name and, if it is not nil, the chunk.
func (t *target) fail(chunk []int, err error) error {
	name := ""
	if t.info != nil {
		name = t.info.Name
	}
	return datasetError(t.op, name, chunk, err)
}

// missingFilter returns the error for the first filter that nobody has, or nil.
func (t *target) missingFilter(s *csrc.Scope) error {
	for _, f := range t.info.Filters {
		if registry.Lookup(f.ID) == nil && !s.FilterAvailable(f.ID) {
			return filterError(t.op, f, registry.Missing(f.ID))
		}
	}
	return nil
}

// tiles cuts a box of a chunked dataset into its chunks.
func (t *target) tiles(box grid.Box) *grid.Tiling {
	return &grid.Tiling{Region: box, Shape: t.info.Chunk}
}

// countStored counts the chunks of a box that are stored and, unless wanted is nil,
// wanted. Asking stores those that libhdf5 has changed in its cache.
func (t *target) countStored(s *csrc.Scope, box grid.Box, wanted func(*grid.Tile) bool) (stored int) {
	tiles := t.tiles(box)
	var tile grid.Tile
	var offset []uint64
	for i := range tiles.Len() {
		tiles.At(i, &tile)
		offset = appendOffset(offset[:0], tile.Whole.Start)
		if (wanted == nil || wanted(&tile)) && s.StoredSize(t.id, offset) > 0 {
			stored++
		}
	}
	return stored
}

// fill sets elements, in the file's datatype, to the fill value.
func (t *target) fill(dst []byte) {
	if t.info.Fill == nil || t.info.NeverFills {
		clear(dst)
		return
	}
	filled := copy(dst, t.info.Fill)
	for filled < len(dst) {
		filled += copy(dst[filled:], dst[:filled])
	}
}
