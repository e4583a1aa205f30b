package source

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/csrc/pages"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/pipeline"
)

const (
	// TileBytes is about the size of the pieces of a dataset that has no chunks.
	TileBytes = 1 << 20

	// A Batch is full at about this many decoded bytes, or at this many tiles.
	batchBytes = 1 << 20
	batchTiles = 256
)

// A Reader reads a dataset by tiles: its chunks or, if it has none, pieces of
// about TileBytes. Fetch calls libhdf5, and Decode may then run on any goroutine.
type Reader struct {
	*Dataset
	Tile      []int // the shape of a tile
	TileBytes int   // and its size, as the filters see it

	pipe    *pipeline.Pipeline        // nil where libhdf5 has to decode
	misfits map[string]hdf.SizedChunk // the unfiltered chunks of the wrong size, by position
}

// NewReader returns a Reader for a dataset that is not Elsewhere.
func (d *Dataset) NewReader() (*Reader, error) {
	r := &Reader{Dataset: d, Tile: d.Chunk}
	what := "a chunk"
	if d.Chunk == nil {
		what = "an element"
		r.Tile = grid.Fit(d.Shape, TileBytes/d.Type.Size)
	}
	var err error
	r.TileBytes, err = WithinLimit(what, r.Tile, hdf.StoredSize(d.Type))
	switch {
	case err != nil:
		return nil, err
	case !d.sizeKnown():
		return r, nil
	case d.Chunk == nil:
		return r, d.checkUnchunked()
	case len(d.Filters) == 0:
		return r, r.findMisfits()
	}
	r.pipe, _ = pipeline.New(d.Filters, r.TileBytes)
	return r, nil
}

// checkUnchunked refuses storage that is too short for the shape, past whose end
// libhdf5 would read.
func (d *Dataset) checkUnchunked() error {
	needed := Elements(d.Shape) * float64(hdf.StoredSize(d.Type))
	switch {
	case d.Empty():
		return nil
	case needed > float64(d.StoredBytes):
		return codec.Corruptf("the dataset is stored in %d bytes, and its shape needs %.0f", d.StoredBytes, needed)
	case needed > float64(d.File.Info.Size()):
		return codec.Corruptf("the dataset is larger than its file")
	}
	return nil
}

func (r *Reader) findMisfits() error {
	r.misfits = map[string]hdf.SizedChunk{}
	return Do(func(s *csrc.Scope) {
		_, wrong := hdf.WrongSizes(s, r.id, r.Dataset.Dataset)
		for _, chunk := range wrong {
			r.misfits[fmt.Sprint(chunk.Start)] = chunk
		}
	})
}

// Len returns the number of tiles that are stored.
func (r *Reader) Len() int {
	if r.Chunk != nil || r.Empty() {
		return r.StoredChunks()
	}
	tiling := grid.Tiling{Region: grid.Whole(r.Shape), Shape: r.Tile}
	return tiling.Len()
}

// Positions yields the position of each stored tile. An error is the last item.
func (r *Reader) Positions(ctx context.Context) iter.Seq2[[]int, error] {
	if r.Chunk != nil {
		return r.Index.All(ctx)
	}
	return func(yield func([]int, error) bool) {
		tiling := grid.Tiling{Region: grid.Whole(r.Shape), Shape: r.Tile}
		for i := range r.Len() {
			if err := ctx.Err(); err != nil {
				yield(nil, err)
				return
			}
			var tile grid.Tile
			tiling.At(i, &tile)
			if !yield(tile.Whole.Start, nil) {
				return
			}
		}
	}
}

// A Batch holds tiles on their way from the file. Its zero value is empty.
type Batch struct {
	Tiles []Fetched
	data  []byte
}

// Fetched is one tile of a Batch.
type Fetched struct {
	At   []int
	Mask uint32 // the filters that the chunk is stored without
	Err  error  // why the tile cannot be read

	start, end int
}

// Reset empties the Batch, and keeps its memory.
func (b *Batch) Reset() {
	b.Tiles, b.data = b.Tiles[:0], b.data[:0]
}

