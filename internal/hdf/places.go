package hdf

import (
	"math"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/grid"
)

const (
	// A walk of the index pays if it passes no more chunks than this for each one
	// that is wanted, and one more for each bytesPerStep of that chunk.
	stepsPerChunk = 4
	bytesPerStep  = 16 << 10

	// maxListedChunks bounds the memory that a dataset's records take.
	maxListedChunks = 256 << 10
)

// Places returns where each of the tiles is stored, for a dataset with filters. It
// returns nil if finding that out would take longer than it can save, or if anything
// in the index looks wrong. Looking up the chunks one by one then tells what that is.
func Places(s *csrc.Scope, ds csrc.ID, d *Dataset, tiles *grid.Tiling, chunkBytes int) (places []csrc.Place) {
	total, ok := countPositions(d)
	if !ok || mistakesPositions(s, ds, d) {
		return nil
	}
	affordable := stepsPerChunk + chunkBytes/bytesPerStep
	err := s.Try(func() {
		switch {
		case s.ListsChunks() && total/tiles.Len() <= affordable:
			places = placesFromOneWalk(s, ds, d, tiles, total)
		case total/2 <= affordable: // on average, each walk ends halfway
			places = placesFromAWalkEach(s, ds, tiles)
		}
	})
	if err != nil {
		return nil
	}
	return places
}

// countPositions returns the number of chunks that cover a dataset, or false if
// that is above maxListedChunks. The dataset must have an element.
func countPositions(d *Dataset) (total int, ok bool) {
	total = 1
	for dim, size := range d.Shape {
		across := (size-1)/d.Chunk[dim] + 1
		if across > maxListedChunks/total {
			return 0, false
		}
		total *= across
	}
	return total, true
}

func placesFromOneWalk(s *csrc.Scope, ds csrc.ID, d *Dataset, tiles *grid.Tiling, total int) []csrc.Place {
	// With room for one more, an index that has too many shows it by a wrong position.
	records := s.ChunkRecords(ds, len(d.Shape), total+1)
	if records == nil {
		return nil
	}
	places := make([]csrc.Place, tiles.Len())
	at := make([]int, len(d.Shape))
	for i, place := range records.Places {
		offset := records.Offset(i)
		if i > 0 && slices.Compare(records.Offset(i-1), offset) >= 0 {
			return nil
		}
		for dim, n := range offset {
			at[dim] = int(min(n, math.MaxInt))
			if at[dim] >= d.Shape[dim] {
				return nil
			}
		}
		if number, wanted := tiles.Number(at); wanted {
			places[number] = place
		}
	}
	return places
}

func placesFromAWalkEach(s *csrc.Scope, ds csrc.ID, tiles *grid.Tiling) []csrc.Place {
	places := make([]csrc.Place, tiles.Len())
	var tile grid.Tile
	for i := range places {
		tiles.At(i, &tile)
		places[i] = s.PlaceOf(ds, tile.Whole.Start)
	}
	return places
}
