package h5filter

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A Chunk is what a [Func] works on. A literal works in a unit test.
type Chunk struct {
	Data   []byte   // a private copy, valid until the Func returns; cap equals len
	Params []uint32 // cd_values, also a copy

	call *chunkCall // nil in a literal
}

// chunkCall ties a Chunk to the memory of its call.
type chunkCall struct {
	mu       sync.Mutex
	out      codec.Output // nil once the Func has returned
	limit    int
	expected int
}

// Alloc returns n zeroed bytes, which last until the Func returns. Returning
// them spares a copy. Past [Chunk.Limit] the error is [ErrTooLarge]. Goroutines
// that the Func starts may call it too.
func (c *Chunk) Alloc(n int) ([]byte, error) {
	if err := c.checkSize(n); err != nil {
		return nil, err
	}
	return c.allocate(n, true)
}

func (c *Chunk) checkSize(n int) error {
	if n < 0 {
		return fmt.Errorf("%w: Alloc(%d): the size is negative, or has overflowed", ErrTooLarge, n)
	}
	if n > c.Limit() {
		return codec.TooLarge(uint64(n), c.Limit())
	}
	return nil
}

func (c *Chunk) allocate(n int, zeroed bool) ([]byte, error) {
	if c.call == nil {
		return make([]byte, n), nil
	}
	c.call.mu.Lock()
	defer c.call.mu.Unlock()
	switch out := c.call.out.(type) {
	case nil:
		return nil, errors.New("h5filter: Alloc on a Chunk whose Func has returned")
	case pipeline.Allocator:
		return out.Allocate(n, zeroed)
	default:
		data, err := out.Get(n)
		clear(data)
		return data, err
	}
}

// Limit returns the size of the largest result, for decoders that size their own output.
func (c *Chunk) Limit() int {
	if c.call == nil {
		return codec.Limit()
	}
	return c.call.limit
}

// Expected returns the length that a decoder's result must have, or 0 where that
// is unknown. Package h5io knows it for a filter with only shuffles and checksums
// before it. libhdf5 never tells, so a filter that needs the length must store it.
func (c *Chunk) Expected() int {
	if c.call == nil {
		return 0
	}
	return c.call.expected
}

// chunkWith is a Chunk and all that it points to, in one allocation. It is never
// reused, so a Chunk that a Func has kept cannot reach a later call's memory.
type chunkWith[Params any] struct {
	chunk  Chunk
	call   chunkCall
	params Params
}

func newChunk(params []uint32) *Chunk {
	const few = 8
	var c *Chunk
	if len(params) <= few {
		all := new(chunkWith[[few]uint32])
		all.chunk = Chunk{Params: all.params[:0], call: &all.call}
		c = &all.chunk
	} else {
		all := new(chunkWith[[csrc.MaxParams]uint32])
		all.chunk = Chunk{Params: all.params[:0], call: &all.call}
		c = &all.chunk
	}
	c.Params = slices.Clip(append(c.Params, params...))
	return c
}

// internal adapts a user's Func. Whoever calls the result gives it a private src.
func (f Func) internal() codec.Func {
	if f == nil {
		return nil
	}
	return func(out codec.Output, src []byte, params []uint32) ([]byte, error) {
		c := newChunk(params)
		call := c.call
		c.Data = src
		call.out, call.limit, call.expected = out, out.Limit(), out.Expected()
		defer func() {
			call.mu.Lock()
			defer call.mu.Unlock()
			c.Data, call.out = nil, nil
		}()
		return f(c)
	}
}

// publicFunc adapts a built-in filter's function.
func publicFunc(f codec.Func, decoding bool) Func {
	if f == nil {
		return nil
	}
	return func(c *Chunk) ([]byte, error) { return f(chunkOutput{c, decoding}, c.Data, c.Params) }
}

type chunkOutput struct {
	*Chunk
	decoding bool
}

func (o chunkOutput) Get(n int) ([]byte, error) {
	// An encoder's worst case may be past the limit.
	if o.decoding || n < 0 {
		if err := o.checkSize(n); err != nil {
			return nil, err
		}
	}
	return o.allocate(n, false) // a built-in filter writes every byte that it returns
}

// Expected is unknown, since the user's Func that calls a built-in one may go on
// to change the length.
func (chunkOutput) Expected() int { return 0 }
