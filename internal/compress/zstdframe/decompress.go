package zstdframe

import (
	"errors"
	"io"
	"math"
	"slices"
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
	// Damage is left for Decompress to find again, so that its error does not depend on timing.
	if worthSharing(out, dst, src) && decompressShared(out, dst, src) == nil {
		return dst, nil
	}
	return dst, Decompress(dst, src)
}

// A decoder holds what a block may take over from the blocks before it.
type decoder struct {
	literals  literalsDecoder
	sequences sequenceDecoder
	library   *zstd.Decoder
	list      []sequence // of the block that the decoder has prepared
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decompress returns the length decoded, or io.ErrShortBuffer if dst is too short.
func decompress(dst, src []byte) (total int, err error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	src = slices.Clip(src) // fast copies of raw literals may read up to the capacity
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
		total += n
		if err != nil || len(src) == 0 {
			return total, err
		}
	}
}

// frame decodes the frame at the start of src (section 3.1.1). It returns the
// length decoded, and what follows the frame.
func (d *decoder) frame(dst, src []byte, h *zstd.Header) (n int, after []byte, err error) {
	d.literals.reset()
	d.sequences.reset()
	rest := region{src, h.HeaderSize}
	var b block
	for !b.last {
		b, rest, err = nextBlock(rest)
		if err != nil {
			return 0, nil, err
		}
		n, err = d.block(dst, n, b)
		if err != nil {
			return 0, nil, err
		}
	}
	if h.HasFCS && h.FrameContentSize != uint64(n) {
		return 0, nil, codec.Corruptf("a zstd frame claims %d bytes and holds %d", h.FrameContentSize, n)
	}
	return n, rest.bytes(), nil
}

// block decodes a block to dst[pos:], and returns the new position.
func (d *decoder) block(dst []byte, pos int, b block) (int, error) {
	end := pos + b.size
	switch {
	case b.kind == kindCompressed:
		pos, err := d.compressedBlock(dst[:min(end, len(dst))], pos, b.body)
		if errors.Is(err, io.ErrShortBuffer) && end <= len(dst) {
			return 0, errLongBlock
		}
		return pos, err
	case end > len(dst):
		return 0, io.ErrShortBuffer
	case b.kind == kindRLE:
		fill(dst[pos:end], b.body.bytes()[0])
	default:
		copy(dst[pos:end], b.body.bytes())
	}
	return end, nil
}

// compressedBlock is block for the body of a compressed one (section 3.1.1.3).
func (d *decoder) compressedBlock(dst []byte, pos int, body region) (int, error) {
	s, err := splitSections(body)
	if err != nil {
		return 0, err
	}
	if s.literals.size > len(dst)-pos {
		return 0, io.ErrShortBuffer
	}
	if s.count == 0 {
		end := pos + s.literals.size
		return end, d.literals.decode(dst[pos:end], s.literals)
	}
	literals, err := d.literals.view(s.literals)
	if err != nil {
		return 0, err
	}
	stream, err := d.sequences.readTables(s.sequences)
	if err != nil {
		return 0, err
	}
	out := output{dst: dst, pos: pos, literals: literals}
	err = d.sequences.run(&out, stream, s.count)
	return out.pos, err
}

// sections are the parts of a compressed block.
type sections struct {
	literals  literalsSection
	count     int    // of the sequences
	sequences region // their tables and their stream
}

func splitSections(body region) (s sections, err error) {
	var rest region
	s.literals, rest, err = splitLiterals(body)
	if err != nil {
		return s, err
	}
	s.count, s.sequences, err = splitCount(rest)
	if err == nil && (s.count == 0) != (s.sequences.len() == 0) {
		err = errSequences
	}
	return s, err
}

// delegate has the library read frames of the kinds that no HDF5 filter writes.
// It is not used for all, because it is slower: see BenchmarkDecompress.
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
