package codec

// Buffer is an Output on the Go heap that reuses its memory from call to call.
// A result stays valid until the Buffer's next call.
type Buffer struct {
	// Blocks is what the next calls offer to a filter that works in blocks.
	Blocks Blocks

	mem, dest       []byte
	used, encoding  bool
	limit, expected int
}

// Encode runs an encoder.
func (b *Buffer) Encode(f Func, src []byte, params []uint32, limit int) ([]byte, error) {
	*b = Buffer{Blocks: b.Blocks, mem: b.mem, encoding: true, limit: limit}
	return f(b, src, params)
}

// Decode runs a decoder whose result should have the expected length (0 for
// unknown). If dest is not nil, it serves the first request for len(dest) bytes.
func (b *Buffer) Decode(f Func, src []byte, params []uint32, limit, expected int, dest []byte) ([]byte, error) {
	*b = Buffer{Blocks: b.Blocks, mem: b.mem, dest: dest, limit: limit, expected: expected}
	result, err := f(b, src, params)
	b.dest = nil
	return result, err
}

// Get implements Output.
func (b *Buffer) Get(n int) ([]byte, error) {
	if n < 0 || n > b.limit && !b.encoding {
		return nil, TooLarge(uint64(n), b.limit)
	}
	if dest := b.dest; dest != nil && n == len(dest) {
		b.dest = nil
		return dest[:n:n], nil
	}
	if b.used || n > cap(b.mem) {
		b.mem = make([]byte, n)
	}
	b.used = true
	return b.mem[:n:n], nil
}

// Limit implements Output.
func (b *Buffer) Limit() int { return b.limit }

// Expected implements Output.
func (b *Buffer) Expected() int { return b.expected }
