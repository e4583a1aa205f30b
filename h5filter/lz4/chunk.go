package lz4

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/lz4block"
	"github.com/h5filter/h5go/internal/compress/lz77"
)

const (
	blockSizeAt = 8 // after the decoded length
	headerSize  = 12
	prefixSize  = 4 // a block's stored length
)

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	size, err := blockSize(params)
	if err != nil {
		return nil, err
	}
	err = checkLength(len(src))
	if err != nil {
		return nil, err
	}
	blocks := (len(src) + size - 1) / size
	longest := min(size, len(src))
	// No block is stored in more than its length, but one may take more on the way.
	spare := lz77.RoomLZ4(longest) - longest
	dst, err := out.Get(headerSize + blocks*prefixSize + len(src) + spare)
	if err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint64(dst, uint64(len(src)))
	binary.BigEndian.PutUint32(dst[blockSizeAt:], uint32(longest))
	end := headerSize
	for block := range slices.Chunk(src, size) {
		n, err := encodeBlock(out, dst[end+prefixSize:], block)
		if err != nil {
			return nil, err
		}
		binary.BigEndian.PutUint32(dst[end:], uint32(n))
		end += prefixSize + n
	}
	return dst[:end], nil
}

// encodeBlock stores block in dst and returns its stored length. That length
// alone tells a raw block, so a compressed one has to be strictly shorter.
func encodeBlock(out codec.Output, dst, block []byte) (int, error) {
	n, err := lz77.EncodeLZ4(out, dst, block)
	if err != nil || n < len(block) {
		return n, err
	}
	return copy(dst, block), nil
}

// decode ignores bytes after the last block, as the C filter does.
func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	if bytes.HasPrefix(src, frameMagic) {
		return decodeFrame(out, src)
	}
	if len(src) < headerSize {
		return nil, codec.Corruptf("%d bytes are too few for the header", len(src))
	}
	total, size := binary.BigEndian.Uint64(src), int(binary.BigEndian.Uint32(src[blockSizeAt:]))
	src = src[headerSize:]
	switch {
	case total > uint64(out.Limit()):
		return nil, codec.TooLarge(total, out.Limit())
	case total > lz4block.MaxRatio*uint64(len(src)):
		return nil, codec.Corruptf("%d bytes cannot hold the %d that the header claims", len(src), total)
	case total > 0 && size == 0:
		return nil, codec.Corruptf("the block size is 0")
	}
	dst, err := out.Get(int(total))
	if err != nil {
		return nil, err
	}
	for block := range slices.Chunk(dst, max(size, 1)) {
		src, err = decodeBlock(block, src)
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

// decodeBlock fills block from the start of src and returns the rest of src.
func decodeBlock(block, src []byte) ([]byte, error) {
	if len(src) < prefixSize {
		return nil, codec.Corruptf("the chunk ends before its last block")
	}
	n, src := int(binary.BigEndian.Uint32(src)), src[prefixSize:]
	if n > len(src) {
		return nil, codec.Corruptf("a block of %d bytes is cut off after %d", n, len(src))
	}
	if n == len(block) {
		copy(block, src)
		return src[n:], nil
	}
	return src[n:], lz4block.Decompress(block, src[:n])
}
