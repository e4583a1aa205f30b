package h5io

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/padding"
	"github.com/h5filter/h5go/internal/pipeline"
)

// Unlimited, in [Layout.MaxShape], lets a dimension grow without bound.
const Unlimited = -1

const defaultChunkBytes = 1 << 20

// A live file never reuses space, so each Flush within a chunk leaves a copy of it
// behind. These bound a default chunk along the dimension that grows.
const (
	liveChunkBytes = 16 << 10
	// liveChunkRows holds too where an Appender cannot leave an open chunk unfiltered.
	liveChunkRows = 16
)

// Layout describes a new dataset.
type Layout struct {
	// Shape is empty for a scalar, which takes no chunks or stages. Chunk may be
	// nil: about 1 MiB is chosen, and less for short rows in a file opened with [SWMR].
	Shape, Chunk []int
	Stages       []h5filter.Stage
	// MaxShape is how far [Extend] and an [Appender] may grow the dataset. If it
	// is nil, the shape is fixed.
	MaxShape []int
	// Fill is what unwritten elements read as, zero if nil. It is a T, a number
	// that T can hold, or a []byte with one element in the file's datatype.
	Fill any
}

// LayoutOf returns the layout of a dataset. Its Fill is nil or a []byte, and its
// Chunk is nil if the dataset has no chunks.
func LayoutOf(ds h5filter.Handle) (Layout, error) {
	var info *hdf.Dataset
	err := csrc.Do(func(s *csrc.Scope) error {
		info = hdf.Describe(s, hdf.ID(s, ds, csrc.Dataset))
		return nil
	})
	if err != nil {
		return Layout{}, datasetError("describe", "", nil, err)
	}
	l := Layout{Shape: info.Shape, Chunk: info.Chunk, MaxShape: info.MaxShape}
	if info.Fill != nil {
		l.Fill = info.Fill
	}
	if l.Stages, err = h5filter.Stages(ds); err != nil {
		return Layout{}, datasetError("describe", info.Name, nil, err)
	}
	return l, nil
}

// rawID is a Handle for an id that a Scope owns.
type rawID csrc.ID

func (id rawID) ID() int64 { return int64(id) }

// build returns the dataspace and the creation list. l.Fill must be bytes by now.
func (l Layout) build(s *csrc.Scope, datatype csrc.ID, live bool) (space, list csrc.ID) {
	elem := hdf.DescribeType(s, datatype)
	if s.Err() == nil {
		s.Fail(l.complete(elem, live))
	}
	space, list = s.NewSpace(l.Shape, l.MaxShape), s.NewDatasetList()
	if s.Err() != nil {
		return -1, -1
	}
	if len(l.Shape) > 0 {
		s.SetChunk(list, l.Chunk)
		s.Fail(h5filter.Apply(rawID(list), l.Stages...))
	}
	if fill, _ := l.Fill.([]byte); fill != nil {
		fill = slices.Clone(fill)
		padding.Of(elem).Zero(fill)
		s.SetFill(list, datatype, fill)
	}
	return space, list
}

// complete checks the layout and fills in its defaults.
func (l *Layout) complete(elem codec.Type, live bool) error {
	if l.MaxShape == nil {
		l.MaxShape = l.Shape
	}
	fill, isBytes := l.Fill.([]byte)
	switch {
	case len(l.Shape) > csrc.MaxRank:
		return fmt.Errorf("%w: %d dimensions, and HDF5 allows %d", h5filter.ErrTooLarge, len(l.Shape), csrc.MaxRank)
	case len(l.MaxShape) != len(l.Shape):
		return fmt.Errorf("the maximum shape %v must have %d dimensions, as %v has", l.MaxShape, len(l.Shape), l.Shape)
	case len(l.Shape) == 0 && len(l.Chunk)+len(l.Stages) > 0:
		return errors.New("the shape is empty, and a scalar cannot have chunks or filters")
	case l.Fill != nil && !isBytes || fill != nil && len(fill) != elem.Size:
		return fmt.Errorf("the fill value must be the %d bytes of one %v", elem.Size, elem)
	}
	if err := checkShape(l.Shape, l.MaxShape, elem.Size); err != nil {
		return err
	}
	if l.Chunk == nil {
		l.Chunk = l.chooseChunk(elem.Size, live)
	}
	if len(l.Chunk) != len(l.Shape) || slices.ContainsFunc(l.Chunk, func(n int) bool { return n < 1 }) {
		return fmt.Errorf("the chunk shape %v must have %d positive sizes", l.Chunk, len(l.Shape))
	}
	_, err := hdf.ChunkBytes(l.Chunk, elem.Size)
	return err
}

func errVariable(t codec.Type) error {
	return codec.Unsupportedf("the type %v holds variable-length data or references", t)
}

func checkShape(shape, limit []int, elemSize int) error {
	if _, err := grid.Bytes(shape, elemSize); err != nil {
		return err
	}
	for d, n := range shape {
		if limit[d] != Unlimited && n > limit[d] {
			return fmt.Errorf("the shape %v is past the maximum shape %v (see Layout.MaxShape)", shape, limit)
		}
	}
	return nil
}

// chooseChunk fits the dataset as it is now, and gives any room that is left
// to the first dimension that can grow.
func (l *Layout) chooseChunk(elemSize int, live bool) []int {
	budget := max(defaultChunkBytes/elemSize, 1)
	chunk := grid.Fit(l.Shape, budget)
	for d, limit := range l.MaxShape {
		if limit == Unlimited {
			limit = math.MaxInt
		}
		if limit <= l.Shape[d] {
			continue
		}
		others := grid.Box{Count: chunk}.Len() / chunk[d]
		chunk[d] = min(max(budget/others, chunk[d]), limit)
		if live {
			chunk[d] = min(chunk[d], l.liveRows(others*elemSize))
		}
		break
	}
	return chunk
}

// liveRows returns how many rows of that size a default chunk has in a live file.
func (l *Layout) liveRows(rowBytes int) int {
	rows := max(liveChunkBytes/rowBytes, 1)
	for _, stage := range l.Stages {
		if !pipeline.Skippable([]csrc.Filter{{ID: uint16(stage.ID)}}) {
			return min(rows, liveChunkRows)
		}
	}
	return rows
}

// fillBytes returns a Layout's Fill as the bytes of a T, or nil.
func fillBytes[T any](fill any) ([]byte, error) {
	switch fill := fill.(type) {
	case nil:
		return nil, nil
	case []byte:
		return fill, nil
	case T:
		return gotype.Bytes([]T{fill}), nil
	}
	value, target := reflect.ValueOf(fill), reflect.TypeFor[T]()
	if value.CanConvert(target) {
		if converted := value.Convert(target); sameNumber(value, converted) {
			return gotype.Bytes([]T{converted.Interface().(T)}), nil
		}
	}
	return nil, fmt.Errorf("the fill value %v (%T) is not a %v", fill, fill, target)
}

// sameNumber lets a float be rounded to a narrower one, as Go rounds a constant.
func sameNumber(from, to reflect.Value) bool {
	if from.CanFloat() && to.CanFloat() {
		return math.IsInf(from.Float(), 0) == math.IsInf(to.Float(), 0)
	}
	a, b := exact(from), exact(to)
	return a != nil && b != nil && a.Cmp(b) == 0
}

// exact returns a real number's value, or nil.
func exact(v reflect.Value) *big.Rat {
	switch {
	case v.CanInt():
		return new(big.Rat).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Rat).SetUint64(v.Uint())
	case v.CanFloat():
		return new(big.Rat).SetFloat64(v.Float())
	}
	return nil
}
