package h5io

import (
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
)

// readKept reads a region that lies in one chunk of the cache. Making a plan would
// take longer than such a read, so it relies on what earlier plans left in the
// dataset's record. Whatever is new, unusual or wrong it leaves to a plan, by returning false.
func readKept(ds h5filter.Handle, goType reflect.Type, dst []byte, o *options) (done bool, err error) {
	if !o.plainRegion() || hdf.IsNil(ds) {
		return false, nil
	}
	r := records.find(ds.ID())
	if r == nil {
		return false, nil
	}
	e := r.knownElements(elementKey{goType: goType, raw: o.raw, lossy: o.lossy})
	if e == nil || e.staging != nil || e.libraryConverts() || slices.ContainsFunc(r.info.Filters, lacksGoVersion) {
		return false, nil
	}

	var memory [csrc.MaxRank]int
	tile, ok := onlyTile(*o.region, r.info.Chunk, memory[:])
	if !ok || len(dst) != tile.Part.Len()*e.size {
		return false, nil
	}
	entry := decoded.get(cacheKey{r, positionKey(tile.Whole.Start)})
	if entry == nil || entry.chunk == nil || len(entry.chunk) > codec.Limit() || o.region.Check(entry.shape) != nil {
		return false, nil
	}

	t := target{record: r, op: opRead, info: r.info}
	current, err := t.stillHas(entry)
	if err != nil {
		return true, t.fail(nil, err)
	}
	if !current {
		return false, nil
	}
	decoder{&plan{elements: e}}.place(&tile, entry.chunk, window{*o.region, dst})
	return true, nil
}

func lacksGoVersion(f csrc.Filter) bool { return pipeline.Codec(f.ID) == nil }

// stillHas reports whether the dataset is open, and has the entry's chunk.
// It fails if a filter does, on a chunk that libhdf5 was holding back.
func (t *target) stillHas(entry *cacheEntry) (has bool, err error) {
	err = csrc.Do(func(s *csrc.Scope) error {
		switch {
		case csrc.Epoch() != t.epoch:
		case t.frozen():
			has = s.Kind(t.id) == csrc.Dataset
		default: // the glance fails on a closed dataset, and then has no size
			_ = s.Try(func() { has = entry.matches(t.glance(s, entry.offset)) })
		}
		return nil
	})
	return has, err
}

// plainRegion reports whether the options ask for a region, and for nothing that takes a plan.
func (o *options) plainRegion() bool {
	return o.region != nil && !o.viaLibrary && o.keepBits == nil && o.progress == nil && o.report == nil
}

// onlyTile returns the chunk that holds all of a region, or false if there is none
// or the region is empty. The chunk's position is kept in memory.
func onlyTile(region grid.Box, chunk, memory []int) (tile grid.Tile, ok bool) {
	if len(region.Start) != len(chunk) || len(region.Count) != len(chunk) {
		return grid.Tile{}, false
	}
	origin := memory[:len(chunk)]
	for d, size := range chunk {
		start, count := region.Start[d], region.Count[d]
		if start < 0 || count < 1 || count > size-start%size {
			return grid.Tile{}, false
		}
		origin[d] = start - start%size
	}
	return grid.Tile{Whole: grid.Box{Start: origin, Count: chunk}, Part: region}, true
}
