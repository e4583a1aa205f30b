package zstdframe

import (
	"errors"
	"io"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/unsized"
)

// Decompress fills dst from the frames in src, which must hold exactly that
// much. Its errors are codec.ErrCorrupt.
func Decompress(dst, src []byte) error {
	return unsized.Fill(dst, src, decompress)
}

// Decode returns the content of the frames in src, in memory from out. The
// frames need not record their sizes.
func Decode(out codec.Output, src []byte) ([]byte, error) {
	s, err := survey(src)
	if err != nil {
		return nil, err
	}
	if s.least > uint64(out.Limit()) {
		return nil, codec.TooLarge(s.least, out.Limit())
	}
	if s.least < s.most {
		return unsized.Decode(out, src, s.most, decompress)
	}
	dst, err := codec.Claimed(out, s.most)
	if err != nil {
		return nil, err
	}
	return dst, Decompress(dst, src)
}

var libraryDecoders = sync.Pool{New: func() any {
	// The window is dst itself, so a frame may declare any.
	dec, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true),
		zstd.WithDecoderMaxWindow(math.MaxUint32))
	if err != nil {
		panic(err) // the options are constant
	}
	return dec
}}

// decompress returns the length decoded, or io.ErrShortBuffer if dst is too short.
func decompress(dst, src []byte) (int, error) {
	dec := libraryDecoders.Get().(*zstd.Decoder)
	defer libraryDecoders.Put(dec)
	got, err := dec.DecodeAll(src, dst[:0:len(dst)])
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return 0, io.ErrShortBuffer
	}
	if err != nil {
		return 0, codec.Corruptf("zstd frame: %w", err)
	}
	if len(got) > 0 && &got[0] != &dst[0] {
		copy(dst, got)
	}
	return len(got), nil
}
