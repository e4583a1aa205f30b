package h5filter

import (
	"fmt"
	"slices"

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
	// Input is what Encode needs. A dataset whose pipeline cannot give it is
	// refused when it is created.
	Input Input
	// Lossy reports whether, with these parameters, Decode gives only an
	// approximation of what Encode got. Nil means never. It may be asked about a
	// Stage's parameters as well as about those that Setup returned. Most lossy
	// filters also need Input to be Values.
	Lossy func(params []uint32) bool
	// FormatOptions, if set, is the inverse of ParseOptions: "bound=0.01,mode=abs".
	// [Stage.String] uses its answer where ParseOptions turns that back into the
	// same parameters.
	FormatOptions func(params []uint32) string
	// Usage lists the named options on one line: "level=1..9 (default 9)".
	Usage string
}

// Input is what a filter's Encode needs of the bytes that it gets.
type Input int

const (
	// AnyBytes lets the filter stand anywhere in a pipeline.
	AnyBytes Input = iota
	// WholeElements needs a length that is a multiple of the element's size, as
	// Bitshuffle does. A shuffle may come before the filter, and a compressor may
	// not. A filter that this module does not know is trusted to keep the length.
	WholeElements
	// Values needs the chunk's own elements, so no stage may come before the filter.
	Values
)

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
	return publicFilter(c), true
}

// RunEncode runs Encode outside libhdf5, with a callback's copy and guards, and
// appends the result to dst. It does not run Setup, and needs no library.
func (f Filter) RunEncode(dst, data []byte, params []uint32) ([]byte, error) {
	return f.run(f.Encode, false, dst, data, params)
}

// RunDecode is like [Filter.RunEncode], for Decode. params are those that Setup
// returned and the file stores, which may be more than [Stages] gives. To decode
// a chunk that came from a dataset, call h5io.DecodeChunk.
func (f Filter) RunDecode(dst, data []byte, params []uint32) ([]byte, error) {
	if f.Decode == nil {
		return dst, failure("decode", f.ID, f.Name, codec.Unsupportedf("the filter has no Decode"))
	}
	return f.run(f.Decode, true, dst, data, params)
}

func (f Filter) run(fn Func, decoding bool, dst, data []byte, params []uint32) ([]byte, error) {
	asUser, ambiguous := f.lacksSetup(params)
	if ambiguous {
		err := codec.Unsupportedf("the parameters %v mean one thing in a Stage and another in a file; %s", params, setupAdvice)
		return dst, failure(direction(decoding), f.ID, f.Name, err)
	}
	err := pipeline.Isolate(fn.internal(), decoding, codec.Limit(), 0, data, params, func(result []byte) error {
		dst = append(dst, result...)
		return nil
	})
	if err != nil && asUser {
		err = fmt.Errorf("%w (the parameters are as a Stage has them; %s)", err, setupAdvice)
	}
	return dst, failure(direction(decoding), f.ID, f.Name, err)
}

const setupAdvice = "pass them through Filter.Setup first, or decode a dataset's chunk with h5io.DecodeChunk"

// lacksSetup reports whether params are a user's for a built-in filter whose Setup
// adds to them, and whether the filter would also take them for other, stored ones.
func (f Filter) lacksSetup(params []uint32) (asUser, ambiguous bool) {
	c := registry.Lookup(uint16(f.ID))
	if c == nil || c.Name != f.Name || c.UserParams == nil {
		return false, false
	}
	asUser = slices.Equal(c.UserParams(params, false), params)
	return asUser, asUser && !slices.Equal(c.UserParams(params, true), params)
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
