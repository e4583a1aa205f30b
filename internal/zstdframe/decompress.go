package zstdframe

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
)

var decoders = sync.Pool{New: func() any {
	dec, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
	return dec
}}

// Decompress fills dst from the frames in src, which must hold exactly that
// much. Its errors are codec.ErrCorrupt.
func Decompress(dst, src []byte) error {
	dec := decoders.Get().(*zstd.Decoder)
	defer decoders.Put(dec)
	got, err := dec.DecodeAll(src, dst[:0:len(dst)])
	if err != nil {
		return codec.Corruptf("zstd frame: %w", err)
	}
	if len(got) != len(dst) {
		return codec.Corruptf("zstd frame holds %d bytes, not %d", len(got), len(dst))
	}
	copy(dst, got)
	return nil
}
