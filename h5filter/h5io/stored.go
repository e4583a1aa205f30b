package h5io

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// A StoredChunk is a chunk as it lies in a file, after the filters. A chunk at the
// edge of a dataset is as large as the others.
type StoredChunk struct {
	Start []int  // the position of its first element
	Mask  uint32 // the stages that were skipped: bit 0 stands for the first
	Data  []byte
}

// Chunks iterates over the chunks that a dataset stores, without decoding them, in
// the order of the file's index. Its time follows the chunks that exist, not the
// dataset's shape. The caller may keep each one.
//
// A chunk that cannot be read yields its Start and an error, and the loop may go on
// past it. Any other error comes with an empty StoredChunk and is the last.
func Chunks(ctx context.Context, ds h5filter.Handle) iter.Seq2[StoredChunk, error] {
	return func(yield func(StoredChunk, error) bool) {
		t, err := chunkedTarget(opRead, ds)
		var index *hdf.Index
		if err == nil {
			err = t.do(func(s *csrc.Scope) { index = hdf.NewIndex(s, t.id, t.info) })
		}
		if err != nil {
			yield(StoredChunk{}, t.fail(nil, err))
			return
		}
		lengths := t.newLengthChecker(ctx, engine.Config{})
		for start, err := range index.All(ctx) {
			if err != nil {
				yield(StoredChunk{}, t.fail(nil, err))
				return
			}
			chunk, err := t.readStored(start, lengths)
			if !yield(chunk, err) || isClosed(err) {
				return
			}
		}
	}
}

// ReadChunk returns the stored chunk whose first element is at start, without
// decoding it. If it was never written the error is [fs.ErrNotExist].
func ReadChunk(ds h5filter.Handle, start []int) (StoredChunk, error) {
	t, err := chunkedTarget(opRead, ds)
	if err != nil {
		return StoredChunk{}, t.fail(nil, err)
	}
	chunk, err := t.readStored(slices.Clone(start), t.newLengthChecker(context.Background(), engine.Config{}))
	if err == nil && len(t.info.Filters) == 0 {
		err = t.fail(start, t.confirmBare(chunk))
	}
	if err != nil {
		return StoredChunk{}, err
	}
	return chunk, nil
}

// DecodeChunk returns all the elements of a chunk that is stored as the dataset's
// are, in row-major order. T and the options [Raw] and [AllowLoss] are as in [Read].
// The chunk need not be in the dataset, and its Start may be nil. Every filter
// that it did not skip must have a Go version.
func DecodeChunk[T any](ds h5filter.Handle, chunk StoredChunk, opts ...Option) ([]T, error) {
	p := &plan{options: newOptions(opts)}
	var err error
	if p.target, err = chunkedTarget("decode", ds); err != nil {
		return nil, p.fail(nil, err)
	}
	key := elementKey{goType: reflect.TypeFor[T](), raw: p.raw, lossy: p.lossy}
	if err := p.do(func(s *csrc.Scope) { p.elements = p.elementsFor(s, key) }); err != nil {
		return nil, p.fail(nil, err)
	}
	data, err := p.decodeStored(chunk)
	if err == nil {
		data, err = p.convertFromFile(data)
	}
	if err != nil {
		return nil, p.fail(chunk.Start, err)
	}
	if p.elements.staging != nil {
		elements := make([]T, len(data)/p.elements.size)
		return elements, p.unstage(gotype.Bytes(elements), data)
	}
	elements := make([]T, len(data)/int(key.goType.Size()))
	copy(gotype.Bytes(elements), data)
	return elements, nil
}

// chunkedTarget returns the target for a call that moves stored chunks.
func chunkedTarget(op string, ds h5filter.Handle) (t target, err error) {
	t.op = op
	err = csrc.Do(func(s *csrc.Scope) error {
		t.aim(s, ds)
		return nil
	})
	if err != nil {
		return t, err
	}
	switch {
	case t.info.Chunk == nil:
		return t, codec.Unsupportedf("the dataset has no chunks")
	case t.info.Type.Variable: // its chunks only point into the rest of their file
		return t, errVariable(t.info.Type)
	}
	if err := t.findPipeline(); err != nil {
		return t, err
	}
	t.chunkBytes, err = t.info.ChunkBytes() // without filters too
	return t, err
}

