package csrc

// #include "shim_call.h"
import "C"

import (
	"fmt"
	"unsafe"
)

// A Call is one run of a filter. It owns the private copy of the input and all
// that the filter allocates, until it ends. It is not safe for concurrent use.
type Call struct{ c *C.h5f_call }

// NewCall starts a call outside libhdf5, which the caller must End.
func NewCall(decoding bool, expected int) (Call, error) {
	c := C.h5f_call_new()
	if c == nil {
		return Call{}, outOfMemory("the state of a filter call")
	}
	c.decoding, c.expected = C.bool(decoding), C.size_t(expected)
	return Call{c}, nil
}

// End releases a call from NewCall, with all its memory.
func (c Call) End() { C.h5f_call_free(c.c) }

// Decoding reports the call's direction.
func (c Call) Decoding() bool { return bool(c.c.decoding) }

// Expected returns the length that a decoded result must have, or 0 for unknown.
func (c Call) Expected() int { return int(c.c.expected) }

// SetLimit sets what Limit returns, so that one call sees one limit.
func (c Call) SetLimit(n int) { c.c.limit = C.size_t(n) }

// Limit returns the largest size of a chunk.
func (c Call) Limit() int { return int(c.c.limit) }

// CopyIn returns a copy of data in a fresh malloc block. A call has one.
func (c Call) CopyIn(data []byte) ([]byte, error) {
	block := C.h5f_input_block(c.c, C.size_t(len(data)))
	if block == nil {
		return nil, outOfMemory(fmt.Sprintf("%d bytes for a copy of the chunk", len(data)))
	}
	return copyTo(block, data), nil
}

// Allocate returns n bytes that last until the call ends. Any thread may call it.
func (c Call) Allocate(n int, zeroed bool) ([]byte, error) {
	if n == 0 {
		return []byte{}, nil
	}
	data := C.h5f_call_allocate(c.c, C.size_t(n), C.bool(zeroed))
	if data == nil {
		return nil, outOfMemory(fmt.Sprintf("%d bytes", n))
	}
	return unsafe.Slice((*byte)(data), n), nil
}

// Holds reports whether data starts in memory that is freed when the call ends.
func (c Call) Holds(data []byte) bool {
	within := func(block *C.uchar, size C.size_t) bool {
		offset := uintptr(unsafe.Pointer(bytePointer(data))) - uintptr(unsafe.Pointer(block))
		return offset < uintptr(size)
	}
	for block := c.c.blocks; block != nil; block = block.next {
		if within(block.data, block.size) {
			return true
		}
	}
	return within(c.c.copy, c.c.copy_size)
}

// A Callback is a Call that libhdf5 made.
type Callback struct{ Call }

// Optional reports whether libhdf5 goes on without the filter if it fails to encode.
func (c Callback) Optional() bool { return bool(c.c.optional) }

// Params returns libhdf5's own cd_values, which must not be changed or kept.
func (c Callback) Params() []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(c.c.params)), c.c.param_count)
}

// Size returns the length of the chunk.
func (c Callback) Size() uint64 { return uint64(c.c.size) }

// Input copies the chunk in. libhdf5's own buffer never leaves this package.
func (c Callback) Input() ([]byte, error) {
	return c.CopyIn(unsafe.Slice((*byte)(*c.c.buffer), c.c.size))
}

// Deliver gives libhdf5 the result, which must not be empty. Without it the
// callback fails, and libhdf5's buffer is as it was.
func (c Callback) Deliver(result []byte) error {
	buffer := C.h5f_deliver(c.c, bytePointer(result), C.size_t(len(result)))
	if buffer == nil {
		return outOfMemory(fmt.Sprintf("%d bytes for the result", len(result)))
	}
	if buffer != bytePointer(result) {
		copyTo(buffer, result)
	}
	return nil
}

// copyTo copies data to a block that does not start within it. It goes in
// pieces, because Go takes a large copy past the cache, and the next filter
// wants the bytes at once.
func copyTo(block *C.uchar, data []byte) []byte {
	const piece = 256 << 10
	dst := unsafe.Slice((*byte)(block), len(data))
	for at := 0; at < len(data); at += piece {
		copy(dst[at:], data[at:min(at+piece, len(data))])
	}
	return dst
}

func bytePointer(b []byte) *C.uchar { return (*C.uchar)(unsafe.SliceData(b)) }
