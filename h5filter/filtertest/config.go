package filtertest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// A Config fits the checks to a filter that is lossy, encrypts, or takes only
// certain data. The zero value makes the same checks as [Run].
type Config struct {
	// Params are the filter's parameters as a user gives them in a Stage.
	Params []uint32

	// MaxError is how far a lossy filter may move each number. NaN must stay NaN,
	// an infinity must stay as it is, and so must whatever is not a number.
	MaxError float64
	// Compare is a rule of your own, such as a relative bound. It gets a whole chunk
	// and what came back, of the same length, and returns what is wrong. It may run
	// on several goroutines at once. If MaxError is set too, both must hold.
	Compare func(ds h5filter.DatasetInfo, want, got []byte) error
	// AllowDrift accepts a lossy filter whose error grows past the bound when
	// decoded values are encoded again. Run still logs how far it grows.
	AllowDrift bool

	// Nondeterministic accepts different bytes for equal chunks, as a cipher with
	// random nonces gives.
	Nondeterministic bool

	// Shapes replaces the kit's chunk shapes. Each is tried with the kit's types
	// and data, and Setup must take it with at least one type.
	Shapes [][]int
	// Samples are types and data of your own, and Setup must take them all. If
	// there are any, the kit's own are used only with the Shapes that you give.
	Samples []Sample
}

// A Sample is an element type, a chunk shape, and the contents of some chunks.
type Sample struct {
	shape  []int
	create createFunc
	// store writes the chunks to a dataset that has room for them.
	store  func(ds *h5io.Dataset) error
	chunks int
	err    error
}

// NewSample returns a Sample of one or more whole chunks of that shape, which
// follow each other in data. T is any element type that package h5io takes.
func NewSample[T any](shape []int, data []T) Sample {
	elements, err := countElements(shape)
	if err != nil {
		return Sample{err: err}
	}
	if len(data) == 0 || len(data)%elements != 0 {
		return Sample{err: fmt.Errorf("%d elements are not one or more whole chunks of %v", len(data), shape)}
	}
	data = slices.Clone(data)
	return Sample{
		shape:  slices.Clone(shape),
		chunks: len(data) / elements,
		create: func(file, _ *h5io.File, name string, layout h5io.Layout) (*h5io.Dataset, error) {
			return h5io.CreateDataset[T](file, name, layout)
		},
		store: func(ds *h5io.Dataset) error { return h5io.Write(context.Background(), ds, data) },
	}
}

// dataset has libhdf5 turn the sample into the type and bytes that a filter sees.
func (s Sample) dataset(scratch *h5io.File, name string) (*dataset, error) {
	if s.err != nil {
		return nil, s.err
	}
	if s.create == nil {
		return nil, errors.New("it did not come from NewSample")
	}
	ds, err := s.create(scratch, nil, name, h5io.Layout{Shape: stacked(s.shape, s.chunks)})
	if err != nil {
		return nil, err
	}
	defer ds.Close()
	if err := s.store(ds); err != nil {
		return nil, err
	}
	info, err := h5filter.Describe(ds)
	if err != nil {
		return nil, err
	}
	data, err := h5io.ReadBytes(context.Background(), ds)
	if err != nil {
		return nil, err
	}
	d := &dataset{elem: elementType{info.Type, s.create}, shape: s.shape, authors: true}
	for chunk := range slices.Chunk(data, len(data)/s.chunks) {
		d.add(fmt.Sprintf("chunk %d of your sample", len(d.samples)), chunk)
	}
	return d, nil
}

func (c Config) validate() error {
	if !(c.MaxError >= 0) { // NaN too
		return fmt.Errorf("MaxError is %v, and must be 0 or more", c.MaxError)
	}
	for _, shape := range c.Shapes {
		if _, err := countElements(shape); err != nil {
			return err
		}
	}
	return nil
}

// bounded reports whether there is a rule for what a lossy filter gives back.
func (c Config) bounded() bool { return c.MaxError > 0 || c.Compare != nil }
