package zstdframe

import (
	"github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
)

// The kinds of block (section 3.1.1.2.2), and of literals (section 3.1.1.3.1.1).
const (
	kindRaw = iota
	kindRLE // one byte, repeated
	kindCompressed
	kindTreeless // literals that use the last Huffman code again
)

const (
	maxBlock        = 128 << 10
	blockHeaderSize = 3
	checksumSize    = 4
)

var (
	errTruncated   = codec.Corruptf("the zstd frame is cut short")
	errBlockHeader = codec.Corruptf("a zstd block has a bad header")
	errLongBlock   = codec.Corruptf("a zstd block is longer than the format allows")
	errLiterals    = codec.Corruptf("a zstd block has bad literals")
	errTable       = codec.Corruptf("a zstd block has a bad table")
	errSequences   = codec.Corruptf("a zstd block has bad sequences")
	errDistance    = codec.Corruptf("a match reaches back before the start of its zstd frame")
)

// readHeader reads the header of a frame (section 3.1.1.1) or a skippable frame (section 3.1.2).
func readHeader(src []byte) (h zstd.Header, err error) {
	if err := h.Decode(src); err != nil {
		return h, codec.Corruptf("zstd frame header: %w", err)
	}
	return h, nil
}

type block struct {
	kind int
	size int // the decoded length, or maxBlock where only decoding tells
	body region
	last bool
}

// nextBlock splits the first block off src (section 3.1.1.2).
func nextBlock(src region) (b block, rest region, err error) {
	header, rest, ok := src.cut(blockHeaderSize)
	if !ok {
		return b, rest, errTruncated
	}
	bytes := header.bytes()
	fields := uint64(bytes[0]) | uint64(bytes[1])<<8 | uint64(bytes[2])<<16
	last, fields := lowBits(fields, 1)
	kind, size := lowBits(fields, 2)
	if kind > kindCompressed || size > maxBlock {
		return b, rest, errBlockHeader
	}

	b = block{kind: int(kind), size: int(size), last: last == 1}
	stored := b.size
	switch b.kind {
	case kindRLE:
		stored = 1
	case kindCompressed:
		b.size = maxBlock
	}
	b.body, rest, ok = rest.cut(stored)
	if !ok {
		return b, rest, errTruncated
	}
	return b, rest, nil
}

// A summary is what the headers of one or more frames say.
type summary struct {
	least, most uint64 // bounds on the decoded length
}

// survey walks the headers of all frames and blocks in src.
func survey(src []byte) (s summary, err error) {
	for {
		src, err = s.addFrame(src)
		if err != nil || len(src) == 0 {
			return s, err
		}
	}
}

// addFrame adds the frame at the start of src, and returns what follows it.
func (s *summary) addFrame(src []byte) ([]byte, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	rest := region{src, h.HeaderSize}
	if h.Skippable {
		return skip(rest.bytes(), uint64(h.SkippableSize))
	}
	var most uint64
	var b block
	for !b.last {
		b, rest, err = nextBlock(rest)
		if err != nil {
			return nil, err
		}
		most += uint64(b.size)
	}
	if h.HasFCS {
		if h.FrameContentSize > most {
			return nil, codec.Corruptf("a zstd frame claims %d bytes, and its blocks hold at most %d", h.FrameContentSize, most)
		}
		most = h.FrameContentSize
		s.least += most
	}
	s.most += most
	if h.HasCheckSum {
		return skip(rest.bytes(), checksumSize)
	}
	return rest.bytes(), nil
}

func skip(src []byte, n uint64) ([]byte, error) {
	if n > uint64(len(src)) {
		return nil, errTruncated
	}
	return src[n:], nil
}
