package h5filter

import (
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

// codec returns the module's own form of a user's filter.
func (f Filter) codec() *codec.Codec {
	c := &codec.Codec{
		ID:     uint16(f.ID),
		Name:   f.Name,
		Encode: f.Encode.internal(),
		Decode: f.Decode.internal(),
		Input:  codec.Input(f.Input),
		Lossy:  harmless(f.Lossy, true),
		Parse:  f.ParseOptions,
		Format: harmless(f.FormatOptions, ""),
		Usage:  f.Usage,
		Source: f,
	}
	if f.Setup != nil {
		c.Setup = func(ds codec.Dataset, params []uint32) ([]uint32, error) {
			return f.Setup(publicInfo(ds), params)
		}
	}
	return c
}

// harmless wraps a user's function that has no way to fail. It gets a copy of the
// parameters, which may come from a damaged file. If it panics, the answer is fallback.
func harmless[T any](f func(params []uint32) T, fallback T) func(params []uint32) T {
	if f == nil {
		return nil
	}
	return func(params []uint32) (answer T) {
		defer func() {
			if recover() != nil {
				answer = fallback
			}
		}()
		return f(slices.Clone(params))
	}
}

// publicFilter is the inverse of Filter.codec.
func publicFilter(c *codec.Codec) Filter {
	if f, ok := c.Source.(Filter); ok {
		return f
	}
	f := Filter{
		ID:            ID(c.ID),
		Name:          c.Name,
		Encode:        publicFunc(c.Encode, false),
		Decode:        publicFunc(c.Decode, true),
		ParseOptions:  c.Parse,
		Input:         Input(c.Input),
		Lossy:         c.Lossy,
		FormatOptions: c.Format,
		Usage:         c.Usage,
	}
	if c.Setup != nil {
		f.Setup = func(ds DatasetInfo, params []uint32) ([]uint32, error) {
			facts, err := ds.internal()
			if err != nil {
				return nil, err
			}
			return c.Setup(facts, params)
		}
	}
	return f
}
