package zstdframe

import (
	"github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
)

// The kinds of block, and of literals.
const (
	kindRaw = iota
	kindRLE
	kindCompressed
	kindTreeless // literals that use the last Huffman table again
)

const (
	maxBlock        = 128 << 10
	blockHeaderSize = 3
	checksumSize    = 4
)

var (
	errTruncated = codec.Corruptf("the zstd frame is cut short")
	errLongBlock = codec.Corruptf("a zstd block is longer than the format allows")
	errLiterals  = codec.Corruptf("a zstd block has bad literals")
	errTable     = codec.Corruptf("a zstd block has a bad table")
	errSequences = codec.Corruptf("a zstd block has bad sequences")
	errDistance  = codec.Corruptf("a match reaches back before the start of its zstd frame")
)

func readHeader(src []byte) (h zstd.Header, err error) {
	if err := h.Decode(src); err != nil {
		return h, codec.Corruptf("zstd frame header: %w", err)
	}
	return h, nil
}

type block struct {
	kind int
	size int // the decoded length, or maxBlock where only decoding tells
	body []byte
	last bool
}

// nextBlock splits the first block off src.
func nextBlock(src []byte) (b block, rest []byte, err error) {
	if len(src) < blockHeaderSize {
		return b, nil, errTruncated
	}
	header := int(src[0]) | int(src[1])<<8 | int(src[2])<<16
	b = block{kind: header >> 1 & 3, size: header >> 3, last: header&1 != 0}
	stored := b.size
	switch {
	case b.kind > kindCompressed || b.size > maxBlock:
		return b, nil, codec.Corruptf("a zstd block has a bad header")
	case b.kind == kindRLE:
		stored = 1
	case b.kind == kindCompressed:
		b.size = maxBlock
	}
	if src = src[blockHeaderSize:]; stored > len(src) {
		return b, nil, errTruncated
	}
	b.body = src[:stored:stored]
	return b, src[stored:], nil
}

// A summary is what the headers of one or more frames say.
type summary struct {
	least, most uint64 // bounds on the decoded length
}

// survey walks the headers of all frames and blocks in src.
func survey(src []byte) (s summary, err error) {
	for {
		if src, err = s.addFrame(src); err != nil || len(src) == 0 {
			return s, err
		}
	}
}

func (s *summary) addFrame(src []byte) (rest []byte, err error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	src = src[h.HeaderSize:]
	if h.Skippable {
		return skip(src, uint64(h.SkippableSize))
	}
	var most uint64
	for b := (block{}); !b.last; {
		if b, src, err = nextBlock(src); err != nil {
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
		return skip(src, checksumSize)
	}
	return src, nil
}

func skip(src []byte, n uint64) ([]byte, error) {
	if n > uint64(len(src)) {
		return nil, errTruncated
	}
	return src[n:], nil
}
