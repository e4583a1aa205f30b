package codec

import "github.com/h5filter/h5go/csrc/pages"

// Buffer is an Output on the Go heap that reuses its memory from call to call.
// A result stays valid until the Buffer's next call.
type Buffer struct {
	// Blocks is what the next calls offer to a filter that works in blocks.
	Blocks Blocks
	// Loans, if set, lets a Func return memory from outside the Go heap instead of
	// copying it. The Func adds the memory's owner, and the caller ends it.
	Loans *[]Loan

	// mem is kept for later calls: one block for a result, and one for scratch.
	mem [2]struct {
		data []byte
		used bool
	}
	dest            []byte
	encoding        bool
	limit, expected int
}

// A Loan owns memory that must be given back.
type Loan interface {
	// Holds reports whether data lies in the Loan's memory.
	Holds(data []byte) bool
	// End frees the memory.
	End()
}

// Encode runs an encoder.
func (b *Buffer) Encode(f Func, src []byte, params []uint32, limit int) ([]byte, error) {
	b.encoding, b.limit, b.expected = true, limit, 0
	return b.run(f, src, params, nil)
}

// Decode runs a decoder whose result should have the expected length (0 for
// unknown). If dest is not nil, it serves the first request for len(dest) bytes.
func (b *Buffer) Decode(f Func, src []byte, params []uint32, limit, expected int, dest []byte) ([]byte, error) {
	b.encoding, b.limit, b.expected = false, limit, expected
	return b.run(f, src, params, dest)
}

func (b *Buffer) run(f Func, src []byte, params []uint32, dest []byte) ([]byte, error) {
	b.mem[0].used, b.mem[1].used = false, false
	b.dest = dest
	result, err := f(b, src, params)
	b.dest = nil
	return result, err
}

// Trade gives up the memory that a result starts, and takes spare in its place.
// It reports false, and keeps its memory, if the result lies elsewhere.
func (b *Buffer) Trade(result, spare []byte) (owned []byte, ok bool) {
	for i := range b.mem {
		block := b.mem[i].data
		if cap(block) > 0 && &block[:1][0] == &result[0] {
			b.mem[i].data = spare
			return block[:len(result)], true
		}
	}
	return nil, false
}

// Get implements Output.
func (b *Buffer) Get(n int) ([]byte, error) {
	if n < 0 || n > b.limit && !b.encoding {
		return nil, TooLarge(uint64(n), b.limit)
	}
	if b.dest != nil && n == len(b.dest) {
		dest := b.dest[:n:n]
		b.dest = nil
		return dest, nil
	}
	block := &b.mem[0]
	if block.used {
		block = &b.mem[1]
	}
	if block.used || n > cap(block.data) {
		block.data = pages.Make(n)
	}
	block.used = true
	return block.data[:n:n], nil
}

// Limit implements Output.
func (b *Buffer) Limit() int { return b.limit }

// Expected implements Output.
func (b *Buffer) Expected() int { return b.expected }
