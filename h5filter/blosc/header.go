package blosc

import (
	"encoding/binary"
	"math"

	"github.com/h5filter/h5go/internal/codec"
)

// A chunk is a header, the offset of each block, and the blocks. A block is one
// or more streams, each after its stored length. A stream whose stored and
// decoded lengths are equal is raw. Offsets and lengths are little-endian words.
const (
	headerSize, wordSize = 16, 4
	formatVersion        = 2
	streamVersion        = 1
	maxLength            = math.MaxInt32 - headerSize
)

// The header's flags.
const (
	flagByteShuffle = 1 << iota
	flagStored      // the plain data follows the header, whatever else is set
	flagBitShuffle
	flagReserved
	flagNoSplit

	formatShift = iota // the remaining bits hold the streams' format
)

type header struct {
	flags    byte
	elemSize int
	length   int // of the decoded chunk
	block    int // decoded bytes in every block but a short last one
}

func word(b []byte) uint64    { return uint64(binary.LittleEndian.Uint32(b)) }
func putWord(b []byte, n int) { binary.LittleEndian.PutUint32(b, uint32(n)) }

// put writes the header at the start of the finished chunk.
func (h header) put(chunk []byte) {
	chunk[0], chunk[1], chunk[2], chunk[3] = formatVersion, streamVersion, h.flags, byte(h.elemSize)
	putWord(chunk[4:], h.length)
	putWord(chunk[8:], h.block)
	putWord(chunk[12:], len(chunk))
}

// readHeader returns the header of src, and src cut to the length that it gives.
func readHeader(src []byte, limit int) (header, []byte, error) {
	if len(src) < headerSize {
		return header{}, nil, codec.Corruptf("%d bytes are too few for a header", len(src))
	}
	version, length, stored := src[0], word(src[4:]), word(src[12:])
	switch {
	case version == 0 || version > formatVersion:
		return header{}, nil, codec.Corruptf("format version %d is not that of Blosc 1", version)
	case stored < headerSize || stored > uint64(len(src)):
		return header{}, nil, codec.Corruptf("the header gives a length of %d bytes, and there are %d", stored, len(src))
	case length > uint64(limit):
		return header{}, nil, codec.TooLarge(length, limit)
	}
	h := header{flags: src[2], elemSize: int(src[3]), length: int(length), block: int(int32(word(src[8:])))}
	return h, src[:stored], h.check(int(stored))
}

// check reports whether the header can describe a chunk of that stored length.
func (h header) check(stored int) error {
	switch {
	case h.flags&flagReserved != 0:
		return codec.Corruptf("the header sets a reserved flag")
	case h.flags&flagStored != 0 || h.length == 0:
		if h.length != stored-headerSize {
			return codec.Corruptf("an uncompressed chunk holds %d bytes, not %d", stored-headerSize, h.length)
		}
	case h.format() >= len(formats):
		return codec.Corruptf("the header names codec %d, which Blosc does not have", h.format())
	case h.elemSize == 0:
		return codec.Corruptf("the header gives no element size")
	case h.block < 1 || h.block > h.length:
		return codec.Corruptf("blocks of %d bytes in a chunk of %d", h.block, h.length)
	case h.block%h.streams(h.block) != 0:
		return codec.Corruptf("blocks of %d bytes do not split into %d streams", h.block, h.elemSize)
	case h.blocks() > (stored-headerSize)/wordSize || h.length/formats[h.format()].maxRatio > stored:
		return codec.Corruptf("%d bytes cannot decode to %d", stored, h.length)
	}
	return nil
}

func (h header) format() int { return int(h.flags >> formatShift) }

func (h header) blocks() int { return (h.length-1)/h.block + 1 }

// blockAt returns block i of the decoded chunk.
func (h header) blockAt(data []byte, i int) []byte {
	data = data[i*h.block:]
	return data[:min(h.block, len(data))]
}

// offsetAt returns where the offset of block i is, or would be.
func offsetAt(i int) int { return headerSize + i*wordSize }

const maxStreams, minStream = 16, 128

// streams returns the number of equal streams in a block of n bytes.
func (h header) streams(n int) int {
	if h.flags&flagNoSplit != 0 || h.elemSize > maxStreams || n < h.block || n/h.elemSize < minStream {
		return 1
	}
	return h.elemSize
}

// shuffle returns the shuffle that a block of n bytes really gets.
func (h header) shuffle(n int) Shuffle {
	switch {
	case h.flags&flagByteShuffle != 0 && h.elemSize > 1:
		return ByteShuffle
	case h.flags&flagBitShuffle != 0 && n/h.elemSize%8 == 0:
		return BitShuffle
	}
	return NoShuffle
}
