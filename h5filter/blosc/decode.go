package blosc

import (
	"fmt"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	h, chunk, err := readHeader(src, out.Limit())
	if err != nil {
		return nil, err
	}
	if h.flags&flagStored != 0 || h.length == 0 {
		return chunk[headerSize:], nil
	}
	dst, err := out.Get(h.length)
	if err != nil {
		return nil, err
	}
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	first := offsetAt(h.blocks())
	unread := len(chunk) - first
	for i := range h.blocks() {
		// Threaded writers store blocks in any order.
		offset := word(chunk[offsetAt(i):])
		if offset < uint64(first) || offset > uint64(len(chunk)) {
			return nil, codec.Corruptf("block %d starts outside the chunk's data", i)
		}
		block := h.blockAt(dst, i)
		shuffled := w.placeFor(h, block)
		n, err := decodeStreams(h, shuffled, chunk[offset:])
		if err != nil {
			return nil, fmt.Errorf("block %d: %w", i, err)
		}
		// Blocks that shared their streams could make the work quadratic.
		if unread -= n; unread < 0 {
			return nil, codec.Corruptf("blocks overlap")
		}
		w.unshuffle(h, block, shuffled)
	}
	return dst, nil
}

// decodeStreams fills block from the streams at the start of src, and returns
// the number of bytes that they take up.
func decodeStreams(h header, block, src []byte) (int, error) {
	rest := src
	for stream := range slices.Chunk(block, len(block)/h.streams(len(block))) {
		if len(rest) < wordSize || word(rest) > uint64(len(rest)-wordSize) {
			return 0, codec.Corruptf("a stream runs past the end of the chunk")
		}
		stored := rest[wordSize:][:word(rest)]
		rest = rest[wordSize+len(stored):]
		if len(stored) == len(stream) {
			copy(stream, stored)
		} else if err := formats[h.format()].decompress(stream, stored); err != nil {
			return 0, err
		}
	}
	return len(src) - len(rest), nil
}
