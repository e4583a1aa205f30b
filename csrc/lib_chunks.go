package csrc

// #include "lib_chunks.h"
import "C"

import (
	"fmt"
	"slices"
	"unsafe"
)

// Chunk says where a chunk's stored bytes lie in Chunks.Data.
type Chunk struct {
	Start, Size uint64 // Size is 0 for a chunk that was never written
	Mask        uint32 // bit i is set if filter i was skipped
	Skip        bool   // do not read this one
}

// Chunk is passed to C as h5f_chunk: this fails to compile if their sizes differ.
var _ [unsafe.Sizeof(Chunk{})]byte = [C.sizeof_h5f_chunk]byte{}

// Chunks is a batch of chunks as they are stored.
type Chunks struct {
	List []Chunk
	Data []byte
}

// Bytes returns the stored bytes of chunk i.
func (c *Chunks) Bytes(i int) []byte {
	start, end := c.List[i].Start, c.List[i].Start+c.List[i].Size
	return c.Data[start:end:end]
}

func (c *Chunks) from(i int) *C.h5f_chunk { return (*C.h5f_chunk)(unsafe.Pointer(&c.List[i])) }

// ReadChunks reads c.List[first:] and appends their bytes to c.Data. offsets
// has one position for each entry of c.List, and each must lie in the dataset.
//
// It returns the index of the first chunk that it did not read. If that is not
// len(c.List), either the Scope has failed or that chunk's Size is above limit.
func (s *Scope) ReadChunks(ds ID, offsets []uint64, c *Chunks, first, limit int) int {
	for first < len(c.List) && s.err == nil {
		rank := len(offsets) / len(c.List)
		outcome := C.h5f_read_chunks(C.hid_t(ds), C.int(rank), (*C.hsize_t)(&offsets[first*rank]), C.size_t(len(c.List)-first),
			c.from(first), bytePointer(c.Data), C.size_t(len(c.Data)), C.size_t(cap(c.Data)), C.size_t(limit))
		for _, chunk := range c.List[first:][:outcome.done] {
			if !chunk.Skip {
				c.Data = c.Data[:chunk.Start+chunk.Size]
			}
		}
		first += int(outcome.done)
		if outcome.status != C.H5F_NO_ROOM {
			s.checkOutcome(outcome)
		} else if size := c.List[first].Size; size <= uint64(limit) {
			c.Data = slices.Grow(c.Data, int(size+size/8))
		} else {
			break
		}
	}
	return first
}

// A ChunkWriter holds what WriteChunks must know about a filtered dataset.
type ChunkWriter struct {
	ChunkBytes int
	// Probe is the offset of any chunk but the first that is safe to look up,
	// and ProbeInside says whether it lies within the dataset's shape.
	Probe       []uint64
	ProbeInside bool
}

// WriteChunks writes c.List[first:]. A chunk whose entry in old is not skipped
// is written only if the file still holds what old has for it.
//
// It returns the index of the first chunk that it did not write. If that is not
// len(c.List), either the Scope has failed or someone else has changed that chunk.
func (s *Scope) WriteChunks(ds ID, w *ChunkWriter, offsets []uint64, c, old *Chunks, first int) int {
	if s.err != nil || first == len(c.List) {
		return first
	}
	rank := len(w.Probe)
	outcome := C.h5f_write_chunks(C.hid_t(ds), C.int(rank), (*C.hsize_t)(&offsets[first*rank]), C.size_t(len(c.List)-first),
		c.from(first), bytePointer(c.Data), old.from(first), bytePointer(old.Data),
		C.size_t(w.ChunkBytes), (*C.hsize_t)(&w.Probe[0]), C.bool(w.ProbeInside))
	s.checkOutcome(outcome)
	return first + int(outcome.done)
}

func (s *Scope) checkOutcome(outcome C.h5f_outcome) {
	switch outcome.status {
	case C.H5F_FAILED:
		s.failInLibrary()
	case C.H5F_NO_MEMORY:
		s.Fail(outOfMemory("a copy of a stored chunk"))
	}
}

// ResizeRows changes the length of a dataset's first dimension. It fails if
// that is not from.
func (s *Scope) ResizeRows(ds ID, from, to int) {
	if s.err != nil {
		return
	}
	outcome := C.h5f_resize_rows(C.hid_t(ds), C.hsize_t(from), C.hsize_t(to))
	if s.checkOutcome(outcome); outcome.status == C.H5F_CHANGED {
		s.Fail(fmt.Errorf("something else has changed the dataset's length from %d", from))
	}
}
