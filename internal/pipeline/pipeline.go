// Package pipeline runs filters on chunks, with the guards that make a failing
// filter harmless.
package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/codec/builtin"
	"github.com/h5filter/h5go/internal/registry"
)

const checksumSize = 4

// A Pipeline is a dataset's filters, all in Go. It is safe for concurrent use.
type Pipeline struct {
	filters    []csrc.Filter
	steps      []step
	chunkBytes int
	limit      int
}

type step struct{ encode, decode codec.Func }

// An Error is the failure of one filter.
type Error struct {
	Op     string // "encode" or "decode"
	Filter csrc.Filter
	Err    error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: filter %d: %v", e.Op, e.Filter.ID, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Codec returns the Go version of a filter, or nil.
func Codec(id uint16) *codec.Codec {
	switch id {
	case registry.Deflate:
		return builtin.Deflate
	case registry.Shuffle:
		return builtin.Shuffle
	case registry.Fletcher32:
		return builtin.Fletcher32
	}
	return registry.Lookup(id)
}

// New returns the pipeline for stored filters and chunks of chunkBytes, or an
// error that says why only libhdf5 can run them.
func New(filters []csrc.Filter, chunkBytes int) (*Pipeline, error) {
	if len(filters) == 0 {
		return nil, errors.New("the dataset has no filters")
	}
	p := &Pipeline{filters: filters, chunkBytes: chunkBytes, limit: codec.Limit()}
	for _, f := range filters {
		c := Codec(f.ID)
		if c == nil {
			return nil, fmt.Errorf("filter %d (%s) has no Go version", f.ID, registry.Name(f.ID, "unknown"))
		}
		if f.Omitted > 0 {
			return nil, fmt.Errorf("filter %d has more than %d parameters", f.ID, csrc.MaxParams)
		}
		p.steps = append(p.steps, step{prepare(c, c.Encode, false), prepare(c, c.Decode, true)})
	}
	return p, nil
}

// prepare guards a built-in filter, which works on the engine's own buffers,
// and isolates a user's.
func prepare(c *codec.Codec, f codec.Func, decoding bool) codec.Func {
	if c.Source == nil {
		return func(out codec.Output, src []byte, params []uint32) ([]byte, error) { return Guard(f, out, src, params) }
	}
	return func(out codec.Output, src []byte, params []uint32) (dst []byte, err error) {
		err = Isolate(f, decoding, out.Limit(), out.Expected(), src, params, func(result []byte) (err error) {
			dst, err = out.Get(len(result))
			copy(dst, result)
			return err
		})
		return dst, err
	}
}

// Shuffles reports whether a chunk with that mask starts with a shuffle of
// elements of that size. The caller may then do that step itself, as it copies.
func (p *Pipeline) Shuffles(mask uint32, elemSize int) bool {
	f := p.filters[0]
	return mask&1 == 0 && f.ID == registry.Shuffle && len(f.Params) == 1 && int(f.Params[0]) == elemSize
}

// InputSize returns the length of what filter i gets on the way to the file, or
// 0 where an earlier filter makes that unknown.
func InputSize(filters []csrc.Filter, i int, mask uint32, chunkBytes int) int {
	for j, f := range filters[:i] {
		switch {
		case mask&(1<<j) != 0 || f.ID == registry.Shuffle:
		case f.ID == registry.Fletcher32:
			chunkBytes += checksumSize
		default:
			return 0
		}
	}
	return chunkBytes
}

// Checkable returns the filter whose decoded length is known without the
// chunk's mask, which a callback is not told, and that length. The id is 0 if
// there is none.
func Checkable(filters []csrc.Filter, chunkBytes int) (id uint16, size int) {
	for i, f := range filters {
		if f.ID == registry.Shuffle || f.ID == registry.Fletcher32 && !f.Optional {
			continue
		}
		if slices.ContainsFunc(filters[i+1:], func(later csrc.Filter) bool { return later.ID == f.ID }) {
			break
		}
		return f.ID, InputSize(filters, i, 0, chunkBytes)
	}
	return 0, 0
}

// A Runner holds one goroutine's buffers. A result lasts until its next call.
type Runner struct{ buffers []codec.Buffer }

func (r *Runner) buffer(i int) *codec.Buffer {
	for len(r.buffers) <= i {
		r.buffers = append(r.buffers, codec.Buffer{})
	}
	return &r.buffers[i]
}

// Encoded is a chunk as it is stored.
type Encoded struct {
	Data []byte
	Mask uint32
	// Skipped is the first failure of an optional filter, other than ErrDecline.
	Skipped error
}

// Encode runs the filters from number first on. It does not change data.
func (r *Runner) Encode(p *Pipeline, data []byte, first int) (Encoded, error) {
	chunk := Encoded{Data: data}
	for i := first; i < len(p.steps); i++ {
		f := p.filters[i]
		result, err := r.buffer(i).Encode(p.steps[i].encode, chunk.Data, f.Params, p.limit)
		switch {
		case err == nil:
			chunk.Data = result
			continue
		case !f.Optional:
			return Encoded{}, &Error{"encode", f, err}
		case chunk.Skipped == nil && !errors.Is(err, codec.ErrDecline):
			chunk.Skipped = &Error{"encode", f, err}
		}
		chunk.Mask |= 1 << i
	}
	return chunk, nil
}

// Decode undoes the filters that the mask leaves, from the last down to number
// first, which is 0, or 1 where Shuffles. The result has the chunk's length. If
// dest is not nil, it has that length too, and the result may be dest itself.
func (r *Runner) Decode(p *Pipeline, data []byte, mask uint32, first int, dest []byte) ([]byte, error) {
	for i := len(p.steps) - 1; i >= first; i-- {
		if mask&(1<<i) != 0 {
			continue
		}
		var into []byte
		if earlier := uint32(1)<<i - 1; mask&earlier == earlier {
			into = dest
		}
		var err error
		f, expected := p.filters[i], InputSize(p.filters, i, mask, p.chunkBytes)
		if data, err = r.buffer(i).Decode(p.steps[i].decode, data, f.Params, p.limit, expected, into); err != nil {
			return nil, &Error{"decode", f, err}
		}
	}
	if len(data) != p.chunkBytes {
		return nil, &Error{"decode", p.filters[0], wrongLength(len(data), p.chunkBytes)}
	}
	return data, nil
}
