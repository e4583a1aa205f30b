package h5filter

import (
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/padding"
)

// DatasetInfo is what a filter's Setup learns about a dataset.
type DatasetInfo struct {
	Chunk []int // the shape of a chunk, in elements
	Type  Type  // of one element, as the file stores it
	// Fill is the fill value: one element in the file's byte order, with zeroed
	// padding. It is nil if the type holds variable-length data or references.
	Fill []byte
	// FillSet says that the dataset's creator chose Fill. Otherwise Fill is zero,
	// and stands for nothing: netCDF's nccopy, for one, sets no fill value.
	FillSet bool
	// Optional says that the stage being set up is optional, so libhdf5 would
	// store a chunk without the filter if Encode failed. [Describe] leaves it false.
	Optional bool
}

// Type describes an HDF5 datatype.
type Type struct {
	Class   Class
	Size    int              // in bytes
	Order   binary.ByteOrder // of a number; binary.LittleEndian where none applies
	Signed  bool             // true for signed integers and for floats
	Members []Member         // of a compound
	Dims    []int            // of an array
	Elem    *Type            // of an array, enum, sequence or complex number
	// Precision is the number of bits that an integer, float or bitfield uses: 12
	// for a 12-bit sample in two bytes. It is 0 for the other classes.
	Precision int
}

// Member is one member of a compound type.
type Member struct {
	Name   string
	Offset int
	Type   Type
}

// Class is the kind of a datatype (H5T_class_t).
type Class int

// The datatype classes.
const (
	ClassInteger Class = iota
	ClassFloat
	ClassTime
	ClassString
	ClassBitfield
	ClassOpaque
	ClassCompound
	ClassReference
	ClassEnum
	ClassSequence // of variable length
	ClassArray
	ClassComplex // HDF5 2.0 and later
)

// String returns the class's name, such as "float".
func (c Class) String() string { return codec.Class(c).String() }

// String spells the type much as Go would: "float32", "[3]uint8", or ">int16"
// for a big-endian number.
func (t Type) String() string { return t.internal().String() }

// Describe returns the facts of an existing dataset. Chunk is nil if it has no chunks.
func Describe(ds Handle) (DatasetInfo, error) {
	var info DatasetInfo
	err := csrc.Do(func(s *csrc.Scope) error {
		id := hdf.ID(s, ds, csrc.Dataset)
		list := s.ListOf(id)
		info = publicInfo(datasetFacts(s, list, s.TypeOf(id), s.Storage(list).Chunk))
		return nil
	})
	if err != nil {
		return DatasetInfo{}, failure("describe", 0, "", err)
	}
	return info, nil
}

// ZeroPadding clears the bytes between and after the fields of each element, at
// any depth, and blank fields too. Padding holds whatever was in memory before,
// and libhdf5 copies it into the file. Call this before writing structs through
// another binding; package h5io needs no such help.
func ZeroPadding[T any](elements []T) {
	padding.OfGo(reflect.TypeFor[T]()).Zero(gotype.Bytes(elements))
}

// datasetFacts returns what Setup is told about a dataset.
func datasetFacts(s *csrc.Scope, list, datatype csrc.ID, chunk []int) codec.Dataset {
	facts := hdf.Facts(s, list, datatype, chunk)
	facts.FillSet = !facts.Type.Variable && s.Err() == nil && s.Fill(list, datatype) != nil
	return facts
}

func publicInfo(ds codec.Dataset) DatasetInfo {
	return DatasetInfo{
		Chunk:    slices.Clone(ds.Chunk),
		Type:     publicType(ds.Type),
		Fill:     slices.Clone(ds.Fill),
		FillSet:  ds.FillSet,
		Optional: ds.Optional,
	}
}

func (ds DatasetInfo) internal() (codec.Dataset, error) {
	size, err := grid.Bytes(ds.Chunk, ds.Type.Size)
	facts := codec.Dataset{
		Chunk:      ds.Chunk,
		ChunkBytes: size,
		Type:       ds.Type.internal(),
		Fill:       ds.Fill,
		FillSet:    ds.FillSet,
		Optional:   ds.Optional,
	}
	return facts, err
}

func publicType(t codec.Type) Type {
	out := Type{Class: Class(t.Class), Size: t.Size, Order: binary.LittleEndian, Signed: t.Signed, Dims: slices.Clone(t.Dims)}
	out.Precision = t.Precision
	if t.BigEndian {
		out.Order = binary.BigEndian
	}
	if t.Elem != nil {
		out.Elem = new(publicType(*t.Elem))
	}
	for _, m := range t.Members {
		out.Members = append(out.Members, Member{m.Name, m.Offset, publicType(m.Type)})
	}
	return out
}

func (t Type) internal() codec.Type {
	out := codec.Type{Class: codec.Class(t.Class), Size: t.Size, BigEndian: t.Order == binary.BigEndian, Signed: t.Signed, Dims: t.Dims}
	out.Precision = t.Precision
	if t.Precision == 0 && (t.Class == ClassInteger || t.Class == ClassFloat || t.Class == ClassBitfield) {
		out.Precision = 8 * t.Size // a literal may leave it out
	}
	if t.Elem != nil {
		out.Elem = new(t.Elem.internal())
	}
	for _, m := range t.Members {
		out.Members = append(out.Members, codec.Member{Name: m.Name, Offset: m.Offset, Type: m.Type.internal()})
	}
	return out
}
