package zfpstream

import "github.com/h5filter/h5go/internal/codec"

// blockReach is the most bytes that are looked at from the start of a block. Its
// padding may be longer, but is not read.
const blockReach = (32+maxBlock*65)/8 + wordSlack

// Decode returns the values of a stream, in memory from out. h must pass Check.
// The only damage that the format shows is a stream that ends too soon.
func Decode(out codec.Output, src []byte, h Header) ([]byte, error) {
	if h.Bytes() > uint64(out.Limit()) {
		return nil, codec.TooLarge(h.Bytes(), out.Limit())
	}
	if h.blocks()*uint64(h.MinBits) > 8*uint64(len(src)) {
		return nil, codec.Corruptf("%d bytes cannot hold %d blocks", len(src), h.blocks())
	}
	dst, err := codec.Claimed(out, h.Bytes())
	if err != nil {
		return nil, err
	}
	if h.Type.Size() == 4 {
		return decodeAll[int32](dst, src, h)
	}
	return decodeAll[int64](dst, src, h)
}

type decoder[I integer] struct {
	Header
	pos uint
	end uint // the position at which the block is cut off

	values block[I]
	words  [maxBlock]uint64
}

func decodeAll[I integer](dst, src []byte, h Header) ([]byte, error) {
	d := decoder[I]{Header: h}
	values := d.values[:h.BlockSize()]
	var blocks walk
	blocks.begin(h.Array)

	// The last blocks are read from a copy with zeros after it, so that nothing
	// inside a block has to look out for the end.
	var tail [2 * blockReach]byte
	buf := src
	left := uint(8 * len(src)) // the bits of buf that are the stream's
	for i := range h.blocks() {
		rest := buf[d.pos/8:]
		if len(rest) < blockReach {
			left = 8 * uint(copy(tail[:], rest))
			buf = tail[:]
			d.pos %= 8
		}

		start := d.pos
		d.end = start + uint(h.MaxBits)
		d.block(buf, values)
		d.pos = max(d.pos, start+uint(h.MinBits))
		if d.pos > left {
			return nil, codec.Corruptf("the stream ends in block %d of %d", i+1, h.blocks())
		}
		scatter(&blocks, values, dst)
		blocks.next()
	}
	return dst, nil
}

func (d *decoder[I]) get(buf []byte, n int) int {
	value := peek(buf, d.pos) & lowBits(uint(n))
	d.pos += uint(n)
	return int(value)
}

// block reads d.values, of which values is the part in use.
func (d *decoder[I]) block(buf []byte, values []I) {
	switch {
	case !d.Type.isFloat() && d.reversible():
		d.reversibleIntegers(buf)
	case !d.Type.isFloat():
		d.lossyIntegers(buf, d.MaxPrecision)
	case d.get(buf, 1) == zeroTag:
		clear(values)
	case d.reversible():
		d.reversibleFloats(buf, values)
	default:
		exponent := d.exponent(buf)
		d.lossyIntegers(buf, d.planesFor(exponent))
		dequantize(values, values, exponent)
	}
}

func (d *decoder[I]) exponent(buf []byte) int {
	return d.get(buf, d.Type.exponentBits()) - layoutOf[I]().bias
}

// reversibleFloats reads a block from the second bit of its tag on.
func (d *decoder[I]) reversibleFloats(buf []byte, values []I) {
	if d.get(buf, 1) == bitsOnlyTag>>1 {
		d.reversibleIntegers(buf)
		flipNegatives(values)
		return
	}
	exponent := d.exponent(buf)
	d.reversibleIntegers(buf)
	dequantize(values, values, exponent)
}

func (d *decoder[I]) lossyIntegers(buf []byte, planes int) {
	d.planes(buf, min(planes, int(width[I]())))
	inverseLossy(&d.values, d.Rank)
}

func (d *decoder[I]) reversibleIntegers(buf []byte) {
	planes := d.get(buf, d.Type.precisionBits()) + 1
	d.planes(buf, planes)
	inverseReversible(&d.values, d.Rank)
}

// planes reads the top planes of a block's coefficients into d.values.
func (d *decoder[I]) planes(buf []byte, count int) {
	words := d.words[:d.BlockSize()]
	clear(words)
	d.pos, count = readPlanes(buf, d.pos, words, count, d.end)
	fromPlanes(words, count)
	fromCoefficients(&d.values, words, d.Rank)
}
