package hdf_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// twoStages gives a chunk four masks to choose from. The tests store chunks raw.
var twoStages = []h5filter.Stage{{ID: 2, Optional: true}, {ID: 1, Optional: true, Params: []uint32{1}}}

// placesIn returns the Places of a region, and its tiles.
func placesIn(t *testing.T, ds ID, region grid.Box) (places []csrc.Place, tiles *grid.Tiling) {
	t.Helper()
	OK(t, csrc.Do(func(s *csrc.Scope) error {
		d := hdf.Describe(s, ds.ID())
		chunkBytes, err := d.ChunkBytes()
		tiles = &grid.Tiling{Region: region, Shape: d.Chunk}
		places = hdf.Places(s, ds.ID(), d, tiles, chunkBytes)
		return err
	}))
	return places, tiles
}

// In the latest format, each maximum shape gives another kind of index.
func TestPlacesHoldTheStoredChunks(t *testing.T) {
	const unlimited = csrc.Unlimited
	chunk := []int{512, 512}
	several := []int{1500, 2000}
	for _, c := range []struct {
		shape, maxShape []int
		mistaken        bool // by libhdf5's walk, in the latest format
	}{
		{shape: chunk, maxShape: chunk},
		{shape: several, maxShape: several},
		{shape: several, maxShape: []int{3000, 4000}},
		{shape: several, maxShape: []int{unlimited, 4000}},
		{shape: several, maxShape: []int{3000, unlimited}, mistaken: true},
		{shape: several, maxShape: []int{unlimited, unlimited}},
	} {
		for _, latest := range []bool{false, true} {
			t.Run(fmt.Sprint(c.shape, c.maxShape, latest), func(t *testing.T) {
				file, path := File(t, latest)
				ds := Spec{Shape: c.shape, MaxShape: c.maxShape, Chunk: chunk, Stages: twoStages}.Create(t, file, "d")
				all := grid.Tiling{Region: grid.Whole(c.shape), Shape: chunk}
				// Chunk number n has 10+n bytes. They are stored backwards, and one is left out.
				const unwritten = 6
				content := func(n int) (data []byte, mask uint32) { return Noise(10+n, byte(n)), uint32(n+1) % 4 }
				var tile grid.Tile
				for n := all.Len() - 1; n >= 0; n-- {
					all.At(n, &tile)
					if data, mask := content(n); n != unwritten {
						WriteChunk(t, ds, tile.Whole.Start, mask, data)
					}
				}
				Must(t, "H5Fflush", file, 0)
				onDisk, err := os.ReadFile(path)
				OK(t, err)

				lastCorner := grid.Box{Start: []int{c.shape[0] / 2, c.shape[1] / 2}, Count: []int{c.shape[0] / 2, c.shape[1] / 2}}
				for _, region := range []grid.Box{all.Region, lastCorner} {
					places, tiles := placesIn(t, ds, region)
					if (places == nil) != (c.mistaken && latest) {
						t.Fatalf("the places of %v are %v", region, places)
					}
					for i, place := range places {
						tiles.At(i, &tile)
						n, _ := all.Number(tile.Whole.Start)
						if n == unwritten {
							Equal(t, []uint64{place.Size}, []uint64{0})
							continue
						}
						data, mask := content(n)
						Equal(t, onDisk[place.Address:][:place.Size], data)
						Equal(t, []uint32{place.Mask}, []uint32{mask})
					}
				}
			})
		}
	}
}

func TestPlacesDoNotWalkALargeIndexForAFewChunks(t *testing.T) {
	file, _ := File(t, false)
	for name, shape := range map[string][]int{"large": {100, 100}, "vast": {1 << 30, 1 << 30}} {
		ds := Spec{Shape: shape, Chunk: []int{1, 1}, Stages: twoStages}.Create(t, file, name)
		if places, _ := placesIn(t, ds, grid.Whole([]int{2, 2})); places != nil {
			t.Errorf("the %s dataset gave %v", name, places)
		}
	}
}
