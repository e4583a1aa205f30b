package zlibstream

import (
	"encoding/binary"
	"io"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/lzparse"
)

var (
	errTruncated = codec.Corruptf("the zlib stream is cut short")
	errHeader    = codec.Corruptf("a deflate block has a bad header")
	errCode      = codec.Corruptf("a deflate block uses a code that has no meaning")
	errDistance  = codec.Corruptf("a match reaches back before the start of its zlib stream")
)

// A bitReader holds the next bits of a stream. Its methods return the new state,
// which lets a loop keep it in registers. Past the end, it reads zeros.
type bitReader struct {
	word  uint64
	count uint32 // of the bits in word, in its low byte
	next  int    // the first byte that count does not include
}

// refill makes at least 56 bits ready.
func (r bitReader) refill(src []byte) bitReader {
	var padded [8]byte
	copy(padded[:], src[min(r.next, len(src)):])
	return r.add(binary.LittleEndian.Uint64(padded[:]))
}

// add is refill with the eight bytes at r.next.
func (r bitReader) add(word uint64) bitReader {
	return bitReader{r.word | word<<(r.count&63), r.count | 56, r.next + int(^r.count>>3&7)}
}

func (r bitReader) drop(e entry) bitReader {
	return bitReader{r.word >> (e & 63), r.count - uint32(e), r.next}
}

// value returns the value of an isValue entry for the next bits.
func (r bitReader) value(e entry) int {
	return e.value() + int(r.word&(1<<(e&63)-1)>>e.count())
}

// used returns the number of bytes that have been read from.
func (r bitReader) used() int { return r.next - int(r.count>>3&7) }

type decoder struct {
	src, dst []byte
	bits     bitReader
	pos      int // in dst
	dynamic  tables
}

var fixedTables = sync.OnceValue(func() *tables {
	t := new(tables)
	t.build(fixedLengths.literals[:], fixedLengths.distances[:])
	return t
})

// inflate decodes blocks up to the last, and returns what follows them.
func (d *decoder) inflate(dst, src []byte) (n int, rest []byte, err error) {
	d.src, d.dst, d.bits, d.pos = src, dst, bitReader{}, 0
	defer func() { d.src, d.dst = nil, nil }()
	for last := false; !last; {
		last = d.take(1) == 1
		err := d.block()
		if d.bits.used() > len(src) {
			err = errTruncated // whatever the zeros after it led to
		}
		if err != nil {
			return 0, nil, err
		}
	}
	return d.pos, src[d.bits.used():], nil
}

func (d *decoder) take(n uint8) int {
	r := d.bits.refill(d.src)
	d.bits = r.drop(entry(n))
	return int(r.word & (1<<n - 1))
}

func (d *decoder) block() error {
	switch d.take(2) {
	case kindStored:
		return d.stored()
	case kindFixed:
		return d.symbols(fixedTables())
	case kindDynamic:
		if err := d.readHeader(); err != nil {
			return err
		}
		return d.symbols(&d.dynamic)
	}
	return errHeader
}

func (d *decoder) stored() error {
	d.bits = bitReader{next: d.bits.used()}
	size, check := d.take(16), d.take(16)
	start := d.bits.used()
	switch {
	case size != check^0xffff:
		return errHeader
	case size > len(d.src)-start:
		return errTruncated
	case size > len(d.dst)-d.pos:
		return io.ErrShortBuffer
	}
	d.pos += copy(d.dst[d.pos:], d.src[start:start+size])
	d.bits = bitReader{next: start + size}
	return nil
}

// symbols decodes the body of a block.
func (d *decoder) symbols(t *tables) error {
	for d.bits.used() <= len(d.src) {
		d.commonSymbols(t)
		if end, err := d.symbol(t); end || err != nil {
			return err
		}
	}
	return errTruncated
}

// symbol decodes one entry of any kind, anywhere, and reports whether it ends the block.
func (d *decoder) symbol(t *tables) (end bool, err error) {
	e, value := d.lookUp(&t.literals, literalBits)
	switch {
	case e&isEnd != 0:
		return true, nil
	case e&isLiteral != 0:
		if e.count() > len(d.dst)-d.pos {
			return false, io.ErrShortBuffer
		}
		pair := [2]byte{byte(e >> 16), byte(e >> 24)}
		d.pos += copy(d.dst[d.pos:], pair[:e.count()])
		return false, nil
	}
	far, distance := d.lookUp(&t.distances, distanceBits)
	switch {
	case e&far&isValue == 0:
		return false, errCode
	case distance > d.pos:
		return false, errDistance
	case value > len(d.dst)-d.pos:
		return false, io.ErrShortBuffer
	}
	lzparse.Copy(d.dst, d.pos, distance, value)
	d.pos += value
	return false, nil
}

func (d *decoder) lookUp(t *table, width int) (e entry, value int) {
	r := d.bits.refill(d.src)
	if e = t.entries[r.word&(1<<width-1)]; e == 0 {
		e = t.long(r.word, width)
	}
	d.bits = r.drop(e)
	return e, r.value(e)
}

// commonSymbols is the fast form of symbol. It stops before an entry that ends
// the block, has a long code, is bad, or is near the end of src or dst.
func (d *decoder) commonSymbols(t *tables) {
	r, src, dst, pos := d.bits, d.src, d.dst, d.pos
	for r.next+8 <= len(src) && pos+8 <= len(dst) {
		r = r.add(binary.LittleEndian.Uint64(src[r.next : r.next+8]))
		e := t.literals.entries[r.word%(1<<literalBits)]
		if e&isLiteral != 0 {
			// One refill serves four look-ups.
			r, pos, e = t.literal(r, dst, pos, e)
			if e&isLiteral != 0 {
				r, pos, e = t.literal(r, dst, pos, e)
				if e&isLiteral != 0 {
					r, pos, e = t.literal(r, dst, pos, e)
					if e&isLiteral != 0 {
						r, pos, _ = t.literal(r, dst, pos, e)
					}
				}
			}
			continue
		}
		length, after := r.value(e), r.drop(e)
		far := t.distances.entries[after.word%(1<<distanceBits)]
		distance := after.value(far)
		if e&far&isValue == 0 || distance > pos || length > len(dst)-pos {
			break
		}
		r = after.drop(far)
		if length <= 16 && distance >= length && pos+16 <= len(dst) {
			*(*[16]byte)(dst[pos : pos+16]) = [16]byte(dst[pos-distance : pos-distance+16])
		} else {
			lzparse.Copy(dst, pos, distance, length)
		}
		pos += length
	}
	d.bits, d.pos = r, pos
}

// literal writes the bytes of e, and looks up the next entry.
func (t *tables) literal(r bitReader, dst []byte, pos int, e entry) (bitReader, int, entry) {
	binary.LittleEndian.PutUint16(dst[pos:pos+2], uint16(e>>16))
	r.word >>= e & 63
	r.count -= uint32(e)
	return r, pos + e.count(), t.literals.entries[r.word%(1<<literalBits)]
}
