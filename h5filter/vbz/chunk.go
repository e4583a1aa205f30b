package vbz

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/zstdframe"
)

const headerSize = 4 // the decoded length

// scratch holds the memory for packed integers, on their way to or from zstd.
var scratch = sync.Pool{New: func() any { return new(codec.Buffer) }}

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	s := settingsOf(params)
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := s.checkLength(len(src)); err != nil {
		return nil, codec.Unsupportedf("%w", err)
	}
	if uint64(len(src)) > math.MaxUint32 {
		return nil, fmt.Errorf("%w: %d bytes, and a VBZ chunk holds less than 4 GiB", codec.ErrTooLarge, len(src))
	}

	packed := src
	if s.size != noPacking {
		buffer := scratch.Get().(*codec.Buffer)
		defer scratch.Put(buffer)
		var err error
		packed, err = buffer.Encode(pack, src, params, out.Limit())
		if err != nil {
			return nil, err
		}
	}

	dst, err := out.Get(headerSize + zstdframe.Bound(len(packed)))
	if err != nil {
		return nil, err
	}
	binary.LittleEndian.PutUint32(dst, uint32(len(src)))
	if s.level == noZstd {
		return dst[:headerSize+copy(dst[headerSize:], packed)], nil
	}
	return dst[:headerSize+zstdframe.Compress(dst[headerSize:], packed, s.level)], nil
}

func pack(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	packing := settingsOf(params).packing()
	dst, err := out.Get(packing.Bound(len(src)))
	if err != nil {
		return nil, err
	}
	return dst[:packing.Encode(dst, src)], nil
}

func decode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	s := settingsOf(params)
	if err := s.check(); err != nil {
		return nil, err
	}
	if len(src) < headerSize {
		return nil, codec.Corruptf("%d bytes are too few for the header", len(src))
	}
	claimed, body := uint64(binary.LittleEndian.Uint32(src)), src[headerSize:]
	if claimed > uint64(out.Limit()) {
		return nil, codec.TooLarge(claimed, out.Limit())
	}
	size := int(claimed)
	if err := s.checkLength(size); err != nil {
		return nil, codec.Corruptf("%w", err)
	}

	shortest, longest := size, size
	if s.size != noPacking {
		shortest, longest = s.packing().Lengths(size)
	}
	if s.level != noZstd {
		buffer := scratch.Get().(*codec.Buffer)
		defer scratch.Put(buffer)
		var err error
		body, err = buffer.Decode(decompress, body, nil, longest, 0, nil)
		if errors.Is(err, codec.ErrTooLarge) {
			return nil, codec.Corruptf("the zstd frame holds more than the %d bytes that the header claims", size)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(body) < shortest || len(body) > longest {
		return nil, codec.Corruptf("%d bytes cannot stand for the %d that the header claims", len(body), size)
	}

	dst, err := out.Get(size)
	if err != nil {
		return nil, err
	}
	if s.size == noPacking {
		copy(dst, body)
		return dst, nil
	}
	return dst, s.packing().Decode(dst, body)
}

func decompress(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	return zstdframe.Decode(out, src)
}
