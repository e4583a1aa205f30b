package blosc2

import "encoding/binary"

// A frame's header and trailer are MessagePack. Every value in them has a fixed
// width, so these few tags are all that is needed. Numbers are big-endian.
const (
	tagShortList   = 0x90 // plus the number of items
	tagShortString = 0xa0 // plus the length
	tagFalse       = 0xc2
	tagBytes32     = 0xc6
	tagUint16      = 0xcd
	tagUint32      = 0xce
	tagUint64      = 0xcf
	tagInt16       = 0xd1
	tagInt32       = 0xd2
	tagInt64       = 0xd3
	tagExtension16 = 0xd8 // a type byte and 16 more
	tagString32    = 0xdb
	tagList16      = 0xdc
	tagMap16       = 0xde

	maxShortList   = 15
	maxShortString = 31
)

func append16(dst []byte, tag byte, n int) []byte {
	return binary.BigEndian.AppendUint16(append(dst, tag), uint16(n))
}

func append32(dst []byte, tag byte, n int) []byte {
	return binary.BigEndian.AppendUint32(append(dst, tag), uint32(n))
}

func append64(dst []byte, tag byte, n int) []byte {
	return binary.BigEndian.AppendUint64(append(dst, tag), uint64(n))
}

func appendShortString(dst []byte, s string) []byte {
	return append(append(dst, tagShortString+byte(len(s))), s...)
}

// A reader takes values from the start of rest. Once one is missing or has the
// wrong tag, failed is set and the others are zero.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) bytes(n int) []byte {
	if r.failed || n < 0 || n > len(r.rest) {
		r.failed = true
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// untagged reads an unsigned number of width bytes.
func (r *reader) untagged(width int) int {
	n := 0
	for _, b := range r.bytes(width) {
		n = n<<8 | int(b)
	}
	return n
}

func (r *reader) expect(tag byte) {
	if r.untagged(1) != int(tag) {
		r.failed = true
	}
}

func (r *reader) read16(tag byte) int {
	r.expect(tag)
	return r.untagged(2)
}

func (r *reader) read32(tag byte) int {
	r.expect(tag)
	return int(int32(r.untagged(4)))
}

func (r *reader) read64(tag byte) int {
	r.expect(tag)
	return r.untagged(8)
}

func (r *reader) shortString() []byte {
	length := r.untagged(1) - tagShortString
	if length > maxShortString {
		r.failed = true
	}
	return r.bytes(length)
}
