package pipeline

import (
	"runtime"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
)

// An Allocator is an Output that serves a user's filter. It knows the cheapest
// way to zeroed memory, and leaves the limit to its caller.
type Allocator interface {
	Allocate(n int, zeroed bool) ([]byte, error)
}

// CallOutput is the codec.Output whose memory belongs to a csrc.Call.
type CallOutput struct{ csrc.Call }

// Get implements codec.Output.
func (o CallOutput) Get(n int) ([]byte, error) {
	if n < 0 || n > o.Limit() && o.Decoding() {
		return nil, codec.TooLarge(uint64(n), o.Limit())
	}
	return o.Allocate(n, false)
}

// begin starts a call outside libhdf5, and returns it with a fresh malloc copy of
// src. The caller must end the call, unless there is an error.
func begin(decoding bool, limit, expected int, src []byte) (csrc.Call, []byte, error) {
	if len(src) > limit {
		return csrc.Call{}, nil, codec.TooLarge(uint64(len(src)), limit)
	}
	call, err := csrc.NewCall(decoding, expected)
	if err != nil {
		return csrc.Call{}, nil, err
	}
	call.SetLimit(limit)
	data, err := call.CopyIn(src)
	if err != nil {
		call.End()
		return csrc.Call{}, nil, err
	}
	return call, data, nil
}

// Isolate runs f outside libhdf5 as a callback would run it: guarded, on a
// fresh malloc copy of src. use gets the result, which is freed afterwards.
func Isolate(f codec.Func, decoding bool, limit, expected int, src []byte, params []uint32, use func([]byte) error) error {
	call, data, err := begin(decoding, limit, expected, src)
	if err != nil {
		return err
	}
	defer call.End()
	result, err := Guard(f, CallOutput{call}, data, params)
	if err != nil {
		return err
	}
	return use(result)
}

// runIsolated runs a user's filter for the engine. The filter gets a fresh malloc
// copy of src, and its result is not copied again if that can be avoided.
func runIsolated(f codec.Func, decoding bool, out codec.Output, src []byte, params []uint32) ([]byte, error) {
	call, data, err := begin(decoding, out.Limit(), out.Expected(), src)
	if err != nil {
		return nil, err
	}
	const header = 4 << 10
	memory := &engineOutput{
		CallOutput: CallOutput{call},
		engine:     out,
		plausible:  2*max(len(src), out.Expected()) + header,
	}
	defer memory.pins.Unpin()

	buffer, _ := out.(*codec.Buffer)
	if buffer != nil && buffer.Loans != nil {
		*buffer.Loans = append(*buffer.Loans, call)
		return Guard(f, memory, data, params)
	}

	defer call.End()
	result, err := Guard(f, memory, data, params)
	if err != nil || !call.Holds(result) {
		return result, err
	}
	dst, err := out.Get(len(result))
	copy(dst, result)
	return dst, err
}

// An engineOutput serves a user's Alloc from the engine's own buffers, or from the
// reader's destination, where the result has to end up anyway.
type engineOutput struct {
	CallOutput
	engine codec.Output
	// plausible is the largest request that the engine serves. A larger one may
	// come from a damaged header. It goes to calloc, which can fail without ending
	// the process, and touches no page.
	plausible int
	// pins let a cgo filter treat all memory from Alloc as C memory.
	pins runtime.Pinner
}

// Allocate implements Allocator.
func (o *engineOutput) Allocate(n int, zeroed bool) ([]byte, error) {
	if n == 0 || n > o.plausible {
		return o.Call.Allocate(n, zeroed)
	}
	data, err := o.engine.Get(n)
	if err != nil {
		return nil, err
	}
	o.pins.Pin(&data[0])
	if zeroed {
		clear(data)
	}
	return data, nil
}
