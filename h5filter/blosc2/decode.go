package blosc2

import "github.com/h5filter/h5go/internal/codec"

// decode needs no parameters. Frames with an array occur without a shape in them,
// and plain frames occur with one.
func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	f, err := readFrame(src)
	if err != nil {
		return nil, err
	}
	if f.array != nil {
		return decodeArray(out, &f)
	}
	return decodePlain(out, &f)
}

// decodePlain joins the inner chunks of a frame.
func decodePlain(out codec.Output, f *frame) ([]byte, error) {
	switch {
	case f.length > out.Limit():
		return nil, codec.TooLarge(uint64(f.length), out.Limit())
	case f.length == 0:
		return []byte{}, nil
	case f.chunkLength < 1:
		return nil, codec.Unsupportedf("a Blosc2 frame whose inner chunks are of variable length")
	}
	count := ceilDiv(f.length, f.chunkLength)
	if err := f.readIndex(out, count); err != nil {
		return nil, err
	}
	var dst []byte
	from, to := codec.Wanted(out, f.length)
	for i := range count {
		start := i * f.chunkLength
		end := min(start+f.chunkLength, f.length)
		chunk, err := f.openChunk(i, end-start)
		if err != nil {
			return nil, err
		}
		if content, ok := chunk.Plain(); ok && count == 1 {
			return content, nil
		}
		// Memory is asked for only when a chunk has borne out the frame's header.
		if dst == nil {
			dst, err = out.Get(f.length)
			if err != nil {
				return nil, err
			}
		}
		err = chunk.Decode(out, dst[start:end], max(from, start)-start, min(to, end)-start)
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}
