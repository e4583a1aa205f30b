package csrc

// #include "lib_copy.h"
import "C"

import "unsafe"

// SharesMessages reports whether a file stores the equal parts of its objects'
// headers once. What libhdf5 gives of such a part still points into that file, and
// so does a copy of it: in another file it makes an object that cannot be read.
func (s *Scope) SharesMessages(file ID) bool {
	var indexes C.uint
	list := s.fileList(file)
	s.call(func() C.int { return C.h5f_H5Pget_shared_mesg_nindexes(list, &indexes) })
	return indexes > 0
}

// SpaceLike returns a new dataspace with the extent of model. See SharesMessages.
func (s *Scope) SpaceLike(model ID) ID {
	if s.NullSpace(model) {
		return s.open(func() C.hid_t { return C.h5f_H5Screate(C.H5S_NULL) })
	}
	return s.NewSpace(s.Extent(model))
}

// TypeLike returns a new datatype that equals model. See SharesMessages.
func (s *Scope) TypeLike(model ID) ID {
	size := C.size_t(s.EncodedSize(model))
	encoded := unsafe.Pointer(&make([]byte, size+1)[0])
	s.call(func() C.int { return C.h5f_H5Tencode(C.hid_t(model), encoded, &size) })
	return s.open(func() C.hid_t { return C.h5f_decode_type(encoded, size) })
}

// ListLike returns a new dataset creation list with the settings of model, whose
// dataset has that type and is not virtual or external. See SharesMessages.
func (s *Scope) ListLike(model, datatype ID) ID {
	list := s.NewDatasetList()
	to, from := C.hid_t(list), C.hid_t(model)
	s.likeObject(to, from)

	layout, storage := s.Layout(model), s.Storage(model)
	s.call(func() C.int { return C.h5f_H5Pset_layout(to, C.H5D_layout_t(layout)) })
	if layout == Chunked {
		s.SetChunk(list, storage.Chunk)
	}
	if storage.RawEdges {
		s.call(func() C.int { return C.h5f_H5Pset_chunk_opts(to, C.H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) })
	}
	for _, f := range s.Filters(model) {
		s.AddFilter(list, f)
	}

	var allocation C.H5D_alloc_time_t
	s.call(func() C.int { return C.h5f_H5Pget_alloc_time(from, &allocation) })
	s.call(func() C.int { return C.h5f_H5Pset_alloc_time(to, allocation) })
	s.copyFill(to, from, datatype)
	return list
}

func (s *Scope) copyFill(to, from C.hid_t, datatype ID) {
	var when C.H5D_fill_time_t
	s.call(func() C.int { return C.h5f_H5Pget_fill_time(from, &when) })
	s.call(func() C.int { return C.h5f_H5Pset_fill_time(to, when) })

	var state C.H5D_fill_value_t
	s.call(func() C.int { return C.h5f_H5Pfill_value_defined(from, &state) })
	if state == C.H5D_FILL_VALUE_UNDEFINED {
		s.call(func() C.int { return C.h5f_H5Pset_fill_value(to, C.hid_t(datatype), nil) })
	}
	// The list may point into a value of variable length, so that is never freed.
	if value := s.Fill(ID(from), datatype); value != nil && s.err == nil {
		s.SetFill(ID(to), datatype, value)
	}
}

// RemoveFilters empties a creation list's pipeline.
func (s *Scope) RemoveFilters(list ID) {
	s.call(func() C.int { return C.h5f_H5Premove_filter(C.hid_t(list), C.H5Z_FILTER_ALL) })
}

// SetIncremental makes a creation list leave each chunk unallocated until it is written.
func (s *Scope) SetIncremental(list ID) {
	s.call(func() C.int { return C.h5f_H5Pset_alloc_time(C.hid_t(list), C.H5D_ALLOC_TIME_INCR) })
}
