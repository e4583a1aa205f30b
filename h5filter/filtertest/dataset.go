package filtertest

import (
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/grid"
)

//go:generate python3 make_types.py

// typesFile has a dataset of each type to try. Go's own types would give no
// strings, and only one byte order.
//
//go:embed types.h5
var typesFile []byte

// chunkShapes are tried with every type: sizes that fill no block or vector,
// round ones for the filters that take no others, and a colour image.
var chunkShapes = [][]int{{1}, {7}, {64}, {1031}, {3, 5}, {16, 16}, {2, 3, 11}, {4, 4, 4}, {8, 8, 3}, {2, 4, 4, 4}}

// largeShapes have more elements than 16 bits can count. They are tried until
// Setup takes one, since each costs more than all the others.
var largeShapes = [][]int{{65537}, {264, 256}, {17, 64, 64}, {152, 144, 3}, {17, 16, 16, 16}}

// A createFunc creates a dataset of some type in file. types is typesFile, open.
type createFunc func(file, types *h5io.File, name string, layout h5io.Layout) (*h5io.Dataset, error)

// An elementType is a datatype, and a way to make datasets of it.
type elementType struct {
	h5filter.Type
	create createFunc
}

// withFiles gives fn a new file and typesFile, and removes both afterwards.
func withFiles(fn func(file, types *h5io.File) error) error {
	dir, err := os.MkdirTemp("", "filtertest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "types.h5")
	if err := os.WriteFile(path, typesFile, 0o600); err != nil {
		return err
	}
	types, err := h5io.Open(path)
	if err != nil {
		return err
	}
	defer types.Close()
	file, err := h5io.Create(filepath.Join(dir, "scratch.h5"))
	if err != nil {
		return err
	}
	err = fn(file, types)
	return errors.Join(err, file.Close())
}

func describeTypes(types *h5io.File) (list []elementType, err error) {
	paths, err := h5io.Datasets(types)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		ds, err := h5io.OpenDataset(types, path)
		if err != nil {
			return nil, err
		}
		info, err := h5filter.Describe(ds)
		if err != nil {
			return nil, err
		}
		list = append(list, elementType{info.Type, createLike(path)})
	}
	return list, nil
}

// createLike returns the createFunc for the type of a dataset in typesFile.
func createLike(path string) createFunc {
	return func(file, types *h5io.File, name string, layout h5io.Layout) (*h5io.Dataset, error) {
		like, err := h5io.OpenDataset(types, path)
		if err != nil {
			return nil, err
		}
		defer like.Close()
		return h5io.CreateDatasetLike(file, name, like, layout)
	}
}

// countElements checks a shape that an author gave.
func countElements(shape []int) (int, error) {
	if len(shape) == 0 || len(shape) > csrc.MaxRank || slices.Min(shape) < 1 {
		return 0, fmt.Errorf("the chunk shape %v must have from 1 to %d positive sizes", shape, csrc.MaxRank)
	}
	count, err := grid.Bytes(shape, 1)
	if err == nil && count > codec.Limit() {
		err = codec.TooLarge(uint64(count), codec.Limit())
	}
	return count, err
}

// stacked returns the shape of n chunks, one after another.
func stacked(shape []int, n int) []int {
	shape = slices.Clone(shape)
	shape[0] *= n
	return shape
}

// A dataset is a type and a chunk shape, with what Setup made of them.
type dataset struct {
	elem    elementType
	shape   []int
	authors bool // it comes from a Sample
	large   bool // only the last one can be
	params  []uint32
	lossy   bool
	samples []*sample
}

func (d *dataset) String() string { return fmt.Sprintf("%v in chunks of %v", d.elem.Type, d.shape) }

// size returns the length of a chunk in bytes.
func (d *dataset) size() int { return grid.Box{Count: d.shape}.Len() * d.elem.Size }

func (d *dataset) info() h5filter.DatasetInfo {
	return h5filter.DatasetInfo{Chunk: slices.Clone(d.shape), Type: d.elem.Type, Fill: make([]byte, d.elem.Size)}
}

// A sample is one chunk.
type sample struct {
	*dataset
	content string
	data    []byte
}

func (s *sample) String() string { return fmt.Sprintf("%s, as %v", s.content, s.dataset) }

func (d *dataset) add(content string, data []byte) {
	d.samples = append(d.samples, &sample{d, content, data})
}

// samples yields the chunks of every dataset.
func (k *kit) samples() iter.Seq[*sample] {
	return func(yield func(*sample) bool) {
		for _, d := range k.datasets {
			for _, s := range d.samples {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// few returns the chunks of a few small datasets, spread over the types and
// shapes, for the checks that make many calls on each.
func (k *kit) few() (samples []*sample) {
	small := k.datasets
	last := len(small) - 1
	if last > 0 && small[last].large {
		small = small[:last]
	}
	count := min(6, len(small))
	for i := range count {
		const most = 8 // an author may give any number
		d := small[i*len(small)/count]
		samples = append(samples, d.samples[:min(len(d.samples), most)]...)
	}
	return samples
}
