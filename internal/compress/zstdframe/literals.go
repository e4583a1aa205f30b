package zstdframe

import "encoding/binary"

// A literalsSection is the first section of a compressed block (section 3.1.1.3.1).
type literalsSection struct {
	kind      int
	size      int // when decoded
	oneStream bool
	body      region
}

// A literalsFormat is a layout of the section's header (section 3.1.1.3.1.1).
type literalsFormat struct {
	headerSize int
	sizeShift  uint8 // the bits before the decoded size
	sizeBits   uint8 // its width, and that of the stored size, which follows if there is one
}

// The layouts, by Size_Format. In the shortest, the size takes over one of that field's two bits.
var (
	plainFormats   = [4]literalsFormat{{1, 3, 5}, {2, 4, 12}, {1, 3, 5}, {3, 4, 20}}
	huffmanFormats = [4]literalsFormat{{3, 4, 10}, {3, 4, 10}, {4, 4, 14}, {5, 4, 18}}
)

// splitLiterals splits the literals section off a block.
func splitLiterals(src region) (s literalsSection, rest region, err error) {
	var padded [8]byte
	copy(padded[:], src.bytes())
	header := binary.LittleEndian.Uint64(padded[:])
	kind, fields := lowBits(header, 2)
	sizeFormat, _ := lowBits(fields, 2)

	format := plainFormats[sizeFormat]
	if kind >= kindCompressed {
		format = huffmanFormats[sizeFormat]
	}
	size, fields := lowBits(header>>format.sizeShift, format.sizeBits)
	var stored uint32
	switch kind {
	case kindRaw:
		stored = size
	case kindRLE:
		stored = 1
	default:
		stored, _ = lowBits(fields, format.sizeBits)
	}

	whole, rest, ok := src.cut(format.headerSize + int(stored))
	if !ok || size > maxBlock {
		return s, rest, errLiterals
	}
	s = literalsSection{kind: int(kind), size: int(size), oneStream: sizeFormat == 0, body: whole.skip(format.headerSize)}
	return s, rest, nil
}

type literalsDecoder struct {
	huffman huffmanDecoder
	hasCode bool
	buf     [maxBlock + slack]byte
}

// reset prepares for a new frame.
func (d *literalsDecoder) reset() { d.hasCode = false }

// view returns the literals of s. Their spare capacity may be read.
func (d *literalsDecoder) view(s literalsSection) ([]byte, error) {
	if s.kind == kindRaw {
		return s.body.bytes(), nil
	}
	literals := d.buf[:s.size]
	return literals, d.decode(literals, s)
}

// decode fills dst with the literals of s.
func (d *literalsDecoder) decode(dst []byte, s literalsSection) (err error) {
	streams := s.body
	switch s.kind {
	case kindRaw:
		copy(dst, s.body.bytes())
		return nil
	case kindRLE:
		fill(dst, s.body.bytes()[0])
		return nil
	case kindCompressed:
		streams, err = d.huffman.readCode(s.body)
		if err != nil {
			return err
		}
		d.hasCode = true
	}
	if !d.hasCode {
		return errLiterals
	}
	return d.huffman.decode(dst, streams, s.oneStream)
}
