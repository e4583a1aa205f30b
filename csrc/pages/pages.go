// Package pages allocates the buffers that hold whole chunks.
//
// The first touch of each page of a new buffer costs a fault, and for a fast filter
// those faults take longer than the decoding. So a large buffer asks for huge pages,
// of which each replaces 512 faults by one.
package pages

// hugeSize is the size of a huge page on amd64, and on most arm64 systems.
const hugeSize = 2 << 20

// Make is make([]byte, n).
func Make(n int) []byte {
	buffer := make([]byte, n)
	if n >= hugeSize {
		adviseHuge(buffer)
	}
	return buffer
}

// Grow is slices.Grow, for a buffer that may become large.
func Grow(buffer []byte, n int) []byte {
	if n <= cap(buffer)-len(buffer) {
		return buffer
	}
	// Growing by a quarter at least keeps many small steps from copying too often.
	larger := Make(max(len(buffer)+n, cap(buffer)+cap(buffer)/4))
	return append(larger[:0], buffer...)
}

// Resize returns n bytes of undefined content, in buffer's memory if that has room.
func Resize(buffer []byte, n int) []byte { return Grow(buffer[:0], n)[:n] }
