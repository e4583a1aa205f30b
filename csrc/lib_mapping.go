package csrc

// #include "lib_bind.h"
import "C"

// A Mapping ties a part of a virtual dataset to a part of a source dataset.
type Mapping struct {
	// File is "." for the virtual dataset's own file. In both names "%b" stands for
	// the number of a block, and "%%" for a percent sign.
	File, Dataset   string
	Virtual, Source Bounds
}

// Bounds is the box around a selection. Start and Count are nil for a selection
// that has no end, or whose dataspace has no shape of its own yet.
type Bounds struct {
	Start, Count []int
	// Solid says that the selection is the whole box.
	Solid bool
}

// Mappings returns the mappings in a virtual dataset's creation list.
func (s *Scope) Mappings(list ID) []Mapping {
	hid := C.hid_t(list)
	var count C.size_t
	s.call(func() C.int { return C.h5f_H5Pget_virtual_count(hid, &count) })

	var mappings []Mapping
	for i := range count {
		var m Mapping
		m.File = s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_H5Pget_virtual_filename(hid, i, buf, size) })
		m.Dataset = s.text(func(buf *C.char, size C.size_t) C.ssize_t { return C.h5f_H5Pget_virtual_dsetname(hid, i, buf, size) })
		m.Virtual = s.bounds(func() C.hid_t { return C.h5f_H5Pget_virtual_vspace(hid, i) })
		m.Source = s.bounds(func() C.hid_t { return C.h5f_H5Pget_virtual_srcspace(hid, i) })
		if s.err != nil {
			return nil
		}
		mappings = append(mappings, m)
	}
	return mappings
}

// bounds describes the selection of the dataspace that get opens.
func (s *Scope) bounds(get func() C.hid_t) (b Bounds) {
	err := s.Try(func() {
		space := s.open(get)
		shape, _ := s.Extent(space)
		var first, last [MaxRank]C.hsize_t
		s.call(func() C.int { return C.h5f_H5Sget_select_bounds(C.hid_t(space), &first[0], &last[0]) })
		b.Start, b.Count = s.ints(first[:len(shape)]), s.ints(last[:len(shape)])
		elements := 1
		for d := range b.Count {
			b.Count[d] += 1 - b.Start[d]
			elements *= b.Count[d]
		}
		b.Solid = s.err == nil && C.h5f_H5Sget_select_npoints(C.hid_t(space)) == C.hssize_t(elements)
	})
	if err != nil || len(b.Count) == 0 {
		return Bounds{}
	}
	return b
}
