package filtertest

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
)

//go:generate python3 make_types.py

// typesFile has a dataset of each type to try. Go's own types would give no
// strings, and only one byte order.
//
//go:embed types.h5
var typesFile []byte

// chunkShapes are tried with every type: sizes that fill no block or vector,
// and round ones for the filters that take no others.
var chunkShapes = [][]int{{1}, {7}, {64}, {1031}, {3, 5}, {16, 16}, {2, 3, 11}, {4, 4, 4}}

// largeShapes have more elements than 16 bits can count. They are tried until
// Setup takes one, since each costs more than all the others.
var largeShapes = [][]int{{65537}, {264, 256}, {17, 64, 64}}

// An elementType is a datatype, and the dataset in typesFile that has it.
type elementType struct {
	path string
	h5filter.Type
}

// withTypes opens typesFile, in a directory that is removed when fn returns.
func withTypes(fn func(dir string, types *h5io.File) error) error {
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
	return errors.Join(fn(dir, types), types.Close())
}

func describeTypes() (list []elementType, err error) {
	err = withTypes(func(_ string, types *h5io.File) error {
		paths, err := h5io.Datasets(types)
		if err != nil {
			return err
		}
		for _, path := range paths {
			ds, err := h5io.OpenDataset(types, path)
			if err != nil {
				return err
			}
			info, err := h5filter.Describe(ds)
			if err != nil {
				return err
			}
			list = append(list, elementType{path, info.Type})
		}
		return nil
	})
	return list, err
}

// A dataset is a type and a chunk shape, with what Setup made of them.
type dataset struct {
	elem    elementType
	shape   []int
	large   bool // only the last one can be
	params  []uint32
	samples []*sample
}

func (d *dataset) String() string { return fmt.Sprintf("%v in chunks of %v", d.elem.Type, d.shape) }

// A sample is one chunk.
type sample struct {
	*dataset
	content string
	data    []byte
}

func (s *sample) String() string { return fmt.Sprintf("%s, as %v", s.content, s.dataset) }

// addSamples gives the dataset chunks that compress fully, well and not at all.
func (d *dataset) addSamples() {
	size := d.elem.Size
	for _, n := range d.shape {
		size *= n
	}
	d.samples = []*sample{{d, "zeros", make([]byte, size)}, {d, "a ramp", ramp(size, d.elem.Type)}, {d, "noise", noise(size)}}
}

// ramp returns elements whose lowest bytes count up in steps of three elements.
func ramp(size int, t h5filter.Type) []byte {
	data := make([]byte, size)
	for i := range data {
		element, place := i/t.Size, i%t.Size
		if t.Order == binary.BigEndian {
			place = t.Size - 1 - place
		}
		data[i] = byte((1 + element/3) >> (8 * place))
	}
	return data
}

func noise(size int) []byte {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], uint64(size))
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(seed).Read(data) // it never fails
	return data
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
	if n := len(small); n > 1 && small[n-1].large {
		small = small[:n-1]
	}
	count := min(6, len(small))
	for i := range count {
		samples = append(samples, small[i*len(small)/count].samples...)
	}
	return samples
}
