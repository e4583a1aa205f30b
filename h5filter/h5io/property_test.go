package h5io_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// A model is an array that is changed one element at a time, to check the engine against.
type model[T any] struct {
	shape []int
	data  []T
}

func product(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// at returns element i of a region.
func (m model[T]) at(start, count []int, i int) *T {
	position, stride := 0, 1
	for d := len(count) - 1; d >= 0; d-- {
		position += (start[d] + i%count[d]) * stride
		i, stride = i/count[d], stride*m.shape[d]
	}
	return &m.data[position]
}

func (m model[T]) get(start, count []int) []T {
	part := make([]T, product(count))
	for i := range part {
		part[i] = *m.at(start, count, i)
	}
	return part
}

func drawRegion(r *rand.Rand, shape []int) (start, count []int) {
	for _, size := range shape {
		first, n := 0, size
		if r.IntN(3) > 0 {
			first = r.IntN(size)
			n = 1 + r.IntN(size-first)
		}
		start, count = append(start, first), append(count, n)
	}
	return start, count
}

func drawLayout(t *testing.T, r *rand.Rand) (l h5io.Layout) {
	rank := 1 + r.IntN(4)
	for range rank {
		size := 1 + r.IntN([]int{3000, 60, 14, 7}[rank-1])
		limit := []int{size, size, size + 3, h5io.Unlimited}[r.IntN(4)]
		l.Shape, l.MaxShape, l.Chunk = append(l.Shape, size), append(l.MaxShape, limit), append(l.Chunk, 1+r.IntN(1+r.IntN(size)))
	}
	if r.IntN(8) == 0 { // the latest format has an index for just this case
		l.Chunk, l.MaxShape = l.Shape, nil
	}
	// The first few need whole elements, or have parameters that Setup sets once.
	var specs []string
	if first := []string{"", "", "shuffle", "shuffle", "bitshuffle", "blosc", "lzf"}[r.IntN(7)]; first != "" {
		specs = append(specs, first)
	}
	later := []string{"fletcher32", "deflate,level=1", "zstd", "lz4", "probe", "probe,optional", "shuffle"}
	for _, i := range r.Perm(len(later))[:1+r.IntN(3)] {
		if later[i] != "shuffle" || len(specs) == 0 || specs[0] != "shuffle" {
			specs = append(specs, later[i])
		}
	}
	l.Stages = stages(t, strings.Join(specs, "|"))
	return l
}

// drawValues returns small numbers: they compress, and as floats they equal themselves.
func drawValues[T any](r *rand.Rand, n int) []T {
	values := make([]T, n)
	raw := gotype.Bytes(values)
	for i := range raw {
		raw[i] = byte(r.IntN(1 + i%5))
	}
	return values
}

func checkBothPaths[T comparable](t *testing.T, r *rand.Rand) {
	l := drawLayout(t, r)
	m := model[T]{l.Shape, make([]T, product(l.Shape))}
	if r.IntN(2) == 0 {
		fill := drawValues[T](r, 1)[0]
		l.Fill = fill
		for i := range m.data {
			m.data[i] = fill
		}
	}
	latest := r.IntN(2) == 0
	t.Logf("%T, latest format %v, %+v", m.data, latest, l)
	file, _ := File(t, latest)
	ds := createIn[T](t, file, l)
	defer func() { OK(t, ds.Close()) }()

	paths := []h5io.Option{h5io.Workers(1 + r.IntN(4)), h5io.ViaLibrary()}
	for step := range 4 {
		start, count := drawRegion(r, l.Shape)
		values := drawValues[T](r, product(count))
		OK(t, h5io.Write(t.Context(), ds, values, h5io.Region(start, count), paths[step%2]))
		for i, v := range values {
			*m.at(start, count, i) = v
		}

		start, count = drawRegion(r, l.Shape)
		got := dirty[T](product(count))
		OK(t, h5io.Read(t.Context(), ds, got, h5io.Region(start, count), paths[1-step%2]))
		Equal(t, got, m.get(start, count))
	}
	holds(t, ds, m.data)

	start, count := drawRegion(r, l.Shape)
	seen := 0
	for block, err := range h5io.Blocks[T](t.Context(), ds, h5io.Region(start, count), paths[r.IntN(2)]) {
		OK(t, err)
		Equal(t, block.Data, m.get(block.Start, block.Count))
		seen += len(block.Data)
	}
	if seen != product(count) {
		t.Errorf("the blocks hold %d elements of %d", seen, product(count))
	}
}

func TestBothPathsAgreeWithAModel(t *testing.T) {
	probe(t,
		func(c *h5filter.Chunk) ([]byte, error) { return append(c.Data, 0xEE), nil },
		func(c *h5filter.Chunk) ([]byte, error) { return c.Data[:len(c.Data)-1], nil })
	checks := []func(*testing.T, *rand.Rand){
		checkBothPaths[byte], checkBothPaths[int16], checkBothPaths[float32], checkBothPaths[int64],
		checkBothPaths[complex128], checkBothPaths[[3]byte], checkBothPaths[record],
	}
	for seed := range 280 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checks[seed%len(checks)](t, rand.New(rand.NewPCG(uint64(seed), 0))) })
	}
}

// Masks change with every write here, in each kind of chunk index, while reads
// through the library fill its caches and the dataset grows.
func TestChangingMasksAgreeWithAModel(t *testing.T) {
	list := decliner(t)
	for seed := range 150 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(seed), 2))
			const side = 6
			allocation, latest := []int{1, 3}[r.IntN(2)], r.IntN(2) == 0 // early, or as needed
			spec := Spec{Stages: list, Tune: func(l ID) { Must(t, "H5Pset_alloc_time", l, allocation) }}
			for range 2 {
				limit := []int{side, h5io.Unlimited}[r.IntN(2)]
				spec.Shape, spec.MaxShape = append(spec.Shape, []int{side, 2}[r.IntN(2)]), append(spec.MaxShape, limit)
				spec.Chunk = append(spec.Chunk, []int{2, 4, side}[r.IntN(3)])
			}
			if latest && slices.Equal(spec.Chunk, spec.MaxShape) {
				spec.Shape = spec.MaxShape // or it could grow only within its one chunk, and would go through the library
			}
			t.Log(spec.Shape, spec.MaxShape, spec.Chunk, allocation, latest)
			file, _ := File(t, latest)
			ds, shape := spec.Create(t, file, "d"), spec.Shape
			m := model[byte]{[]int{side, side}, make([]byte, side*side)}
			for step := range 12 {
				if step == 6 {
					shape = m.shape
					OK(t, h5io.Extend(ds, shape))
				}
				if r.IntN(4) == 0 {
					Must(t, "H5Dclose", ds)
					ds = New(t, "H5Dopen2", file, "d", 0)
				}
				start, count := drawRegion(r, shape)
				values := Noise(product(count), byte(r.IntN(256)))
				OK(t, h5io.Write(t.Context(), ds, values, h5io.Region(start, count)))
				for i, v := range values {
					*m.at(start, count, i) = v
				}
				start, count = drawRegion(r, shape)
				holds(t, ds, m.get(start, count), h5io.Region(start, count))
			}
			Must(t, "H5Dclose", ds)
			holds(t, New(t, "H5Dopen2", file, "d", 0), m.data)
		})
	}
}
