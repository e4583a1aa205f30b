package csrc

/*
#include "lib_bind.h"

static herr_t make_collective(hid_t list) { return h5f_lib.H5Pset_dxpl_mpio(list, H5F_MPIO_COLLECTIVE); }

static herr_t hold_metadata(hid_t ds) {
    hbool_t held;
    if (h5f_H5Oare_mdc_flushes_disabled(ds, &held) < 0) return -1;
    return held ? 0 : h5f_H5Odisable_mdc_flushes(ds);
}

static int64_t rows_of(hid_t space) {
    hsize_t dims[H5S_MAX_RANK];
    return h5f_H5Sget_simple_extent_dims(space, dims, NULL) < 1 ? -1 : (int64_t)dims[0];
}

static herr_t set_rows(hid_t ds, hid_t space, hsize_t rows) {
    hsize_t dims[H5S_MAX_RANK];
    if (h5f_H5Sget_simple_extent_dims(space, dims, NULL) < 1) return -1;
    dims[0] = rows;
    return h5f_H5Dset_extent(ds, dims);
}

// Typed pointers, so that cgo does not search the caller's data for Go pointers.
static herr_t read_bytes(hid_t ds, hid_t type, hid_t memory, hid_t file, unsigned char *data) {
    return h5f_H5Dread(ds, type, memory, file, H5P_DEFAULT, data);
}
static herr_t write_bytes(hid_t ds, hid_t type, hid_t memory, hid_t file, hid_t list, unsigned char *data) {
    unsigned char nothing = 0; // libhdf5 wants a buffer even for an empty selection
    return h5f_H5Dwrite(ds, type, memory, file, list, data ? data : &nothing);
}
*/
import "C"

// CreateDataset creates a dataset.
func (s *Scope) CreateDataset(loc ID, path string, datatype, space, list ID) ID {
	name, link, access := s.name(path), s.linkList(), s.accessList(loc)
	return s.open(func() C.hid_t {
		return C.h5f_H5Dcreate2(C.hid_t(loc), name, C.hid_t(datatype), C.hid_t(space), link, C.hid_t(list), access)
	})
}

// OpenDataset opens a dataset.
func (s *Scope) OpenDataset(loc ID, path string) ID {
	name, access := s.name(path), s.accessList(loc)
	return s.open(func() C.hid_t { return C.h5f_H5Dopen2(C.hid_t(loc), name, access) })
}

// accessList turns the chunk cache off on an MPI file. A collective write goes
// past the cache, and later reads would get the old chunks from it.
func (s *Scope) accessList(loc ID) C.hid_t {
	if !s.UsesMPI(loc) {
		return C.H5P_DEFAULT
	}
	list := s.newList(C.h5f_lib.H5P_CLS_DATASET_ACCESS_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_chunk_cache(list, 0, 0, 0) })
	return list
}

// CachesChunks reports whether a chunked dataset is open with a chunk cache.
func (s *Scope) CachesChunks(ds ID) bool {
	list := s.open(func() C.hid_t { return C.h5f_H5Dget_access_plist(C.hid_t(ds)) })
	var slots, size C.size_t
	s.call(func() C.int { return C.h5f_H5Pget_chunk_cache(C.hid_t(list), &slots, &size, nil) })
	return slots > 0 && size > 0
}

// FlushDataset runs the filters on the chunks in libhdf5's cache, and stores them.
func (s *Scope) FlushDataset(ds ID) {
	s.call(func() C.int { return C.h5f_H5Dflush(C.hid_t(ds)) })
}

// StoreCachedChunks is like FlushDataset, but leaves the changed header and index in
// memory. The dataset must have a chunk. Asking for the first one's record does it.
func (s *Scope) StoreCachedChunks(ds ID) { s.ChunkRecord(ds, 0, 0) }

// HoldMetadata keeps a dataset's changed header and index in memory until the next
// flush, for as long as it is open. Otherwise libhdf5 writes parts of them whenever
// its cache is full.
func (s *Scope) HoldMetadata(ds ID) {
	s.call(func() C.int { return C.hold_metadata(C.hid_t(ds)) })
}

// Rows returns the length of a dataset's first dimension.
func (s *Scope) Rows(ds ID) int {
	space := C.hid_t(s.SpaceOf(ds))
	return int(s.count(func() C.int64_t { return C.rows_of(space) }))
}

// SetRows changes the length of a dataset's first dimension.
func (s *Scope) SetRows(ds ID, rows int) {
	space := C.hid_t(s.SpaceOf(ds))
	s.call(func() C.int { return C.set_rows(C.hid_t(ds), space, C.hsize_t(rows)) })
}

// Refresh has a SWMR reader load a dataset's header and index again.
func (s *Scope) Refresh(ds ID) {
	s.call(func() C.int { return C.h5f_H5Drefresh(C.hid_t(ds)) })
}

// SpaceOf returns a copy of a dataset's dataspace.
func (s *Scope) SpaceOf(ds ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Dget_space(C.hid_t(ds)) })
}

// TypeOf returns a dataset's datatype.
func (s *Scope) TypeOf(ds ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Dget_type(C.hid_t(ds)) })
}

// ListOf returns a copy of a dataset's creation list.
func (s *Scope) ListOf(ds ID) ID {
	return s.open(func() C.hid_t { return C.h5f_H5Dget_create_plist(C.hid_t(ds)) })
}

// StorageSize returns the bytes that a dataset takes in its file. It visits every chunk.
func (s *Scope) StorageSize(ds ID) uint64 {
	if s.err != nil {
		return 0
	}
	return uint64(C.h5f_H5Dget_storage_size(C.hid_t(ds)))
}

// FixedIndex reports whether a chunked dataset's index is a fixed array, in
// which looking up a chunk past the maximum shape crashes older libraries.
func (s *Scope) FixedIndex(ds ID) bool {
	return s.chunkIndex(ds) == C.H5D_CHUNK_IDX_FARRAY
}

// OldIndex reports whether a chunked dataset has the index of HDF5 1.8, the only
// one that records a size for chunks without filters.
func (s *Scope) OldIndex(ds ID) bool {
	return s.chunkIndex(ds) == C.H5D_CHUNK_IDX_BTREE
}

func (s *Scope) chunkIndex(ds ID) C.H5D_chunk_index_t {
	var index C.H5D_chunk_index_t
	s.call(func() C.int { return C.h5f_H5Dget_chunk_index_type(C.hid_t(ds), &index) })
	return index
}

// SetExtent changes a dataset's shape, which must keep its rank.
func (s *Scope) SetExtent(ds ID, shape []int) {
	s.call(func() C.int { return C.h5f_H5Dset_extent(C.hid_t(ds), sizes(shape)) })
}

// Read is H5Dread. data must cover the whole of the memory dataspace.
func (s *Scope) Read(ds, datatype, memory, file ID, data []byte) {
	s.call(func() C.int {
		return C.read_bytes(C.hid_t(ds), C.hid_t(datatype), C.hid_t(memory), C.hid_t(file), bytePointer(data))
	})
}

// Write is H5Dwrite. data must cover the whole of the memory dataspace. Only
// an MPI file takes a collective write.
func (s *Scope) Write(ds, datatype, memory, file ID, data []byte, collective bool) {
	list := C.hid_t(C.H5P_DEFAULT)
	if collective {
		list = s.newList(C.h5f_lib.H5P_CLS_DATASET_XFER_ID_g)
		s.call(func() C.int { return C.make_collective(list) })
	}
	s.call(func() C.int {
		return C.write_bytes(C.hid_t(ds), C.hid_t(datatype), C.hid_t(memory), C.hid_t(file), list, bytePointer(data))
	})
}
