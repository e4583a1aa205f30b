package h5io

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/writes"
	"github.com/h5filter/h5go/internal/pipeline"
)

// WriteChunk stores a chunk that has been through the dataset's filters already.
// It must lie within the dataset's shape.
//
// Nothing is decoded, so the filters need not be there, and damage shows only when
// the chunk is read. Where no filter changes the size, a wrong one is an error.
func WriteChunk(ds h5filter.Handle, chunk StoredChunk) error {
	t, err := chunkedTarget(opWrite, ds)
	if err != nil {
		return t.fail(nil, err)
	}
	ready, err := t.checkStored(chunk, t.info.Shape)
	if err == nil && len(t.info.Filters) == 0 {
		err = t.newLengthChecker(context.Background(), engine.Config{}).check(ready.tile.Part)
	}
	if err != nil {
		return t.fail(nil, err)
	}
	return t.fail(chunk.Start, t.do(func(s *csrc.Scope) {
		t.putReady(s, writes.Of(s, t.id), []readyChunk{ready}, func(put func() bool) bool { return put() })
	}))
}

// AppendStored adds one layer of chunks that have been through the dataset's
// filters already, such as a frame that a detector has compressed. Nothing is
// decoded or encoded, and [WriteChunk] says what is checked.
//
// layer has all the chunks across the dataset, in row-major order: just one, if a
// chunk has whole rows. Their Start is not used. The rows so far must fill whole
// chunks. A layer that is refused leaves the Appender usable.
func (a *Appender[T]) AppendStored(layer ...StoredChunk) error { return a.stream.appendStored(layer) }

func (s *stream) appendStored(layer []StoredChunk) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.check(s.rowBytes); err != nil {
		return err
	}
	from := s.accepted
	to := from + s.info.Chunk[0]
	if limit := s.info.MaxShape[0]; limit != Unlimited {
		to = min(to, limit)
	}
	ready, err := s.checkLayer(layer, from, to)
	if err != nil {
		return s.fail(nil, err)
	}
	if err := s.storeAll(false); err != nil {
		return err
	}
	err = s.ctx.Err()
	if err == nil {
		err = s.putLayer(ready, from, to)
	}
	if err != nil {
		return s.abandon(s.fail(nil, err))
	}

	s.accepted = to
	for _, chunk := range ready {
		if len(s.info.Filters) == 0 {
			s.meter.StoredBytes += int64(len(chunk.Data))
			continue
		}
		s.meter.countStored([]csrc.Chunk{{Size: uint64(len(chunk.Data)), Mask: chunk.Mask}}, s.info.AllSkipped())
	}
	s.meter.advance(s.callersBytes((to - from) * s.rowBytes / s.elements.size))
	return nil
}

// checkLayer checks the chunks that take the dataset from one length to another.
func (s *stream) checkLayer(layer []StoredChunk, from, to int) (ready []readyChunk, err error) {
	shape := slices.Clone(s.info.Shape)
	shape[0] = to
	box := grid.Whole(shape)
	box.Start[0], box.Count[0] = from, to-from
	tiles := s.tiles(box)
	switch {
	case s.info.Type.Variable:
		return nil, errVariable(s.info.Type)
	case s.rounding != nil:
		return nil, errors.New("KeepBits cannot round a chunk that is compressed already")
	case from%s.info.Chunk[0] != 0:
		return nil, fmt.Errorf("the %d rows so far do not fill whole chunks of %d rows", from, s.info.Chunk[0])
	case len(layer) != tiles.Len():
		return nil, fmt.Errorf("a layer has %d chunks, not %d", tiles.Len(), len(layer))
	}
	for i, chunk := range layer {
		var tile grid.Tile
		tiles.At(i, &tile)
		chunk.Start = tile.Whole.Start
		checked, err := s.checkStored(chunk, shape)
		if err != nil {
			return nil, err
		}
		ready = append(ready, checked)
	}
	return ready, nil
}

func (s *stream) putLayer(ready []readyChunk, from, to int) error {
	return s.do(func(scope *csrc.Scope) {
		s.putReady(scope, s.owner, ready, func(put func() bool) bool {
			s.checkRows(scope, from)
			return s.grow(scope, from, to, func() { put() })
		})
	})
}

// A readyChunk is a caller's stored chunk that has been checked.
type readyChunk struct {
	writes.Chunk
	tile *grid.Tile
}

// checkStored checks a chunk for a dataset of that shape.
func (t *target) checkStored(chunk StoredChunk, shape []int) (readyChunk, error) {
	tile, err := t.tileAt(chunk.Start, shape)
	if err != nil {
		return readyChunk{}, err
	}
	chunkBytes, err := t.info.ChunkBytes()
	if err != nil {
		return readyChunk{}, err
	}
	filters, allSkipped := t.info.Filters, t.info.AllSkipped()
	mask := chunk.Mask & allSkipped
	rightSize := pipeline.InputSize(filters, len(filters), mask, chunkBytes)
	switch {
	case t.mpi:
		err = codec.Unsupportedf("a stored chunk on an MPI file, where libhdf5 would record a wrong size")
	case len(chunk.Data) == 0:
		err = errEmptyChunk
	case len(chunk.Data) > codec.Limit():
		err = codec.TooLarge(uint64(len(chunk.Data)), codec.Limit())
	case rightSize != 0 && len(chunk.Data) != rightSize:
		err = fmt.Errorf("wrong length: the chunk has %d bytes, not %d", len(chunk.Data), rightSize)
	case t.info.RawEdges && !tile.Full() && mask != allSkipped:
		err = errors.New("the dataset does not filter its edge chunks, so this one must skip every stage")
	}
	return readyChunk{writes.Chunk{Offset: appendOffset(nil, chunk.Start), Data: chunk.Data, Mask: mask}, tile}, t.fail(chunk.Start, err)
}

// putReady stores chunks in one step. within runs the put, and reports whether it
// replaced a stored chunk.
func (t *target) putReady(s *csrc.Scope, owner *writes.File, ready []readyChunk, within func(put func() bool) bool) {
	var chunks []writes.Chunk
	need := writes.Need{Chunks: len(ready)}
	for _, chunk := range ready {
		chunks = append(chunks, chunk.Chunk)
		need.Bytes += int64(len(chunk.Data))
	}
	put := func() bool {
		// H5Dwrite has none of H5Dwrite_chunk's faults, and without filters it is as fast.
		for _, chunk := range ready {
			memory, file := t.spaces(s, chunk.tile.Part, chunk.tile.Whole)
			s.Write(t.id, s.TypeOf(t.id), memory, file, chunk.Data, false)
		}
		s.StoreCachedChunks(t.id)
		return false
	}
	if len(t.info.Filters) > 0 {
		writer := owner.NewChunkWriter(s, t.id, t.info, t.chunkBytes)
		if writer == nil {
			s.Fail(codec.Unsupportedf("the dataset's index has room for only one chunk, which libhdf5 would remember wrongly; use Write"))
			return
		}
		need = writer.Need(chunks)
		put = func() bool {
			_, replaced := writer.Write(s, chunks)
			return replaced
		}
	}
	owner.Store(s, t.id, need, func() bool { return within(put) })
}
