package zstdframe

import (
	"encoding/binary"

	"github.com/klauspost/compress/huff0"

	"github.com/h5filter/h5go/internal/codec"
)

// slack is how far past the end of literals or a match a fast copy may go.
const slack = 32

type literalsSection struct {
	kind, size int
	oneStream  bool
	body       []byte
}

// splitLiterals splits the literals section off a block.
func splitLiterals(src []byte) (s literalsSection, rest []byte, err error) {
	var padded [8]byte
	copy(padded[:], src)
	fields := binary.LittleEndian.Uint64(padded[:])
	sizeFormat := fields >> 2 & 3
	s.kind, s.oneStream = int(fields&3), sizeFormat == 0
	var start, stored int
	switch {
	case s.kind >= kindCompressed:
		header := huffmanHeader[sizeFormat]
		mask := uint64(1)<<header.width - 1
		start, s.size, stored = header.size, int(fields>>4&mask), int(fields>>(4+header.width)&mask)
	case sizeFormat == 1:
		start, s.size = 2, int(fields&0xffff>>4)
	case sizeFormat == 3:
		start, s.size = 3, int(fields&0xffffff>>4)
	default:
		start, s.size = 1, int(fields&0xff>>3)
	}
	switch s.kind {
	case kindRaw:
		stored = s.size
	case kindRLE:
		stored = 1
	}
	if s.size > maxBlock || start+stored > len(src) {
		return s, nil, errLiterals
	}
	s.body = src[start : start+stored]
	return s, src[start+stored:], nil
}

type literalsDecoder struct {
	table    *huff0.Scratch
	hasTable bool
	buf      [maxBlock + slack]byte
}

// view returns the literals of s. Their spare capacity may be read.
func (d *literalsDecoder) view(s literalsSection) ([]byte, error) {
	if s.kind == kindRaw {
		return s.body, nil
	}
	return d.buf[:s.size], d.decode(d.buf[:s.size], s)
}

// decode fills dst with the literals of s.
func (d *literalsDecoder) decode(dst []byte, s literalsSection) (err error) {
	switch s.kind {
	case kindRaw:
		copy(dst, s.body)
		return nil
	case kindRLE:
		fill(dst, s.body[0])
		return nil
	case kindCompressed:
		if d.table, s.body, err = huff0.ReadTable(s.body, d.table); err != nil {
			return codec.Corruptf("zstd literals: %w", err)
		}
		d.hasTable = true
	}
	if !d.hasTable {
		return errLiterals
	}
	got := dst[:0:len(dst)]
	if s.oneStream {
		got, err = d.table.Decoder().Decompress1X(got, s.body)
	} else {
		got, err = d.table.Decoder().Decompress4X(got, s.body)
	}
	if err != nil {
		return codec.Corruptf("zstd literals: %w", err)
	}
	if len(got) != len(dst) {
		return errLiterals
	}
	return nil
}

// huffmanHeader has the header's size and its fields' width for each size format.
var huffmanHeader = [4]struct{ size, width int }{{3, 10}, {3, 10}, {4, 14}, {5, 18}}
