package blosc

import (
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/compress/shuffle"
)

// scratch is the working memory for one chunk. It holds one block at a time, so
// that the block is still in the cache between its shuffle and its codec.
type scratch struct {
	bits shuffle.Transposer
	mem  []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// placeFor returns where the shuffled form of block belongs.
func (w *scratch) placeFor(h header, block []byte) []byte {
	if h.shuffle(len(block)) == NoShuffle {
		return block
	}
	w.mem = slices.Grow(w.mem[:0], len(block))
	return w.mem[:len(block)]
}

// shuffle returns the shuffled form of block.
func (w *scratch) shuffle(h header, block []byte) []byte {
	shuffled := w.placeFor(h, block)
	switch h.shuffle(len(block)) {
	case ByteShuffle:
		shuffle.Bytes(shuffled, block, h.elemSize)
	case BitShuffle:
		w.bits.Bits(shuffled, block, h.elemSize)
	}
	return shuffled
}

// unshuffle restores block from its shuffled form, which is at its placeFor.
func (w *scratch) unshuffle(h header, block, shuffled []byte) {
	switch h.shuffle(len(block)) {
	case ByteShuffle:
		shuffle.Unbytes(block, shuffled, h.elemSize)
	case BitShuffle:
		w.bits.Unbits(block, shuffled, h.elemSize)
	}
}
