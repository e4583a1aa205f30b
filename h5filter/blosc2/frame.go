package blosc2

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
)

// A frame is a header, inner chunks, an index and a trailer. The header ends in
// named "metalayers", one of which may describe an array. The index is one more
// inner chunk. It holds the offset of each of the others from the header's end.
const (
	magic = "\x9e\xa8b2frame\x00"

	// The first of the header's four flag bytes holds the version and the width
	// of the offsets. The second is the kind of frame.
	frameVersion, versionMask = 2, 0x0f
	wideOffsets, offsetsMask  = 0x10, 0x30
	contiguousFrame           = 0

	// metalayersAt is where the metalayers start.
	metalayersAt = 87

	// An entry of the index is a little-endian offset. If its top bit is set, no
	// chunk is stored, and the rest of the top byte names a special value.
	entrySize    = 8
	specialEntry = 0x80
)

// The names of the metalayer that describes an array.
const arrayLayer, oldArrayLayer = "b2nd", "caterva"

// A frame is a stored frame whose header has been read.
type frame struct {
	length      int // decoded, with any padding
	typeSize    int
	chunkLength int    // decoded, of every inner chunk but a short last one
	array       []byte // the content of the array's metalayer, or nil
	chunks      []byte // the inner chunks
	rest        []byte // the index and the trailer

	entries []byte // the decoded index
	unread  int    // the bytes of chunks that no opened chunk has taken up
}

// readFrame reads the header of the frame at the start of src.
func readFrame(src []byte) (frame, error) {
	if !bytes.HasPrefix(src, []byte(magic)) {
		return frame{}, codec.Corruptf("the chunk does not start as a Blosc2 frame does")
	}
	var f frame
	r := reader{rest: src[len(magic):]}
	headerLength := r.read32(tagInt32)
	frameLength := r.read64(tagUint64)
	flags := r.shortString()
	f.length = r.read64(tagInt64)
	chunksLength := r.read64(tagInt64)
	f.typeSize = r.read32(tagInt32)
	r.read32(tagInt32) // the block size, which each inner chunk repeats
	f.chunkLength = r.read32(tagInt32)

	switch {
	case r.failed || len(flags) != 4:
		return frame{}, codec.Corruptf("the frame's header is damaged or cut short")
	case flags[0]&versionMask > frameVersion:
		return frame{}, codec.Unsupportedf("version %d of Blosc2's frames, which is for chunks or blocks of variable length",
			flags[0]&versionMask)
	case flags[0]&offsetsMask != wideOffsets:
		return frame{}, codec.Unsupportedf("a Blosc2 frame whose offsets are not of 64 bits")
	case flags[1] != contiguousFrame:
		return frame{}, codec.Unsupportedf("a sparse Blosc2 frame, whose chunks are other files")
	case frameLength < metalayersAt || frameLength > len(src):
		return frame{}, codec.Corruptf("the frame gives a length of %d bytes, and there are %d", frameLength, len(src))
	case headerLength < metalayersAt || headerLength > frameLength:
		return frame{}, codec.Corruptf("a header of %d bytes in a frame of %d", headerLength, frameLength)
	case chunksLength < 0 || chunksLength > frameLength-headerLength:
		return frame{}, codec.Corruptf("inner chunks of %d bytes in a frame of %d", chunksLength, frameLength)
	case f.length < 0 || f.typeSize < 1:
		return frame{}, codec.Corruptf("the frame holds %d bytes in elements of %d", f.length, f.typeSize)
	}
	f.chunks = src[headerLength:][:chunksLength]
	f.unread = chunksLength
	f.rest = src[headerLength+chunksLength : frameLength]
	var err error
	f.array, err = findArrayLayer(src[:headerLength])
	return f, err
}

// findArrayLayer returns the content of the array's metalayer, or nil if the
// header has none.
func findArrayLayer(header []byte) ([]byte, error) {
	r := reader{rest: header[metalayersAt:]}
	r.expect(tagShortList + 3)
	r.read16(tagUint16) // the length of the names
	for range r.read16(tagMap16) {
		name := string(r.shortString())
		offset := r.read32(tagInt32)
		if name != arrayLayer && name != oldArrayLayer {
			continue
		}
		layer := reader{rest: header}
		layer.bytes(offset)
		content := layer.bytes(layer.read32(tagBytes32))
		if len(content) == 0 {
			return nil, codec.Corruptf("the description of the array is outside the frame's header")
		}
		return content, nil
	}
	if r.failed {
		return nil, codec.Corruptf("the frame's metalayers are damaged")
	}
	return nil, nil
}

// readIndex reads the index, which must list count inner chunks.
func (f *frame) readIndex(out codec.Output, count int) error {
	index, err := bloscchunk.Open2(f.rest, entrySize)
	if err != nil {
		return fmt.Errorf("the index: %w", err)
	}
	if index.Length()%entrySize != 0 || index.Length()/entrySize != count {
		return codec.Corruptf("an index of %d bytes for %d inner chunks", index.Length(), count)
	}
	if entries, ok := index.Plain(); ok {
		f.entries = entries
		return nil
	}
	if index.Length() > max(out.Limit(), entrySize) {
		return codec.TooLarge(uint64(index.Length()), out.Limit())
	}
	f.entries = make([]byte, index.Length())
	if err := index.Decode(out, f.entries, 0, len(f.entries)); err != nil {
		return fmt.Errorf("the index: %w", err)
	}
	return nil
}

// openChunk returns inner chunk i, which must decode to length bytes. Each may
// be opened only once.
func (f *frame) openChunk(i, length int) (bloscchunk.Chunk, error) {
	entry := f.entries[i*entrySize:][:entrySize]
	if top := entry[entrySize-1]; top&specialEntry != 0 {
		return bloscchunk.OpenSpecial(bloscchunk.Special(top&^specialEntry), length, f.typeSize)
	}
	offset := binary.LittleEndian.Uint64(entry)
	if offset > uint64(len(f.chunks)) {
		return bloscchunk.Chunk{}, codec.Corruptf("inner chunk %d starts outside the frame", i)
	}
	chunk, err := bloscchunk.Open2(f.chunks[offset:], f.typeSize)
	if err != nil {
		return chunk, err
	}
	if chunk.Length() != length {
		return chunk, codec.Corruptf("inner chunk %d holds %d bytes, not %d", i, chunk.Length(), length)
	}
	// Chunks that shared their bytes could make the work quadratic.
	f.unread -= chunk.StoredLength()
	if f.unread < 0 {
		return chunk, codec.Corruptf("inner chunks overlap")
	}
	return chunk, nil
}
