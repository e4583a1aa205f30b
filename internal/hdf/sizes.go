package hdf

import (
	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

// Before 1.14, asking for one chunk's size walks the index from its start.
const (
	// ChunksSizedOneByOne is up to how many chunks each size is checked even so.
	// Beyond that only their sum is.
	ChunksSizedOneByOne = 100
	// maxSearchedChunks is up to how many chunks a wrong sum is traced to its chunks.
	maxSearchedChunks = 8192
)

// A SizedChunk is a chunk without filters, and the size that the index gives it.
type SizedChunk struct {
	Start []int
	Size  uint64
}

// nominalSize returns the right size of a chunk without filters.
func nominalSize(d *Dataset) uint64 {
	return uint64(grid.Box{Count: d.Chunk}.Len()) * uint64(StoredSize(d.Type))
}

// HoldsItsElements reports whether the chunk lacks only what lies past the dataset's edge.
func (c SizedChunk) HoldsItsElements(d *Dataset) bool {
	whole := grid.Box{Start: c.Start, Count: d.Chunk}
	inside, ok := whole.Intersect(grid.Whole(d.Shape))
	if !ok {
		return true
	}
	_, end := whole.Span(inside)
	return uint64(end*StoredSize(d.Type)) <= c.Size && c.Size <= nominalSize(d)
}

// WrongSize returns the chunk's ErrCorrupt.
func (c SizedChunk) WrongSize(d *Dataset) error {
	return codec.Corruptf("the chunk has %d bytes, not %d", c.Size, nominalSize(d))
}

// WrongSizes returns the number of stored chunks of a dataset without filters, and
// those among them that do not have a chunk's size. libhdf5 would read such a chunk
// into a buffer of the recorded size, and use it as one of the right size.
func WrongSizes(s *csrc.Scope, ds csrc.ID, d *Dataset) (count int, wrong []SizedChunk) {
	if !s.OldIndex(ds) {
		return 0, nil
	}
	s.Exclusive(func() { // or another goroutine might add a chunk between two walks
		count = s.CountChunks(ds)
		if count > 0 {
			wrong = wrongAmong(s, ds, d, count)
		}
	})
	return count, wrong
}

func wrongAmong(s *csrc.Scope, ds csrc.ID, d *Dataset, count int) (wrong []SizedChunk) {
	rank, nominal := len(d.Chunk), nominalSize(d)
	note := func(offset []uint64, size uint64) {
		if size == nominal || s.Err() != nil {
			return
		}
		chunk := SizedChunk{Size: size}
		for _, n := range offset {
			chunk.Start = append(chunk.Start, int(n))
		}
		wrong = append(wrong, chunk)
	}

	if s.ListsChunks() {
		records := s.ChunkRecords(ds, rank, count)
		if records == nil {
			return nil
		}
		for i, place := range records.Places {
			note(records.Offset(i), place.Size)
		}
		return wrong
	}
	if count > ChunksSizedOneByOne {
		// The last chunk is the one that a writer may have cut short on purpose.
		offset, size := s.ChunkRecord(ds, rank, count-1)
		if s.StorageSize(ds) == uint64(count-1)*nominal+size {
			note(offset, size)
			return wrong
		}
	}
	if count > maxSearchedChunks {
		s.Fail(codec.Corruptf("some chunks do not have %d bytes, and only libhdf5 1.14 or later can say which", nominal))
		return nil
	}
	for i := range count {
		note(s.ChunkRecord(ds, rank, i))
	}
	return wrong
}