// Bytes returns tile i as it was fetched.
func (b *Batch) Bytes(i int) []byte {
	tile := b.Tiles[i]
	return b.data[tile.start:tile.end:tile.end]
}

// All returns the bytes of all tiles, back to back.
func (b *Batch) All() []byte { return b.data }

// BatchLen returns how many tiles of that size make a Batch.
func BatchLen(tileBytes int) int {
	return min(max(batchBytes/tileBytes, 1), batchTiles)
}

// Fetch adds a stored tile to a Batch, for Decode. Variable data is only checked
// here, and read by EachPiece.
func (r *Reader) Fetch(b *Batch, at []int) {
	if r.pipe != nil {
		r.FetchStored(b, at)
		return
	}
	tile := Fetched{At: at, start: len(b.data)}
	tile.Err = r.checkFit(at)
	if tile.Err == nil && !r.Type.Variable {
		b.data = pages.Grow(b.data, r.TileBytes)[:tile.start+r.TileBytes]
		tile.Err = r.readElements(at, b.data[tile.start:])
	}
	tile.end = len(b.data)
	b.Tiles = append(b.Tiles, tile)
}

func (r *Reader) checkFit(at []int) error {
	if len(r.misfits) == 0 {
		return nil
	}
	chunk, wrong := r.misfits[fmt.Sprint(at)]
	if wrong && !chunk.HoldsItsElements(r.Dataset.Dataset) {
		return chunk.WrongSize(r.Dataset.Dataset)
	}
	return nil
}

// readElements has libhdf5 read a whole tile.
func (r *Reader) readElements(at []int, tile []byte) error {
	part := r.Part(at, r.Tile)
	if !slices.Equal(part.Count, r.Tile) {
		r.FillWith(tile)
	}
	return r.read(func(s *csrc.Scope) {
		origin := make([]int, len(at))
		memory := s.Select(s.NewSpace(r.Tile, r.Tile), origin, part.Count)
		file := s.Select(s.SpaceOf(r.id), at, part.Count)
		s.Read(r.id, s.TypeOf(r.id), memory, file, tile)
	})
}

// read runs a call of H5Dread, with the length of what it decodes checked where it can be.
func (r *Reader) read(fn func(s *csrc.Scope)) error {
	err := Do(func(s *csrc.Scope) {
		if r.sizeKnown() {
			s.Expect(pipeline.Checkable(r.Filters, r.TileBytes))
		}
		fn(s)
	})
	switch {
	case err != nil && r.Missing != nil:
		return r.Missing
	case csrc.CauseOf(err) == csrc.FilterFailed:
		return fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
	}
	return err
}

// FetchStored adds a chunk to a Batch as it is stored. The dataset must have filters.
func (r *Reader) FetchStored(b *Batch, at []int) {
	limit := int64(codec.Limit())
	fileSize := r.File.Info.Size()
	if r.File.Live {
		fileSize = math.MaxInt64
	}
	tile := Fetched{At: at, start: len(b.data)}
	chunks := csrc.Chunks{List: make([]csrc.Chunk, 1), Data: b.data}
	var done int
	err := Do(func(s *csrc.Scope) { done = s.ReadChunks(r.id, Offset(at), &chunks, 0, int(min(limit, fileSize))) })
	size := chunks.List[0].Size
	switch {
	case err != nil:
		tile.Err = err
	case size > uint64(fileSize):
		tile.Err = codec.Corruptf("the index gives the chunk %d bytes, more than the file has", size)
	case done == 0:
		tile.Err = codec.Unsupportedf("a stored chunk is larger than the limit of %d bytes", limit)
	case size == 0:
		tile.Err = errors.New("the index lists the chunk, but a lookup does not find it")
	}
	b.data = chunks.Data
	tile.Mask, tile.end = chunks.List[0].Mask, len(b.data)
	b.Tiles = append(b.Tiles, tile)
}

// Offset returns a position as libhdf5 takes it.
func Offset(at []int) []uint64 {
	offset := make([]uint64, len(at))
	for dim, n := range at {
		offset[dim] = uint64(n)
	}
	return offset
}
