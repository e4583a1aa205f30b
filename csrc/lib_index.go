package csrc

// #include "lib_inspect.h"
import "C"

import (
	"slices"
	"unsafe"
)

// ExtensibleIndex reports whether a chunked dataset's index is an extensible
// array. That is ordered by the unlimited dimension, and unless this is the
// first, ChunkRecord, ChunkRecords and PlaceOf mistake the positions.
func (s *Scope) ExtensibleIndex(ds ID) bool {
	return s.chunkIndex(ds) == C.H5D_CHUNK_IDX_EARRAY
}

// CountChunks returns the number of stored chunks. It walks the whole index.
func (s *Scope) CountChunks(ds ID) int {
	var n C.hsize_t
	space := s.SpaceOf(ds)
	s.call(func() C.int { return C.h5f_H5Dget_num_chunks(C.hid_t(ds), C.hid_t(space), &n) })
	return int(n)
}

// HasChunk reports whether a chunk is stored at a position, which must lie in the dataset.
func (s *Scope) HasChunk(ds ID, at []int) bool {
	var size C.hsize_t
	err := s.Try(func() {
		s.call(func() C.int { return C.h5f_H5Dget_chunk_storage_size(C.hid_t(ds), sizes(at), &size) })
	})
	if CauseOf(err) == UnwrittenChunk {
		return false
	}
	s.Fail(err)
	return size > 0
}

// ChunkRecord returns the position and the size of stored chunk number i. It
// walks the index from its start.
func (s *Scope) ChunkRecord(ds ID, rank, i int) (offset []uint64, size uint64) {
	var mask C.uint
	var address C.haddr_t
	var stored C.hsize_t
	offset = make([]uint64, MaxRank+1)
	space := s.SpaceOf(ds)
	s.call(func() C.int {
		return C.h5f_H5Dget_chunk_info(C.hid_t(ds), C.hid_t(space), C.hsize_t(i), (*C.hsize_t)(&offset[0]), &mask, &address, &stored)
	})
	return offset[:rank], uint64(stored)
}

// ListsChunks reports whether the library has what ChunkRecords needs. Some
// earlier versions have the function, with other units.
func (s *Scope) ListsChunks() bool {
	version := bound.Load().Version
	return C.h5f_lib.H5Dchunk_iter != nil && slices.Compare(version[:], []int{1, 14, 1}) >= 0
}

// A Place says where a chunk is stored.
type Place struct {
	// Address counts from the start of the file or from the end of its user block,
	// depending on the library's version.
	Address uint64
	Size    uint64 // 0 for a chunk that was never written
	Mask    uint32 // bit i is set if filter i was skipped
}

// Place is passed to C as h5f_place: this fails to compile if their sizes differ.
var _ [unsafe.Sizeof(Place{})]byte = [C.sizeof_h5f_place]byte{}

// PlaceOf returns what the index has for a chunk. Unlike HasChunk it is not misled
// by fill values in the cache of a dataset without filters, but it walks the index.
func (s *Scope) PlaceOf(ds ID, at []int) Place {
	var mask C.uint
	var address C.haddr_t
	var size C.hsize_t
	s.call(func() C.int { return C.h5f_H5Dget_chunk_info_by_coord(C.hid_t(ds), sizes(at), &mask, &address, &size) })
	return Place{Address: uint64(address), Size: uint64(size), Mask: uint32(mask)}
}

// ChunkRecords holds what an index says of its chunks, in the index's order.
type ChunkRecords struct {
	Places []Place

	rank    int
	offsets []uint64
}

// Offset returns the position of stored chunk number i.
func (r *ChunkRecords) Offset(i int) []uint64 { return r.offsets[i*r.rank:][:r.rank] }

// ChunkRecords reads the records of the stored chunks, up to most of them, in one
// walk of the index. It returns nil if it fails.
func (s *Scope) ChunkRecords(ds ID, rank, most int) *ChunkRecords {
	offsets, places := make([]uint64, rank*most), make([]Place, most)
	found := s.count(func() C.int64_t {
		return C.h5f_list_chunks(C.hid_t(ds), C.size_t(rank), C.size_t(most),
			(*C.hsize_t)(&offsets[0]), (*C.h5f_place)(unsafe.Pointer(&places[0])))
	})
	if s.err != nil {
		return nil
	}
	return &ChunkRecords{Places: places[:found], rank: rank, offsets: offsets}
}
