package blosc

import (
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/bloscchunk"
)

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	settings := bloscchunk.ReadSettings(params)
	if err := settings.Check(); err != nil {
		return nil, err
	}
	if err := checkLength(len(src)); err != nil {
		return nil, err
	}
	elemSize := 1
	if len(params) > paramElemSize {
		elemSize = bloscchunk.HeaderElemSize(int(params[paramElemSize]))
	}
	p := plan(settings, len(src), elemSize)
	dst, err := out.Get(p.Room(len(src)))
	if err != nil {
		return nil, err
	}
	n, err := bloscchunk.Compress(out, p, dst, bloscchunk.Bytes(src))
	if err != nil {
		return nil, err
	}
	if !p.Shrank(n, len(src)) {
		n = p.Store(dst, src)
	}
	return dst[:n], nil
}

// plan returns how to write a chunk of n bytes.
func plan(s bloscchunk.Settings, n, elemSize int) bloscchunk.Plan {
	p := bloscchunk.Plan{
		Format:   bloscchunk.Blosc1,
		Settings: s,
		ElemSize: elemSize,
		// One Zstandard frame costs less, and changes its tables between planes anyway.
		Split: s.Codec != bloscchunk.Zstd,
	}
	p.Block = p.EvenBlock(n, p.BlockTarget())
	return p
}

func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	chunk, err := bloscchunk.Open1(src, out.Limit())
	if err != nil {
		return nil, err
	}
	if content, ok := chunk.Plain(); ok {
		return content, nil
	}
	dst, err := out.Get(chunk.Length())
	if err != nil {
		return nil, err
	}
	from, to := codec.Wanted(out, len(dst))
	if err := chunk.Decode(out, dst, from, to); err != nil {
		return nil, err
	}
	return dst, nil
}
