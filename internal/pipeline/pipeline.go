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
	p.steps = make([]step, 0, len(filters))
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

// Skippable reports whether a chunk may be stored without the filters for a while.
// An author's filter may be there for more than saving space, as a cipher is.
func Skippable(filters []csrc.Filter) bool {
	return !slices.ContainsFunc(filters, func(f csrc.Filter) bool {
		c := Codec(f.ID)
		return c == nil || c.Source != nil
	})
}

// MayDecline reports whether an optional stage is an author's filter, which may
// take a chunk at one time and decline it at another.
func MayDecline(filters []csrc.Filter) bool {
	return slices.ContainsFunc(filters, func(f csrc.Filter) bool {
		c := registry.Lookup(f.ID)
		return f.Optional && c != nil && c.Source != nil
	})
}

// Lossy reports whether any of the filters is known to keep only an approximation.
func Lossy(filters []csrc.Filter) bool {
	return slices.ContainsFunc(filters, func(f csrc.Filter) bool {
		c := registry.Lookup(f.ID)
		return c != nil && c.Lossy != nil && c.Lossy(f.Params)
	})
}
