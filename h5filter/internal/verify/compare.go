package verify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/padding"
)

// compareBytes is about how much of each dataset is held at a time.
const compareBytes = 32 << 20

// ErrDiffers is the failure of a copy that does not read as it should.
var ErrDiffers = errors.New("the copy does not read back as the original")

// Copy returns an error unless a copy of a dataset reads back, with the original's
// values if exact is set. Variable data is not compared, since it holds addresses.
func Copy(ctx context.Context, original, copied *source.Dataset, exact bool) error {
	switch {
	case original.Elsewhere:
		return nil
	case original.Missing != nil && !original.Type.Variable:
		return sameStored(ctx, original, copied)
	case exact && !original.Type.Variable:
		return sameValues(ctx, original, copied)
	}
	verdict := Dataset(ctx, copied, source.Silent)
	if len(verdict.BadChunks) > 0 {
		first := verdict.BadChunks[0]
		return source.Blame("read back", copied.Name, first.At, first.Err)
	}
	return verdict.Err
}

// sameStored compares chunks that nothing here can decode.
func sameStored(ctx context.Context, original, copied *source.Dataset) error {
	a, errA := original.NewReader()
	b, errB := copied.NewReader()
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	var pair source.Batch
	for at, err := range a.Positions(ctx) {
		if err != nil {
			return err
		}
		pair.Reset()
		a.FetchStored(&pair, at)
		b.FetchStored(&pair, at)
		if err := errors.Join(pair.Tiles[0].Err, pair.Tiles[1].Err); err != nil {
			return err
		}
		if pair.Tiles[0].Mask != pair.Tiles[1].Mask || !bytes.Equal(pair.Bytes(0), pair.Bytes(1)) {
			return fmt.Errorf("%w, in the chunk at %v", ErrDiffers, at)
		}
	}
	return nil
}

// sameValues compares wherever either dataset stores anything. It reads through
// h5io, and so shares no code for cutting and joining chunks with package repack.
func sameValues(ctx context.Context, original, copied *source.Dataset) error {
	if !slices.Equal(original.Shape, copied.Shape) {
		return fmt.Errorf("%w: its shape is %v", ErrDiffers, copied.Shape)
	}
	compare := func(box grid.Box) error { return sameBox(ctx, original, copied, box) }
	whole, err := eachStoredBox(ctx, copied, compare)
	if whole || err != nil {
		return err
	}
	_, err = eachStoredBox(ctx, original, compare)
	return err
}

// eachStoredBox visits boxes that cover all that a dataset stores, and reports
// whether that is the whole of it.
func eachStoredBox(ctx context.Context, d *source.Dataset, visit func(grid.Box) error) (whole bool, err error) {
	if d.Empty() {
		return false, nil
	}
	r, err := d.NewReader()
	if err != nil {
		return false, err
	}
	if d.WrittenBytes() >= source.Elements(d.Shape)*float64(d.Type.Size) {
		tiles := grid.Tiling{Region: grid.Whole(d.Shape), Shape: r.Tile}
		return true, eachTile(tiles.Grouped(compareBytes/r.TileBytes), visit)
	}
	for at, err := range r.Positions(ctx) {
		if err == nil {
			err = visit(d.Part(at, r.Tile))
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

func eachTile(tiles *grid.Tiling, visit func(grid.Box) error) error {
	var tile grid.Tile
	for i := range tiles.Len() {
		tiles.At(i, &tile)
		if err := visit(tile.Part); err != nil {
			return err
		}
	}
	return nil
}

func sameBox(ctx context.Context, original, copied *source.Dataset, box grid.Box) error {
	region := h5io.Region(box.Start, box.Count)
	want, err := h5io.ReadBytes(ctx, original, region)
	if err != nil {
		return err
	}
	got, err := h5io.ReadBytes(ctx, copied, region)
	if err != nil {
		return err
	}
	gaps := padding.Of(original.Type)
	gaps.Zero(want)
	gaps.Zero(got)
	if !bytes.Equal(got, want) {
		return fmt.Errorf("%w, in the %v elements from %v", ErrDiffers, box.Count, box.Start)
	}
	return nil
}