// tileAt returns the chunk that starts at start, in a dataset of that shape.
func (t *target) tileAt(start, shape []int) (*grid.Tile, error) {
	if len(start) != len(shape) {
		return nil, fmt.Errorf("the position %v must have %d dimensions, as the shape %v has", start, len(shape), shape)
	}
	for d, size := range t.info.Chunk {
		if start[d] < 0 || start[d] >= shape[d] {
			return nil, fmt.Errorf("the position %v is outside the shape %v", start, shape)
		}
		if start[d]%size != 0 {
			return nil, fmt.Errorf("no chunk starts at %v, since the chunks have the shape %v", start, t.info.Chunk)
		}
	}
	tile := &grid.Tile{Whole: grid.Box{Start: start, Count: t.info.Chunk}}
	tile.Part = tile.Inside(shape)
	return tile, nil
}

// errUnwritten is fs.ErrNotExist, whose own text would blame the file.
type errUnwritten struct{}

func (errUnwritten) Error() string { return "the chunk was never written" }
func (errUnwritten) Unwrap() error { return fs.ErrNotExist }

// readStored returns a chunk or, with an error, its position.
func (t *target) readStored(start []int, lengths *lengthChecker) (StoredChunk, error) {
	tile, err := t.tileAt(start, t.info.Shape)
	if err != nil {
		return StoredChunk{Start: start}, t.fail(nil, err)
	}
	chunk := StoredChunk{Start: start}
	if len(t.info.Filters) == 0 {
		chunk.Data, err = t.readBare(tile, lengths)
	} else {
		chunk.Data, chunk.Mask, err = t.readFiltered(tile)
	}
	if err != nil {
		return StoredChunk{Start: start}, t.fail(start, err)
	}
	return chunk, nil
}

func (t *target) readFiltered(tile *grid.Tile) (data []byte, mask uint32, err error) {
	var b batch
	b.reset(t.tiles(tile.Part), 0, 1, nil)
	if _, err := t.fetch(&b, 0); err != nil {
		return nil, 0, err
	}
	if b.stored.List[0].Size == 0 {
		return nil, 0, errUnwritten{}
	}
	return b.stored.Bytes(0), t.trueMask(tile, b.stored.List[0].Mask), nil
}

// readBare reads a chunk without filters through H5Dread. H5Dread_chunk would copy
// as many bytes as the index says, and libhdf5 does not tell how many that is.
func (t *target) readBare(tile *grid.Tile, lengths *lengthChecker) ([]byte, error) {
	err := t.do(func(s *csrc.Scope) {
		if s.StoredSize(t.id, appendOffset(nil, tile.Whole.Start)) == 0 {
			s.Fail(errUnwritten{})
		}
	})
	if err == nil {
		err = lengths.check(tile.Part)
	}
	if err != nil {
		return nil, err
	}
	data := make([]byte, t.chunkBytes)
	t.fill(data)
	return data, t.readRaw(tile.Part, window{tile.Whole, data})
}

// confirmBare returns errUnwritten for a chunk without filters that is only in
// libhdf5's cache, where a read has left fill values.
func (t *target) confirmBare(chunk StoredChunk) error {
	filled := make([]byte, len(chunk.Data))
	t.fill(filled)
	if !bytes.Equal(chunk.Data, filled) {
		return nil
	}
	return t.do(func(s *csrc.Scope) {
		if s.PlaceOf(t.id, chunk.Start).Size == 0 {
			s.Fail(errUnwritten{})
		}
	})
}

// decodeStored returns a whole chunk in the file's datatype.
func (t *target) decodeStored(chunk StoredChunk) ([]byte, error) {
	tile, err := t.tileAt(chunk.Start, t.info.Shape)
	if err != nil { // then it is not known to lie at the dataset's edge
		tile = &grid.Tile{Whole: grid.Box{Start: t.info.Shape, Count: t.info.Chunk}}
	}
	bare := chunk.Mask&t.info.AllSkipped() == t.info.AllSkipped()
	switch {
	case len(chunk.Data) == 0:
		return nil, errEmptyChunk
	case len(chunk.Data) > codec.Limit():
		return nil, codec.TooLarge(uint64(len(chunk.Data)), codec.Limit())
	case t.pipe != nil:
		return t.decodeWhole(new(engine.Worker), tile, chunk.Data, chunk.Mask)
	case !bare:
		return nil, fmt.Errorf("%w: %w", h5filter.ErrUnknownFilter, t.noPipe)
	case len(chunk.Data) != t.chunkBytes:
		return nil, codec.Corruptf("the chunk has %d bytes, not %d", len(chunk.Data), t.chunkBytes)
	}
	return chunk.Data, nil
}

var errEmptyChunk = errors.New("the chunk has no bytes")
