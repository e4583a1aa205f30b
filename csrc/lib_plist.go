package csrc

// #include "lib_bind.h"
import "C"

import (
	"slices"
	"unsafe"
)

// MaxParams is the most cd_values that libhdf5 reads back from a list.
const MaxParams = 256

// Filter is one entry of a creation list's pipeline.
type Filter struct {
	ID       uint16
	Name     string
	Params   []uint32
	Optional bool
	// Omitted is the number of parameters past MaxParams, which Params lacks.
	Omitted int
}

func (f Filter) flags() C.uint {
	if f.Optional {
		return C.H5Z_FLAG_OPTIONAL
	}
	return 0
}

func (f Filter) values() (C.size_t, *C.uint) {
	return C.size_t(len(f.Params)), (*C.uint)(unsafe.SliceData(f.Params))
}

func (s *Scope) newList(class *C.hid_t) C.hid_t {
	return C.hid_t(s.open(func() C.hid_t { return C.h5f_H5Pcreate(*class) }))
}

// timelessList returns a creation list for objects without timestamps, so that
// equal data gives equal files.
func (s *Scope) timelessList(class *C.hid_t) C.hid_t {
	list := s.newList(class)
	s.call(func() C.int { return C.h5f_H5Pset_obj_track_times(list, false) })
	return list
}

func (s *Scope) linkList() C.hid_t {
	list := s.newList(C.h5f_lib.H5P_CLS_LINK_CREATE_ID_g)
	s.call(func() C.int { return C.h5f_H5Pset_char_encoding(list, C.H5T_CSET_UTF8) })
	return list
}

// NewDatasetList returns a dataset creation list.
func (s *Scope) NewDatasetList() ID {
	return ID(s.timelessList(C.h5f_lib.H5P_CLS_DATASET_CREATE_ID_g))
}

// AddFilter appends to a list's pipeline.
func (s *Scope) AddFilter(list ID, f Filter) {
	count, values := f.values()
	s.call(func() C.int { return C.h5f_H5Pset_filter(C.hid_t(list), C.int(f.ID), f.flags(), count, values) })
}

// ModifyFilter replaces the first entry of a list's pipeline that has f's id.
func (s *Scope) ModifyFilter(list ID, f Filter) {
	count, values := f.values()
	s.call(func() C.int { return C.h5f_H5Pmodify_filter(C.hid_t(list), C.int(f.ID), f.flags(), count, values) })
}

// Filters returns a list's pipeline.
func (s *Scope) Filters(list ID) []Filter {
	filters := make([]Filter, s.call(func() C.int { return C.h5f_H5Pget_nfilters(C.hid_t(list)) }))
	values, name := make([]uint32, MaxParams), make([]C.char, 256)
	for i := range filters {
		var flags C.uint
		count := C.size_t(len(values))
		id := s.call(func() C.int {
			return C.h5f_H5Pget_filter2(C.hid_t(list), C.uint(i), &flags, &count, (*C.uint)(&values[0]),
				C.size_t(len(name)-1), &name[0], nil)
		})
		filters[i] = Filter{
			ID:       uint16(id),
			Name:     C.GoString(&name[0]),
			Optional: flags&C.H5Z_FLAG_OPTIONAL != 0,
			Omitted:  max(int(count)-MaxParams, 0),
		}
		if count > 0 {
			filters[i].Params = slices.Clone(values[:min(count, MaxParams)])
		}
	}
	return filters
}

// SetChunk sets a list's chunk shape.
func (s *Scope) SetChunk(list ID, chunk []int) {
	s.call(func() C.int { return C.h5f_H5Pset_chunk(C.hid_t(list), C.int(len(chunk)), sizes(chunk)) })
}

// Storage is how a dataset keeps its elements.
type Storage struct {
	Chunk     []int // nil unless the dataset is chunked
	RawEdges  bool  // partial edge chunks skip the filters, whatever their masks say
	Elsewhere bool  // the dataset is virtual, or its data is in external files
}

// Storage returns the layout that a creation list asks for.
func (s *Scope) Storage(list ID) (st Storage) {
	hid := C.hid_t(list)
	if layout := s.Layout(list); layout != Chunked {
		st.Elsewhere = layout == Virtual || s.call(func() C.int { return C.h5f_H5Pget_external_count(hid) }) > 0
		return st
	}
	var dims [MaxRank]C.hsize_t
	var options C.uint
	rank := s.call(func() C.int { return C.h5f_H5Pget_chunk(hid, MaxRank, &dims[0]) })
	s.call(func() C.int { return C.h5f_H5Pget_chunk_opts(hid, &options) })
	return Storage{Chunk: s.ints(dims[:min(rank, MaxRank)]), RawEdges: options&C.H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS != 0}
}

// SetFill sets a list's fill value, one element of datatype.
func (s *Scope) SetFill(list, datatype ID, value []byte) {
	s.call(func() C.int {
		return C.h5f_H5Pset_fill_value(C.hid_t(list), C.hid_t(datatype), unsafe.Pointer(&value[0]))
	})
}

// Fill returns the fill value that was set on a list, as datatype, which must
// hold nothing of variable length. It returns nil for the default, zero.
func (s *Scope) Fill(list, datatype ID) []byte {
	var state C.H5D_fill_value_t
	s.call(func() C.int { return C.h5f_H5Pfill_value_defined(C.hid_t(list), &state) })
	if state != C.H5D_FILL_VALUE_USER_DEFINED {
		return nil
	}
	value := make([]byte, s.TypeSize(datatype))
	s.call(func() C.int {
		return C.h5f_H5Pget_fill_value(C.hid_t(list), C.hid_t(datatype), unsafe.Pointer(&value[0]))
	})
	return value
}

// NeverFills reports whether libhdf5 writes no fill values for a list: it was told
// not to, or the fill value is undefined.
func (s *Scope) NeverFills(list ID) bool {
	var when C.H5D_fill_time_t
	var state C.H5D_fill_value_t
	s.call(func() C.int { return C.h5f_H5Pget_fill_time(C.hid_t(list), &when) })
	s.call(func() C.int { return C.h5f_H5Pfill_value_defined(C.hid_t(list), &state) })
	return when == C.H5D_FILL_TIME_NEVER || state == C.H5D_FILL_VALUE_UNDEFINED
}

// AllocatesAhead reports whether libhdf5 may store chunks of fill values for a
// list before anything is written to them.
func (s *Scope) AllocatesAhead(list ID) bool {
	var when C.H5D_alloc_time_t
	s.call(func() C.int { return C.h5f_H5Pget_alloc_time(C.hid_t(list), &when) })
	return when != C.H5D_ALLOC_TIME_INCR
}
