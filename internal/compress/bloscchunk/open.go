package bloscchunk

import (
	"encoding/binary"
	"fmt"

	"github.com/h5filter/h5go/internal/codec"
)

// A Chunk is a stored chunk whose structure has been checked, so that its blocks
// can be decoded in any order.
type Chunk struct {
	header
	data    []byte // all of it, from the header on
	pattern []byte // what a special chunk repeats
}

// Length returns the chunk's decoded length.
func (c *Chunk) Length() int { return c.length }

// StoredLength returns the number of bytes that the chunk takes up.
func (c *Chunk) StoredLength() int { return len(c.data) }

// BlockLength returns the decoded length of a whole block.
func (c *Chunk) BlockLength() int { return c.block }

// Plain returns the content of a chunk that is stored as it is.
func (c *Chunk) Plain() (content []byte, ok bool) {
	if c.flags&flagStored == 0 || c.pattern != nil {
		return nil, false
	}
	return c.data[c.format.HeaderSize():], true
}

// Pattern returns the bytes that a special chunk of Blosc2 repeats, and nil for
// any other chunk. A special chunk has no blocks.
func (c *Chunk) Pattern() []byte { return c.pattern }

// readCommon reads the part of the header that both formats have.
func readCommon(src []byte, format Format) (Chunk, error) {
	if len(src) < format.HeaderSize() {
		return Chunk{}, codec.Corruptf("%d bytes are too few for a header", len(src))
	}
	stored := word(src[atStoredLength:])
	if stored < format.HeaderSize() || stored > len(src) {
		return Chunk{}, codec.Corruptf("the header gives a length of %d bytes, and there are %d", stored, len(src))
	}
	h := header{
		format:   format,
		flags:    src[atFlags],
		elemSize: int(src[atElemSize]),
		length:   word(src[atLength:]),
		block:    word(src[atBlock:]),
	}
	if h.length == 0 {
		h.flags |= flagStored
	}
	return Chunk{header: h, data: src[:stored]}, nil
}

// Open1 checks the Blosc 1 chunk at the start of src, whose content may be up to
// limit bytes long.
func Open1(src []byte, limit int) (Chunk, error) {
	c, err := readCommon(src, Blosc1)
	if err != nil {
		return Chunk{}, err
	}
	version := src[atVersion]
	claimed := uint64(binary.LittleEndian.Uint32(src[atLength:]))
	switch {
	case version == 0 || version > Version1:
		return Chunk{}, codec.Corruptf("format version %d is not that of Blosc 1", version)
	case claimed > uint64(limit):
		return Chunk{}, codec.TooLarge(claimed, limit)
	case c.flags&flagReserved != 0:
		return Chunk{}, codec.Corruptf("the header sets a reserved flag")
	case c.flags&flagStored == 0 && c.streamFormat() >= len(formats):
		return Chunk{}, codec.Corruptf("the header names codec %d, which Blosc does not have", c.streamFormat())
	}
	switch {
	case c.flags&flagByteShuffle != 0 && c.elemSize > 1:
		c.filters[lastSlot] = filter{filterByteShuffle, c.elemSize}
	case c.flags&flagBitShuffle != 0:
		c.filters[lastSlot] = filter{filterBitShuffle, c.elemSize}
	}
	err = c.checkBody()
	return c, err
}

// Open2 checks the Blosc2 chunk at the start of src, which belongs to a frame
// with elements of typeSize bytes, at least one. The caller must check its Length.
func Open2(src []byte, typeSize int) (Chunk, error) {
	const firstVersion = 4 // that of the beta releases
	c, err := readCommon(src, Blosc2)
	if err != nil {
		return Chunk{}, err
	}
	version := src[atVersion]
	switch {
	case c.flags&flagsOfBlosc2 != flagsOfBlosc2:
		return Chunk{}, codec.Unsupportedf("an inner chunk with the short header of Blosc 1")
	case src[atLayoutFlags]&flagVariableBlocks != 0:
		return Chunk{}, codec.Unsupportedf("Blosc2 blocks of variable length")
	case version < firstVersion || version > version2:
		return Chunk{}, codec.Unsupportedf("version %d of Blosc2's chunks", version)
	case c.length < 0:
		return Chunk{}, codec.Corruptf("the header gives a negative length")
	}

	special := Special(src[atExtraFlags] >> specialShift & specialMask)
	switch {
	case special == specialValue:
		err = c.repeat(c.data[Blosc2.HeaderSize():])
		return c, err
	case special != 0:
		err = c.becomeSpecial(special, typeSize)
		return c, err
	case c.flags&flagStored == 0:
		err = c.readMethods(typeSize)
	}
	if err == nil {
		err = c.checkBody()
	}
	return c, err
}

