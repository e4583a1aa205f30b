package blosc2

import (
	"encoding/binary"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
	"github.com/h5filter/h5go/internal/grid"
)

const (
	// maxHeader is more than the header's length with any array that we write.
	maxHeader = 320
	// indexLength is the length of an index with one entry.
	indexLength = 32 + entrySize
	// trailer has a version, no metalayers, its own length and no fingerprint.
	trailer = "\x94\x01" + "\x93\xcd\x00\x06\xde\x00\x00\xdc\x00\x00" + "\xce\x00\x00\x00\x23" +
		"\xd8\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

// encode writes a frame of one inner chunk, which is all that the C filters read
// of a plain frame.
func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	l, err := newLayout(params, len(src))
	if err != nil {
		return nil, err
	}
	dst, err := out.Get(maxHeader + l.plan.Room(l.length) + indexLength + len(trailer))
	if err != nil {
		return nil, err
	}
	// The header's length does not depend on the numbers in it.
	start := len(l.appendHeader(dst[:0], extents{}))

	var entry [entrySize]byte
	e := extents{header: start}
	if len(src) > 0 && src[0] == 0 && bloscchunk.IsRun(src) {
		entry[entrySize-1] = specialEntry | byte(bloscchunk.Zeros)
	} else {
		e.chunk, err = l.writeChunk(out, dst[start:], src)
		if err != nil {
			return nil, err
		}
	}
	e.decoded = l.length
	e.frame = start + e.chunk
	index := bloscchunk.Plan{Format: bloscchunk.Blosc2, ElemSize: entrySize, Block: entrySize}
	e.frame += index.Store(dst[e.frame:], entry[:])
	e.frame += copy(dst[e.frame:], trailer)
	l.appendHeader(dst[:0], e)
	return dst[:e.frame], nil
}

// writeChunk writes the inner chunk, and returns its length.
func (l *layout) writeChunk(out codec.Output, dst, src []byte) (n int, err error) {
	if l.array.rank == 0 {
		n, err = bloscchunk.Compress(out, l.plan, dst, bloscchunk.Bytes(src))
	} else {
		n, err = bloscchunk.Compress(out, l.plan, dst, gathering{l.array, l.length, src})
	}
	if err != nil || l.plan.Shrank(n, len(src)) {
		return n, err
	}
	l.avoidPadding()
	return l.plan.Store(dst, src), nil
}

// gathering is the bloscchunk.Source that cuts an array into its blocks.
type gathering struct {
	array
	padded int // the length of all blocks
	src    []byte
}

func (g gathering) Len() int { return g.padded }

func (g gathering) Block(w *bloscchunk.Scratch, start, n int) []byte {
	whole := box{count: g.shape}
	padded := g.tileAt(&whole, &g.block, start/n)
	inside, _ := g.clip(&padded, &whole)
	from, to := g.span(&inside)
	if inside == padded && to-from == n {
		return g.src[from:to]
	}
	block := w.Plain(n)
	if inside != padded {
		clear(block)
	}
	size := g.elemSize
	grid.Rows(g.toGrid(&inside), g.toGrid(&padded), g.toGrid(&whole), func(inBlock, inArray, count int) {
		copy(block[inBlock*size:], g.src[inArray*size:][:count*size])
	})
	return block
}

// extents are the lengths that a frame's header records.
type extents struct{ frame, header, chunk, decoded int }

// appendHeader appends a frame's header.
func (l *layout) appendHeader(dst []byte, e extents) []byte {
	const (
		levelShift   = 4
		defaultSplit = 3
		threads      = 1
	)
	dst = append(dst, magic...)
	dst = append32(dst, tagInt32, e.header)
	dst = append64(dst, tagUint64, e.frame)
	method := byte(l.plan.Level)<<levelShift | byte(l.plan.Codec)
	dst = append(dst, tagShortString+4, frameVersion|wideOffsets, contiguousFrame, method, defaultSplit)
	dst = append64(dst, tagInt64, e.decoded)
	dst = append64(dst, tagInt64, e.chunk)
	dst = append32(dst, tagInt32, l.typeSize)
	dst = append32(dst, tagInt32, l.plan.Block)
	dst = append32(dst, tagInt32, e.decoded) // of each inner chunk
	dst = append16(dst, tagInt16, threads)   // to compress with
	dst = append16(dst, tagInt16, threads)   // to decompress with
	dst = append(dst, tagFalse)              // the trailer has no metalayers

	// Six filters, the codec, and their options.
	const filters = 6
	methods := [16]byte{filters - 1: byte(l.plan.Shuffle), filters: byte(l.plan.Codec)}
	dst = append(dst, tagExtension16, filters)
	dst = append(dst, methods[:]...)
	return l.appendMetalayers(dst)
}

// appendMetalayers appends a list of three: the length of all that comes before
// the third, a map from each name to its content's offset, and the contents.
func (l *layout) appendMetalayers(header []byte) []byte {
	const (
		withoutNames = 7
		withName     = withoutNames + 1 + len(arrayLayer) + 5
		contentAt    = metalayersAt + withName + 3
	)
	header = append(header, tagShortList+3)
	if l.array.rank == 0 {
		header = append16(header, tagUint16, withoutNames)
		header = append16(header, tagMap16, 0)
		return append16(header, tagList16, 0)
	}
	header = append16(header, tagUint16, withName)
	header = append16(header, tagMap16, 1)
	header = appendShortString(header, arrayLayer)
	header = append32(header, tagInt32, contentAt)
	header = append16(header, tagList16, 1)

	header = append32(header, tagBytes32, 0)
	start := len(header)
	header = l.array.appendTo(header)
	binary.BigEndian.PutUint32(header[start-4:], uint32(len(header)-start))
	return header
}
