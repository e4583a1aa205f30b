package lz4

import (
	"bytes"
	"errors"
	"io"

	"github.com/pierrec/lz4/v4"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/lz4block"
	"github.com/h5filter/h5go/internal/compress/unsized"
)

// frameMagic starts the LZ4 frame format. As the start of the filter's own
// header it would claim some 300 petabytes, so the two cannot be confused.
var frameMagic = []byte{0x04, 0x22, 0x4d, 0x18}

func decodeFrame(out codec.Output, src []byte) ([]byte, error) {
	return unsized.Decode(out, src, lz4block.MaxRatio*uint64(len(src)), readFrame)
}

// readFrame returns the length that it decoded, or io.ErrShortBuffer.
func readFrame(dst, src []byte) (int, error) {
	reader := lz4.NewReader(bytes.NewReader(src))
	defer reader.Reset(nil) // gives its buffers back to the library's pool
	n, err := reader.Read(dst)
	if err == nil {
		// dst is full, so the frame must end here.
		var more int
		more, err = reader.Read(make([]byte, 1))
		if more > 0 {
			return 0, io.ErrShortBuffer
		}
	}
	if !errors.Is(err, io.EOF) {
		return 0, codec.Corruptf("the chunk is an LZ4 frame, and damaged: %w", err)
	}
	return n, nil
}
