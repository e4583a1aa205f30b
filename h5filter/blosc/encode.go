package blosc

import (
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	o, err := readOptions(params)
	if err != nil {
		return nil, err
	}
	if err := checkLength(len(src)); err != nil {
		return nil, err
	}
	h := o.plan(len(src), usableElemSize(int(withDefaults(params)[paramElemSize])))
	// Compression stops once it has passed the stored form, by one block at most.
	storedSize := headerSize + len(src)
	streams := h.streams(h.block)
	dst, err := out.Get(storedSize + (streams+1)*wordSize + streams*formats[h.format()].bound(h.block/streams))
	if err != nil {
		return nil, err
	}
	n := storedSize
	if o.Level > 0 && len(src) > 0 {
		n = o.compress(h, dst, src)
	}
	if n >= storedSize {
		h.flags |= flagStored
		n = headerSize + copy(dst[headerSize:], src)
	}
	h.put(dst[:n])
	return dst[:n], nil
}

// compress writes the offsets and blocks, and returns the chunk's length. It
// leaves off where that reaches the length of the stored form.
func (o Options) compress(h header, dst, src []byte) int {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	end := offsetAt(h.blocks())
	for i := 0; i < h.blocks() && end < headerSize+len(src); i++ {
		putWord(dst[offsetAt(i):], end)
		block := w.shuffle(h, h.blockAt(src, i))
		for stream := range slices.Chunk(block, len(block)/h.streams(len(block))) {
			n := compressors[o.Codec].compress(dst[end+wordSize:], stream, o.Level)
			if n == 0 || n >= len(stream) {
				n = copy(dst[end+wordSize:], stream)
			}
			putWord(dst[end:], n)
			end += wordSize + n
		}
	}
	return end
}

var shuffleFlags = [...]byte{ByteShuffle: flagByteShuffle, BitShuffle: flagBitShuffle, NoShuffle: 0}

// plan returns the header for a chunk of n bytes. Its blocks are as nearly equal
// as can be, because a short last one is not split and may not be shuffled.
func (o Options) plan(n, elemSize int) header {
	h := header{flags: compressors[o.Codec].format<<formatShift | shuffleFlags[o.Shuffle], elemSize: elemSize, length: n}
	h.block = max(1, n/((n-1)/o.blockTarget(elemSize)+1))
	unit := elemSize
	if o.Shuffle == BitShuffle {
		unit *= 8
	}
	if h.block > unit {
		h.block -= h.block % unit
	}
	if o.Codec == Zstd {
		h.flags |= flagNoSplit // one frame costs less, and changes its tables between planes anyway
	}
	return h
}

// blockTarget returns the greatest block size to use. Short streams compress
// worse, and long blocks leave the cache.
func (o Options) blockTarget(elemSize int) int {
	if o.Level > defaultLevel {
		return 1 << 20
	}
	const stream = 128 << 10
	return stream * min(max(elemSize, 2), 4)
}
