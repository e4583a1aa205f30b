// Package hdf gathers what libhdf5 knows about a dataset.
package hdf

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf/padding"
)

// Handle is h5filter.Handle.
type Handle interface{ ID() int64 }

// ID returns a handle's id. It fails the Scope unless that is open and, if any
// kinds are given, of one of them.
func ID(s *csrc.Scope, h Handle, kinds ...csrc.Kind) csrc.ID {
	if IsNil(h) {
		s.Fail(errors.New("the handle is nil"))
		return -1
	}
	id := h.ID()
	switch kind := s.Kind(id); {
	case kind == csrc.Invalid:
		s.Fail(ErrClosed)
	case len(kinds) > 0 && !slices.Contains(kinds, kind):
		want := "a file or group"
		if kinds[0] == csrc.Dataset {
			want = "a dataset"
		}
		s.Fail(fmt.Errorf("the handle (%T) is not %s", h, want))
	}
	return id
}

// IsNil reports whether a handle is nil, or holds a nil pointer.
func IsNil(h Handle) bool {
	v := reflect.ValueOf(h)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// ErrClosed is the failure of a handle whose id is not open.
var ErrClosed = errors.New("the handle is closed")

// Dataset describes a dataset.
type Dataset struct {
	Name            string
	Shape, MaxShape []int
	csrc.Storage
	Type       codec.Type
	Filters    []csrc.Filter
	Fill       []byte // nil for zero
	NeverFills bool
	// AllocatesAhead says that chunks of fill values may be stored before any write.
	AllocatesAhead bool
}

// AllSkipped returns the mask of a chunk that is stored without any of the filters.
func (d *Dataset) AllSkipped() uint32 { return uint32(1)<<len(d.Filters) - 1 }

// ChunkBytes returns the size of a chunk as the filters get it, if that is within the limit.
func (d *Dataset) ChunkBytes() (int, error) { return ChunkBytes(d.Chunk, StoredSize(d.Type)) }

// ChunkBytes returns the size of a chunk of that shape, if that is within the limit.
func ChunkBytes(chunk []int, elemSize int) (int, error) {
	size, err := grid.Bytes(chunk, elemSize)
	limit := codec.Limit()
	if size > limit {
		return 0, fmt.Errorf("chunks of %v: %w", chunk, codec.TooLarge(uint64(size), limit))
	}
	return size, err
}

// heapReferenceSize is what variable-length data takes in a chunk: its length, and
// where it lies in the heap. That holds for files with addresses of 8 bytes.
const heapReferenceSize = 16

// StoredSize returns the size of an element in a chunk. For variable-length data,
// libhdf5 describes a type as it is in memory.
func StoredSize(t codec.Type) int {
	switch {
	case !t.Variable || t.Class == codec.Reference:
		return t.Size
	case t.Class == codec.Array:
		return t.Size / t.Elem.Size * StoredSize(*t.Elem)
	case t.Class == codec.Compound:
		size := t.Size
		for _, member := range t.Members {
			size += StoredSize(member.Type) - member.Type.Size
		}
		return size
	default:
		return heapReferenceSize
	}
}

// Describe reads a dataset's description.
func Describe(s *csrc.Scope, ds csrc.ID) *Dataset {
	d := &Dataset{Name: s.Name(ds)}
	d.Shape, d.MaxShape = s.DatasetExtent(ds)
	datatype, list := s.TypeOf(ds), s.ListOf(ds)
	d.Storage, d.Filters, d.NeverFills = s.Storage(list), s.Filters(list), s.NeverFills(list)
	d.AllocatesAhead = s.AllocatesAhead(list)
	d.Type = DescribeType(s, datatype)
	d.Fill = fill(s, list, datatype, d.Type)
	if d.Chunk != nil && (len(d.Chunk) != len(d.Shape) || slices.Contains(d.Chunk, 0)) {
		s.Fail(codec.Corruptf("chunks of %v in a dataset of %v", d.Chunk, d.Shape))
	}
	return d
}

// Facts returns what a filter's Setup is told about a dataset, from its
// creation list, its type and the shape of its chunks.
func Facts(s *csrc.Scope, list, datatype csrc.ID, chunk []int) codec.Dataset {
	d := codec.Dataset{Chunk: chunk, Type: DescribeType(s, datatype)}
	size, err := grid.Bytes(chunk, d.Type.Size)
	s.Fail(err)
	d.ChunkBytes = size
	if d.Fill = fill(s, list, datatype, d.Type); d.Fill == nil && !d.Type.Variable {
		d.Fill = make([]byte, d.Type.Size)
	}
	return d
}

func fill(s *csrc.Scope, list, datatype csrc.ID, t codec.Type) []byte {
	if t.Variable || s.Err() != nil {
		return nil
	}
	value := s.Fill(list, datatype)
	if value != nil {
		padding.Of(t).Zero(value)
	}
	return value
}

// DescribeType describes a datatype.
func DescribeType(s *csrc.Scope, id csrc.ID) codec.Type {
	t := codec.Type{Class: codec.Class(s.TypeClass(id)), Size: s.TypeSize(id)}
	switch t.Class {
	case codec.Integer, codec.Float, codec.Bitfield:
		t.BigEndian, t.Precision = s.BigEndian(id), s.Precision(id)
		t.Signed = t.Class == codec.Float || t.Class == codec.Integer && s.Signed(id)
	case codec.String:
		t.Variable = s.VariableString(id)
	case codec.Reference:
		t.Variable = true
	case codec.Compound:
		for _, m := range s.Members(id) {
			member := codec.Member{Name: m.Name, Offset: m.Offset, Type: DescribeType(s, m.Type)}
			t.Members, t.Variable = append(t.Members, member), t.Variable || member.Type.Variable
			if m.Offset < 0 || member.Type.Size > t.Size-m.Offset {
				s.Fail(codec.Corruptf("the member %q lies outside its type", m.Name))
			}
		}
	case codec.Array, codec.Enum, codec.VarLen, codec.Complex:
		elem := DescribeType(s, s.BaseType(id))
		t.Elem, t.BigEndian, t.Signed = &elem, elem.BigEndian, elem.Signed
		t.Variable = elem.Variable || t.Class == codec.VarLen
		if t.Class == codec.Array {
			t.Dims = s.ArrayDims(id)
		}
	}
	return t
}
