package zstdframe

import (
	"errors"
	"io"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/unsized"
)

// MaxRatio is the most bytes that one stored byte stands for: four can mean a block of 128 KiB.
const MaxRatio = 128 << 10 / 4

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

// A decoder holds what a block may take over from the blocks before it.
type decoder struct {
	literals  literalsDecoder
	sequences sequenceDecoder
	library   *zstd.Decoder
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decompress returns the length decoded, or io.ErrShortBuffer if dst is too short.
func decompress(dst, src []byte) (total int, err error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	for {
		h, err := readHeader(src)
		if err != nil {
			return 0, err
		}
		var n int
		switch {
		case h.Skippable:
			src, err = skip(src[h.HeaderSize:], uint64(h.SkippableSize))
		case h.HasCheckSum || h.DictionaryID != 0:
			n, err = d.delegate(dst[total:], src)
			src = nil
		default:
			n, src, err = d.frame(dst[total:], src, &h)
		}
		if total += n; err != nil || len(src) == 0 {
			return total, err
		}
	}
}

// frame decodes the frame at the start of src, and returns what follows it.
func (d *decoder) frame(dst, src []byte, h *zstd.Header) (n int, rest []byte, err error) {
	d.literals.hasTable = false
	d.sequences.reset()
	rest = src[h.HeaderSize:]
	for b := (block{}); !b.last; {
		if b, rest, err = nextBlock(rest); err != nil {
			return 0, nil, err
		}
		end := n + b.size
		switch {
		case b.kind == kindCompressed:
			n, err = d.block(dst[:min(end, len(dst))], n, src[:len(src)-len(rest)], b.body)
			if errors.Is(err, io.ErrShortBuffer) && end <= len(dst) {
				err = errLongBlock
			}
		case end > len(dst):
			err = io.ErrShortBuffer
		case b.kind == kindRLE:
			n += fill(dst[n:end], b.body[0])
		default:
			n += copy(dst[n:], b.body)
		}
		if err != nil {
			return 0, nil, err
		}
	}
	if h.HasFCS && h.FrameContentSize != uint64(n) {
		return 0, nil, codec.Corruptf("a zstd frame claims %d bytes and holds %d", h.FrameContentSize, n)
	}
	return n, rest, nil
}

// block decodes a compressed block, whose body is the end of frame, to dst[pos:].
// It returns the new position.
func (d *decoder) block(dst []byte, pos int, frame, body []byte) (int, error) {
	section, rest, err := splitLiterals(body)
	if err != nil {
		return 0, err
	}
	if section.size > len(dst)-pos {
		return 0, io.ErrShortBuffer
	}
	count, rest, err := splitCount(rest)
	if err != nil {
		return 0, err
	}
	if count == 0 {
		if len(rest) > 0 {
			return 0, errSequences
		}
		return pos + section.size, d.literals.decode(dst[pos:][:section.size], section)
	}
	literals, err := d.literals.view(section)
	if err != nil {
		return 0, err
	}
	if rest, err = d.sequences.readTables(rest); err != nil {
		return 0, err
	}
	return d.sequences.run(dst, pos, literals, frame, len(frame)-len(rest), count)
}

func fill(dst []byte, value byte) int {
	if len(dst) > 0 {
		dst[0] = value
		copyMatch(dst, 1, 1, len(dst)-1)
	}
	return len(dst)
}

// delegate has the library read frames of the kinds that no HDF5 filter writes.
// It is not used for all, because it copies runs one byte at a time.
func (d *decoder) delegate(dst, src []byte) (n int, err error) {
	if d.library == nil {
		// The window is dst itself, so a frame may declare a large one.
		d.library, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true),
			zstd.WithDecoderMaxWindow(math.MaxUint32))
		if err != nil {
			return 0, err
		}
	}
	got, err := d.library.DecodeAll(src, dst[:0:len(dst)])
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return 0, io.ErrShortBuffer
	}
	if err != nil {
		return 0, codec.Corruptf("zstd frame: %w", err)
	}
	return copy(dst, got), nil
}
