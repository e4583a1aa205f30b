// Package bloscchunk reads and writes the chunks of Blosc 1, and the inner chunks
// of a Blosc2 frame, which extend them.
//
// A chunk is a header, the offset of each block, and the blocks. A block is
// filtered, usually by a shuffle, and cut into one or more equal streams. Each
// stream follows its stored length, and is raw if that equals its decoded length.
// Offsets and lengths are little-endian words of 32 bits.
//
// The header has these bytes:
//
//	0      the format's version
//	1      the streams' version
//	2      flags
//	3      the element size
//	4-15   the decoded length, a block's decoded length, and the stored length
//
// and in Blosc2 these too:
//
//	16-21  six filters, in the order in which the writer applied them
//	22     the id of a codec that is a plugin
//	24-29  an option for each filter
//	30-31  more flags
package bloscchunk

import (
	"encoding/binary"
	"math"
)

// Format is one of the two generations of the format.
type Format int

// The formats.
const (
	Blosc1 Format = iota
	Blosc2
)

// HeaderSize returns the length of a chunk's header.
func (f Format) HeaderSize() int {
	if f == Blosc2 {
		return 32
	}
	return 16
}

// MaxLength returns the decoded length of the longest chunk.
func (f Format) MaxLength() int { return math.MaxInt32 - f.HeaderSize() }

// The format versions that we write.
const (
	Version1      = 2
	version2      = 5
	streamVersion = 1
)

// The positions of the header's fields.
const (
	atVersion       = 0
	atStreamVersion = 1
	atFlags         = 2
	atElemSize      = 3
	atLength        = 4
	atBlock         = 8
	atStoredLength  = 12
	atFilters       = 16
	atPlugin        = 22
	atOptions       = 24
	atLayoutFlags   = 30
	atExtraFlags    = 31

	wordSize = 4
)

// The flags at atFlags.
const (
	flagByteShuffle = 1 << iota
	flagStored      // the plain data follows the header, whatever else is set
	flagBitShuffle
	flagReserved
	flagNoSplit

	streamFormatShift = iota // the remaining bits hold the streams' format

	flagsOfBlosc2 = flagByteShuffle | flagBitShuffle // together they mean the longer header
)

// The further flags of Blosc2.
const (
	flagVariableBlocks = 1 // at atLayoutFlags
	flagDictionary     = 1 // at atExtraFlags
	specialShift       = 4 // at atExtraFlags
	specialMask        = 7
)

// A stream of Blosc2 may be a run of one byte. Its stored length is then minus
// that byte, and unless that is 0 the runMarker follows.
const runMarker = 1

// maxElemSize is the largest element size that a header can hold.
const maxElemSize = math.MaxUint8

// HeaderElemSize returns size if a header can hold it, and otherwise 1.
func HeaderElemSize(size int) int {
	if size < 1 || size > maxElemSize {
		return 1
	}
	return size
}

// A header describes a chunk.
type header struct {
	format   Format
	flags    byte
	elemSize int
	length   int // of the decoded chunk
	block    int // decoded bytes in every block but a short last one
	filters  [filterSlots]filter
}

func word(b []byte) int       { return int(int32(binary.LittleEndian.Uint32(b))) }
func putWord(b []byte, n int) { binary.LittleEndian.PutUint32(b, uint32(n)) }

// put writes the header at the start of the finished chunk.
func (h *header) put(chunk []byte) {
	clear(chunk[:h.format.HeaderSize()])
	chunk[atVersion] = Version1
	chunk[atStreamVersion] = streamVersion
	chunk[atFlags] = h.flags
	chunk[atElemSize] = byte(h.elemSize)
	putWord(chunk[atLength:], h.length)
	putWord(chunk[atBlock:], h.block)
	putWord(chunk[atStoredLength:], len(chunk))
	if h.format == Blosc2 {
		chunk[atVersion] = version2
		for slot, f := range h.filters {
			chunk[atFilters+slot] = f.id
		}
	}
}

func (h *header) streamFormat() int { return int(h.flags >> streamFormatShift) }

// blocks returns the number of blocks.
func (h *header) blocks() int { return (h.length + h.block - 1) / h.block }

// blockLength returns the decoded length of block i.
func (h *header) blockLength(i int) int { return min(h.block, h.length-i*h.block) }

// offsetAt returns where the offset of block i is, or would be.
func (h *header) offsetAt(i int) int { return h.format.HeaderSize() + i*wordSize }

// Blosc 1 never splits a block into more streams, or shorter ones, than this.
const maxStreams, minStream = 16, 128

// splittable reports whether Blosc 1 would split a whole block.
func (h *header) splittable() bool {
	return h.elemSize <= maxStreams && h.block/h.elemSize >= minStream
}

// streams returns the number of equal streams in a block of n bytes.
func (h *header) streams(n int) int {
	if h.flags&flagNoSplit != 0 || n < h.block {
		return 1
	}
	if h.format == Blosc1 && !h.splittable() {
		return 1
	}
	return h.elemSize
}