// pluginCodecs names the codecs that c-blosc2 ships or lists as plugins.
var pluginCodecs = map[byte]string{
	32: "NDLZ", 33: "ZFP", 34: "ZFP", 35: "ZFP",
	36: "JPEG 2000", 37: "JPEG 2000", 38: "OpenZL", 39: "JPEG 2000", 40: "JPEG 2000",
}

// readMethods reads the filters of a Blosc2 chunk, and refuses what we cannot undo.
func (c *Chunk) readMethods(typeSize int) error {
	const formatPlugin = 6
	format, plugin := c.streamFormat(), c.data[atPlugin]
	switch {
	case format == formatPlugin && pluginCodecs[plugin] != "":
		return codec.Unsupportedf("the Blosc2 codec %s (%d)", pluginCodecs[plugin], plugin)
	case format == formatPlugin:
		return codec.Unsupportedf("the Blosc2 codec plugin %d", plugin)
	case format == formatSnappy || format >= len(formats):
		return codec.Unsupportedf("the Blosc2 stream format %d", format)
	case c.data[atExtraFlags]&flagDictionary != 0:
		return codec.Unsupportedf("Blosc2 chunks that were compressed with a dictionary")
	}
	for slot := range c.filters {
		f, err := readFilter(c.data[atFilters+slot], c.data[atOptions+slot], c.elemSize, typeSize)
		if err != nil {
			return err
		}
		c.filters[slot] = f
	}
	return nil
}

// checkBody checks that what follows the header can hold what the header says.
func (c *Chunk) checkBody() error {
	body := len(c.data) - c.format.HeaderSize()
	switch {
	case c.flags&flagStored != 0:
		if c.length != body {
			return codec.Corruptf("an uncompressed chunk holds %d bytes, not %d", body, c.length)
		}
		return nil
	case c.elemSize == 0:
		return codec.Corruptf("the header gives no element size")
	case c.block < 1 || c.block > c.length:
		return codec.Corruptf("blocks of %d bytes in a chunk of %d", c.block, c.length)
	case c.block%c.streams(c.block) != 0:
		return codec.Corruptf("blocks of %d bytes do not split into %d streams", c.block, c.elemSize)
	case c.blocks() > body/wordSize:
		return codec.Corruptf("%d bytes cannot decode to %d", len(c.data), c.length)
	}

	// Threaded writers store blocks in any order. Blocks that shared their streams
	// could make the work quadratic.
	unread := len(c.data) - c.offsetAt(c.blocks())
	for i := range c.blocks() {
		n, err := c.measureBlock(i)
		if err != nil {
			return fmt.Errorf("block %d: %w", i, err)
		}
		unread -= n
		if unread < 0 {
			return codec.Corruptf("blocks overlap")
		}
	}
	return nil
}

// measureBlock checks the streams of block i, and returns the bytes that they take up.
func (c *Chunk) measureBlock(i int) (int, error) {
	start := word(c.data[c.offsetAt(i):])
	if start < c.offsetAt(c.blocks()) || start > len(c.data) {
		return 0, codec.Corruptf("it starts outside the chunk's data")
	}
	streams := c.streams(c.blockLength(i))
	decoded := c.blockLength(i) / streams
	end := start
	for range streams {
		n, err := c.measureStream(c.data[end:], decoded)
		if err != nil {
			return 0, err
		}
		end += n
	}
	return end - start, nil
}

// measureStream checks that the stream at the start of src can decode to that
// many bytes, and returns the bytes that it takes up.
func (c *Chunk) measureStream(src []byte, decoded int) (int, error) {
	if len(src) < wordSize {
		return 0, codec.Corruptf("a stream starts past the end of the chunk")
	}
	stored, rest := word(src), src[wordSize:]
	switch {
	case stored > len(rest):
		return 0, codec.Corruptf("a stream runs past the end of the chunk")
	case stored > 0 && decoded/formats[c.streamFormat()].maxRatio > stored:
		return 0, codec.Corruptf("%d bytes cannot decode to %d", stored, decoded)
	case stored > 0:
		return wordSize + stored, nil
	case c.format == Blosc2 && stored == 0:
		return wordSize, nil
	case c.format == Blosc2 && stored >= -0xff && len(rest) > 0 && rest[0]&runMarker != 0:
		return wordSize + 1, nil
	}
	return 0, codec.Corruptf("a stream has a length of %d bytes", stored)
}
