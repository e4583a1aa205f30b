package csrc

/*
#include "lib_chunks.h"

// A typed pointer, so that cgo does not search the data for Go pointers.
static herr_t write_chunk(hid_t ds, uint32_t mask, const hsize_t *offset, size_t size, const unsigned char *data) {
    return h5f_H5Dwrite_chunk(ds, H5P_DEFAULT, mask, offset, size, data);
}
*/
import "C"

import (
	"unsafe"

	"github.com/h5filter/h5go/csrc/pages"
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

// Reset empties the batch, and keeps its memory.
func (c *Chunks) Reset() { c.List, c.Data = c.List[:0], c.Data[:0] }

func (c *Chunks) from(i int) *C.h5f_chunk { return (*C.h5f_chunk)(unsafe.Pointer(&c.List[i])) }

// ReadChunks reads c.List[first:] and appends their bytes to c.Data. offsets
// has one position for each entry of c.List, and each must lie in the dataset.
// The dataset must have filters: without them libhdf5 does not tell a chunk's true size.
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
		switch outcome.status {
		case C.H5F_FAILED:
			s.failInLibrary()
		case C.H5F_NO_ROOM:
			size := c.List[first].Size
			if size > uint64(limit) {
				return first
			}
			c.Data = pages.Grow(c.Data, int(size+size/8))
		}
	}
	return first
}

// StoredSize returns the size of a chunk in the file, or 0 if it was never written.
// If the chunk is in libhdf5's cache, the filters run and it is stored first.
func (s *Scope) StoredSize(ds ID, offset []uint64) uint64 {
	return s.count(func() C.int64_t { return C.h5f_stored_size(C.hid_t(ds), (*C.hsize_t)(&offset[0])) })
}

// LookUpUnwritten has libhdf5 look up a chunk that was never written, even if its
// fill values are in the chunk cache. It must run within Exclusive, after StoredSize.
func (s *Scope) LookUpUnwritten(ds ID, offset []uint64) {
	if s.err == nil {
		C.h5f_look_up_unwritten(C.hid_t(ds), (*C.hsize_t)(&offset[0]))
	}
}

// WriteChunk is H5Dwrite_chunk. Package writes works around its faults.
func (s *Scope) WriteChunk(ds ID, offset []uint64, mask uint32, data []byte) {
	s.call(func() C.int {
		return C.write_chunk(C.hid_t(ds), C.uint32_t(mask), (*C.hsize_t)(&offset[0]), C.size_t(len(data)), bytePointer(data))
	})
}
