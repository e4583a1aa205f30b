package h5filter

import (
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/pipeline"
	"github.com/h5filter/h5go/internal/registry"
)

// ID is an HDF5 filter id. Those below 256 are libhdf5's own, The HDF Group
// assigns those below 32768, and the rest are for private use.
type ID uint16

// A Filter is a pair of functions that libhdf5 runs on each chunk of a dataset.
type Filter struct {
	ID ID
	// Name is a short, unique word of at most 63 bytes: "zstd". It is stored in
	// files, and [Parse] knows the filter by it, in any letter case.
	Name   string
	Encode Func // nil for a read-only filter
	Decode Func
	// Setup, if set, runs when a dataset is created (can_apply and set_local). It
	// returns the parameters to store, at most 256, or an error to refuse the
	// dataset. It may see its own output again. It does not run for a group's
	// filters, nor on some libraries for variable-length data, so Encode should
	// not trust its parameters either.
	Setup func(ds DatasetInfo, params []uint32) ([]uint32, error)
	// ParseOptions, if set, turns the key=value options of a [Parse] spec into
	// parameters. Keys are in lower case. A bare name gives it an empty map.
	ParseOptions func(options map[string]string) ([]uint32, error)
}

// A Func returns the transformed bytes: c.Data edited in place, a slice from
// c.Alloc, any part of those, or any Go slice. An empty result is a failure.
//
// It may run on several goroutines at once. It must not keep c.Data or a slice
// from c.Alloc after it returns, and goroutines that it starts must not call
// libhdf5, whose lock it may be holding.
type Func func(c *Chunk) ([]byte, error)

// Register makes a filter available to libhdf5, in place of any C filter with
// its id. It refuses an id or a name that a Go filter already holds, and more
// than 128 filters at once. It opens no library.
func Register(f Filter) error {
	return failure("register", f.ID, f.Name, registry.Add(f.codec()))
}

// MustRegister is like [Register], but panics on an error.
func MustRegister(f Filter) {
	if err := Register(f); err != nil {
		panic(err)
	}
}

// Unregister removes a Go filter. It fails, and changes nothing, while an open
// dataset uses the filter.
func Unregister(id ID) error {
	return failure("unregister", id, "", registry.Remove(uint16(id)))
}

// Lookup returns a registered Go filter.
func Lookup(id ID) (Filter, bool) {
	c := registry.Lookup(uint16(id))
	if c == nil {
		return Filter{}, false
	}
	if f, ok := c.Source.(Filter); ok {
		return f, true
	}
	f := Filter{ID: id, Name: c.Name, Encode: publicFunc(c.Encode, false), Decode: publicFunc(c.Decode, true), ParseOptions: c.Parse}
	if c.Setup != nil {
		f.Setup = func(ds DatasetInfo, params []uint32) ([]uint32, error) {
			facts, err := ds.internal()
			if err != nil {
				return nil, err
			}
			return c.Setup(facts, params)
		}
	}
	return f, true
}

func (f Filter) codec() *codec.Codec {
	c := &codec.Codec{ID: uint16(f.ID), Name: f.Name, Encode: f.Encode.internal(), Decode: f.Decode.internal(), Parse: f.ParseOptions, Source: f}
	if f.Setup != nil {
		c.Setup = func(ds codec.Dataset, params []uint32) ([]uint32, error) { return f.Setup(publicInfo(ds), params) }
	}
	return c
}

// RunEncode runs Encode outside libhdf5, with a callback's copy and guards, and
// appends the result to dst. It does not run Setup, and needs no library.
func (f Filter) RunEncode(dst, data []byte, params []uint32) ([]byte, error) {
	return f.run(f.Encode, false, dst, data, params)
}

// RunDecode is like [Filter.RunEncode], for Decode.
func (f Filter) RunDecode(dst, data []byte, params []uint32) ([]byte, error) {
	if f.Decode == nil {
		return dst, failure("decode", f.ID, f.Name, codec.Unsupportedf("the filter has no Decode"))
	}
	return f.run(f.Decode, true, dst, data, params)
}

func (f Filter) run(fn Func, decoding bool, dst, data []byte, params []uint32) ([]byte, error) {
	err := pipeline.Isolate(fn.internal(), decoding, codec.Limit(), 0, data, params, func(result []byte) error {
		dst = append(dst, result...)
		return nil
	})
	return dst, failure(direction(decoding), f.ID, f.Name, err)
}

func direction(decoding bool) string {
	if decoding {
		return "decode"
	}
	return "encode"
}

// SetMaxChunkSize sets the size of the largest chunk, encoded or decoded, that
// a filter may get, allocate or return. The default is 1 GiB. If n is not
// positive, the limit stays as it is.
func SetMaxChunkSize(n int) (previous int) {
	if n <= 0 {
		return codec.Limit()
	}
	return codec.SetLimit(n)
}
