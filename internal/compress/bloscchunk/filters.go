package bloscchunk

import (
	"crypto/subtle"
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/shuffle"
)

// filterSlots is the number of filters that a chunk of Blosc2 can have. Blosc 1
// has one, which we keep in the last slot.
const filterSlots, lastSlot = 6, 5

// The ids of the filters.
const (
	filterNone           = byte(NoShuffle)
	filterByteShuffle    = byte(ByteShuffle)
	filterBitShuffle     = byte(BitShuffle)
	filterDelta          = 3
	filterTruncate       = 4
	filterNDCell         = 32
	filterNDMean         = 33
	filterFirstByteDelta = 34
	filterByteDelta      = 35
	filterTruncateInts   = 36
)

// A filter transforms each block before it is compressed.
type filter struct {
	id byte
	// size is the element size for a shuffle, the word size for delta, and the
	// number of rows for a byte delta.
	size int
}

// readFilter returns a filter of Blosc2 as a decoder needs it. typeSize is the frame's.
func readFilter(id, option byte, elemSize, typeSize int) (filter, error) {
	switch id {
	case filterNone, filterTruncate, filterTruncateInts:
		return filter{}, nil // the dropped bits stay lost
	case filterByteShuffle:
		return filter{id, optionOr(option, elemSize)}, nil
	case filterBitShuffle:
		return filter{id, elemSize}, nil
	case filterDelta:
		return filter{id, deltaWordSize(elemSize)}, nil
	case filterByteDelta, filterFirstByteDelta:
		return filter{id, optionOr(option, typeSize)}, nil
	case filterNDCell:
		return filter{}, codec.Unsupportedf("the Blosc2 filter NDCELL (%d)", id)
	case filterNDMean:
		return filter{}, codec.Unsupportedf("the Blosc2 filter NDMEAN (%d)", id)
	}
	return filter{}, codec.Unsupportedf("the Blosc2 filter %d", id)
}

func optionOr(option byte, size int) int {
	if option == 0 {
		return size
	}
	return int(option)
}

func deltaWordSize(elemSize int) int {
	switch {
	case elemSize == 2 || elemSize == 4:
		return elemSize
	case elemSize%8 == 0:
		return 8
	}
	return 1
}

// bitGroup elements give one byte to each row of a bit shuffle.
const bitGroup = 8

// changes reports whether the filter does anything to a block of n bytes.
func (h *header) changes(f filter, n int) bool {
	switch f.id {
	case filterNone:
		return false
	case filterByteShuffle:
		return f.size > 1
	case filterBitShuffle:
		// Blosc2 leaves alone only the elements after the last whole group.
		return h.format == Blosc2 || n/f.size%bitGroup == 0
	}
	return true
}

// Scratch is the working memory of one goroutine. It holds one block at a time,
// so that the block is still in the cache between its filters and its codec.
type Scratch struct {
	bits     shuffle.Transposer
	filtered []byte
	plain    []byte
}

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// NewScratch returns working memory, which the caller must release.
func NewScratch() *Scratch { return scratches.Get().(*Scratch) }

// Release gives the memory back.
func (w *Scratch) Release() { scratches.Put(w) }

// Plain returns room for a plain block of n bytes, which DecodeBlock leaves alone.
func (w *Scratch) Plain(n int) []byte { return resize(&w.plain, n) }

func resize(mem *[]byte, n int) []byte {
	*mem = slices.Grow((*mem)[:0], n)
	return (*mem)[:n:n]
}

// shuffle applies a shuffle to the block src.
func (w *Scratch) shuffle(f filter, dst, src []byte) {
	if f.id == filterByteShuffle {
		shuffle.Bytes(dst, src, f.size)
		return
	}
	grouped := len(src) - len(src)%(bitGroup*f.size)
	w.bits.Bits(dst[:grouped], src[:grouped], f.size)
	copy(dst[grouped:], src[grouped:])
}

// undo reverses a filter on the block src. first is the decoded first block of
// the chunk, and nil while that one is being decoded. far says that nobody will read dst soon.
func (w *Scratch) undo(f filter, dst, src, first []byte, far bool) {
	unbytes, unbits := shuffle.Unbytes, (*shuffle.Transposer).Unbits
	if far {
		unbytes, unbits = shuffle.UnbytesFar, (*shuffle.Transposer).UnbitsFar
	}
	switch f.id {
	case filterByteShuffle:
		unbytes(dst, src, f.size)
	case filterBitShuffle:
		grouped := len(src) - len(src)%(bitGroup*f.size)
		unbits(&w.bits, dst[:grouped], src[:grouped], f.size)
		copy(dst[grouped:], src[grouped:])
	case filterDelta:
		undoDelta(dst, src, first, f.size)
	default:
		undoByteDelta(dst, src, f)
	}
}

// undoDelta reverses an exclusive or of each word with the same word of the first
// block or, in that block itself, with the word before.
func undoDelta(dst, src, first []byte, wordBytes int) {
	whole := len(src) - len(src)%wordBytes
	copy(dst, src)
	if first != nil {
		subtle.XORBytes(dst, src[:whole], first)
		return
	}
	for i := wordBytes; i < whole; i++ {
		dst[i] ^= dst[i-wordBytes]
	}
}

// undoByteDelta cuts a block into equal rows, and sums the bytes along each.
func undoByteDelta(dst, src []byte, f filter) {
	const vector = 16
	rowLength := len(src) / f.size
	whole := rowLength * f.size
	// The first version began a new sum after a row's last whole vector.
	restart := rowLength
	if f.id == filterFirstByteDelta {
		restart -= rowLength % vector
	}
	for row := 0; row < whole; row += rowLength {
		runningSum(dst[row:], src[row:row+restart])
		runningSum(dst[row+restart:], src[row+restart:row+rowLength])
	}
	copy(dst[whole:], src[whole:])
}

func runningSum(dst, src []byte) {
	var sum byte
	for i, b := range src {
		sum += b
		dst[i] = sum
	}
}
