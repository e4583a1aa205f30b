package zlibstream

import (
	"encoding/binary"
	"io"
)

const (
	// A round of the kernel moves at most 7 bytes on in src, three times, and reads 8.
	inflateSrcMargin = 32
	// It writes at most seven literals and a match, and 64 bytes past that.
	inflateDstMargin = 7 + maxMatch + 64
	// kernelWindow is about how many bytes it decodes before it returns, since
	// assembly cannot be preempted.
	kernelWindow = 1 << 20
)

// symbols decodes the body of a block (RFC 1951, section 3.2.5).
func (d *decoder) symbols(t *tables) error {
	for d.bits.used() <= len(d.src) {
		if !d.runKernel(t) {
			d.commonSymbols(t)
		}
		end, err := d.symbol(t)
		if end || err != nil {
			return err
		}
	}
	return errTruncated
}

// runKernel does the work of commonSymbols in assembly. It reports false where
// there is no kernel, or the end of src or dst is too near for it.
func (d *decoder) runKernel(t *tables) bool {
	r := d.bits
	nextStop := len(d.src) - inflateSrcMargin
	posStop := min(len(d.dst)-inflateDstMargin, d.pos+kernelWindow)
	if !useKernels || r.next >= nextStop || d.pos >= posStop {
		return false
	}
	word, count, next, pos := inflateKernel(&d.dst[0], &d.src[0], &t.literals.entries[0], &t.distances.entries[0],
		r.word, int(r.count), r.next, d.pos, nextStop, posStop)
	d.bits, d.pos = bitReader{word, uint32(count), next}, pos
	return true
}

// symbol decodes one entry of any kind, anywhere, and reports whether it ends the block.
func (d *decoder) symbol(t *tables) (end bool, err error) {
	e, atLength := d.lookUp(&t.literals, literalBits)
	switch {
	case e.isEnd():
		return true, nil
	case e&isLiteral != 0:
		if e.count() > len(d.dst)-d.pos {
			return false, io.ErrShortBuffer
		}
		pair := [2]byte{byte(e.value()), byte(e.value() >> 8)}
		d.pos += copy(d.dst[d.pos:], pair[:e.count()])
		return false, nil
	case e.isWhole():
		length, distance := atLength.whole(e)
		return false, d.match(d.pos, length, distance, 0)
	}
	far, atDistance := d.lookUp(&t.distances, distanceBits)
	if e&far&isValue == 0 {
		return false, errCode
	}
	return false, d.match(d.pos+e.leads(), atLength.length(e), atDistance.distance(far), byte(e.value()))
}

// match carries out a match at start. If that is past d.pos, lead is the literal between them.
func (d *decoder) match(start, length, distance int, lead byte) error {
	switch {
	case distance > start:
		return errDistance
	case length > len(d.dst)-start:
		return io.ErrShortBuffer
	}
	d.dst[d.pos] = lead
	copyMatch(d.dst, start, distance, length)
	d.pos = start + length
	return nil
}

// lookUp reads one code of t, with its extra bits. It also returns the reader as it
// was before them.
func (d *decoder) lookUp(t *table, width int) (e entry, before bitReader) {
	r := d.bits.refill(d.src)
	e = t.entries[r.word&(1<<width-1)]
	if e == 0 {
		e = t.long(r.word, width)
	}
	d.bits = r.drop(e)
	return e, r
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
		var length, distance int
		start, after := pos, r.drop(e)
		if e.isWhole() {
			length, distance = r.whole(e)
		} else {
			far := t.distances.entries[after.word%(1<<distanceBits)]
			if e&far&isValue == 0 {
				break
			}
			start, length, distance, after = pos+e.leads(), r.length(e), after.distance(far), after.drop(far)
		}
		if distance > start || length > len(dst)-start {
			break
		}
		dst[pos] = byte(e.value()) // unless this leads it, the match overwrites it
		r, pos = after, start
		if length <= 16 && distance >= length && pos+16 <= len(dst) {
			*(*[16]byte)(dst[pos : pos+16]) = [16]byte(dst[pos-distance : pos-distance+16])
		} else {
			copyMatch(dst, pos, distance, length)
		}
		pos += length
	}
	d.bits, d.pos = r, pos
}

// literal writes the bytes of e, and looks up the next entry.
func (t *tables) literal(r bitReader, dst []byte, pos int, e entry) (bitReader, int, entry) {
	binary.LittleEndian.PutUint16(dst[pos:pos+2], uint16(e.value()))
	r.word >>= e & 63
	r.count -= uint32(e)
	return r, pos + e.count(), t.literals.entries[r.word%(1<<literalBits)]
}
