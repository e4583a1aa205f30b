package source

import (
	"slices"

	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
)

// Decodes reports whether Go runs the filters. If not, libhdf5 has done so in Fetch.
func (r *Reader) Decodes() bool { return r.pipe != nil }

// atEdge reports whether a tile reaches past the dataset's edge.
func (r *Reader) atEdge(at []int) bool {
	return !slices.Equal(r.Part(at, r.Tile).Count, r.Tile)
}

// Shuffled reports whether Decode can leave a tile shuffled, as its first stage made it.
func (r *Reader) Shuffled(tile Fetched) bool {
	return r.pipe != nil && r.pipe.Shuffles(tile.Mask, r.Type.Size) && !r.atEdge(tile.At)
}

// Check decodes tile i, and reports whether it is a chunk that its writer cut
// short after the last element that lies in the dataset.
func (r *Reader) Check(runner *pipeline.Runner, b *Batch, i int) (short bool, err error) {
	tile := b.Tiles[i]
	if tile.Err != nil || r.pipe == nil {
		return false, tile.Err
	}
	data, err := r.decode(runner, tile.At, b.Bytes(i), tile.Mask, nil)
	return err == nil && len(data) < r.TileBytes, err
}

// Decode returns the whole of tile i, padded at the dataset's edges. The result is
// dest, which has TileBytes, or lies in the Batch; the caller may change it. With
// keepShuffle, which needs a tile that is Shuffled, the shuffle is not undone.
func (r *Reader) Decode(runner *pipeline.Runner, b *Batch, i int, dest []byte, keepShuffle bool) ([]byte, error) {
	tile := b.Tiles[i]
	if tile.Err != nil || r.pipe == nil {
		return b.Bytes(i), tile.Err
	}
	if keepShuffle {
		tile.Mask |= 1
	}
	data, err := r.decode(runner, tile.At, b.Bytes(i), tile.Mask, dest)
	if err != nil {
		return nil, err
	}
	if len(data) < len(dest) {
		r.FillWith(dest)
	}
	if &data[0] != &dest[0] {
		copy(dest, data)
	}
	return dest, nil
}

func (r *Reader) decode(runner *pipeline.Runner, at []int, stored []byte, mask uint32, dest []byte) ([]byte, error) {
	if !r.atEdge(at) {
		return runner.Decode(r.pipe, stored, mask, 0, dest)
	}
	if r.RawEdges {
		mask = r.AllSkipped()
	}
	whole := grid.Box{Start: at, Count: r.Tile}
	_, end := whole.Span(r.Part(at, r.Tile))
	return runner.DecodeEdge(r.pipe, stored, mask, end*hdf.StoredSize(r.Type))
}
