package bzip2

import (
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"
	"sync"

	dsnet "github.com/dsnet/compress/bzip2"

	"github.com/h5filter/h5go/internal/codec"
)

// An encoder is a writer for one level, and the buffer that it writes to.
type encoder struct {
	writer *dsnet.Writer
	stream bytes.Buffer
}

// encoders holds a pool for each level, since a writer cannot change its own.
var encoders [maxLevel + 1]sync.Pool

func encode(out codec.Output, src []byte, params []uint32) ([]byte, error) {
	level, err := levelOf(params)
	if err != nil {
		return nil, err
	}
	e, ok := encoders[level].Get().(*encoder)
	if !ok {
		e = new(encoder)
		e.writer, err = dsnet.NewWriter(&e.stream, &dsnet.WriterConfig{Level: level})
		if err != nil {
			return nil, err
		}
	}
	defer encoders[level].Put(e)
	if err := e.compress(src); err != nil {
		return nil, err
	}
	dst, err := out.Get(e.stream.Len())
	if err != nil {
		return nil, err
	}
	copy(dst, e.stream.Bytes())
	return dst, nil
}

func (e *encoder) compress(src []byte) error {
	e.stream.Reset()
	if err := e.writer.Reset(&e.stream); err != nil {
		return err
	}
	if _, err := e.writer.Write(src); err != nil {
		return err
	}
	return e.writer.Close()
}

// A stream does not record its decoded length. Where nothing else tells it, the
// output starts at usualRatio times the stream's length, and doubles.
const usualRatio = 8

// levelBytes is the size of a block at level 1.
const levelBytes = 100_000

// decode reads all the streams in src. The C filter reads one and ignores what
// follows, so where the whole does not make the chunk, the first stream may.
func decode(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	result, err := decodeStreams(out, src)
	tooLong := out.Expected() > 0 && len(result) > out.Expected()
	if err == nil && !tooLong {
		return result, nil
	}
	end := streamEnd(src)
	if end == len(src) {
		return result, err
	}
	return decodeStreams(out, src[:end])
}

func decodeStreams(out codec.Output, src []byte) ([]byte, error) {
	dst, err := out.Get(min(cmp.Or(out.Expected(), usualRatio*len(src)), out.Limit()))
	if err != nil {
		return nil, err
	}
	// A reader cannot be reused, and allocates by the level in the stream's
	// header. For a small chunk that costs more than the decoding does.
	stream := withLevel(src, 1+len(dst)/levelBytes)
	if stream != nil {
		result, err := readAll(out, dst, stream)
		if !errors.Is(err, codec.ErrCorrupt) {
			return result, err
		}
	}
	return readAll(out, dst, bytes.NewReader(src))
}

// withLevel returns the stream src with a lower level in its header, or nil if
// level is no lower. It reads as before, unless a block is too large for it.
func withLevel(src []byte, level int) io.Reader {
	const at = len("BZh")
	if len(src) <= at || src[at] > '0'+maxLevel || int(src[at]) <= '0'+level {
		return nil
	}
	header := append(src[:at:at], byte('0'+level))
	return io.MultiReader(bytes.NewReader(header), bytes.NewReader(src[at+1:]))
}

// readAll decodes a stream into dst, or into a longer output if it has to.
func readAll(out codec.Output, dst []byte, stream io.Reader) ([]byte, error) {
	reader := bzip2.NewReader(stream)
	var probe [1]byte // finds the end without growing an output that is just full
	for end := 0; ; {
		room := dst[end:]
		if len(room) == 0 {
			room = probe[:]
		}
		n, err := reader.Read(room)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, codec.Corruptf("%w", err)
		}
		if end+n > len(dst) {
			grown, err := grow(out, dst)
			if err != nil {
				return nil, err
			}
			dst, grown[end] = grown, probe[0]
		}
		end += n
		if err != nil {
			return dst[:end], nil
		}
	}
}

// grow returns a longer output that starts with the content of full.
func grow(out codec.Output, full []byte) ([]byte, error) {
	size := min(2*len(full), out.Limit())
	size = max(size, len(full)+1) // at the limit, this is refused
	dst, err := codec.Claimed(out, uint64(size))
	copy(dst, full)
	return dst, err
}
