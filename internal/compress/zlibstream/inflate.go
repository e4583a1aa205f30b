package zlibstream

import (
	"io"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
)

var (
	errTruncated = codec.Corruptf("the zlib stream is cut short")
	errHeader    = codec.Corruptf("a deflate block has a bad header")
	errCode      = codec.Corruptf("a deflate block uses a code that has no meaning")
	errDistance  = codec.Corruptf("a match reaches back before the start of its zlib stream")
)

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

// take reads a number of n bits.
func (d *decoder) take(n uint8) int {
	r := d.bits.refill(d.src)
	d.bits = r.drop(entry(n))
	return int(r.word & (1<<n - 1))
}

// block decodes a block, from its kind on (RFC 1951, section 3.2.3).
func (d *decoder) block() error {
	switch d.take(2) {
	case kindStored:
		return d.stored()
	case kindFixed:
		return d.symbols(fixedTables())
	case kindDynamic:
		err := d.readHeader()
		if err != nil {
			return err
		}
		return d.symbols(&d.dynamic)
	}
	return errHeader
}

// stored copies a block that is not compressed (RFC 1951, section 3.2.4).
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
