package zfpstream

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/h5filter/h5go/internal/codec"
)

// ErrNotFinite is the refusal of a value that a lossy mode would turn into a number.
var ErrNotFinite = errors.New("a lossy mode cannot store NaN or infinity")

// The first bits of a block of floats.
const (
	zeroTag      = 0b0  // all zeros, and nothing follows
	lossyTag     = 0b1  // the exponent follows
	scaledTag    = 0b01 // reversible, and the exponent follows
	bitsOnlyTag  = 0b11 // reversible, with the floats' bits taken as integers
	longTagWidth = 2
)

// planeSlack is how many bytes the last plane of a block can run past MaxBits
// before it is cut off.
const planeSlack = 2*maxBlock/8 + wordSlack

// longestBlock returns the most bits that a block takes.
func (h Header) longestBlock() uint64 {
	planes := min(h.MaxPrecision, 8*h.Type.Size())
	// Each coefficient is announced once, and a plane's last 0 takes the place of a bit.
	uncut := h.PrefixBits(h.Type) + h.BlockSize()*(planes+1)
	return uint64(max(min(uncut, h.MaxBits), h.MinBits))
}

// Encode returns the stream for src, in memory from out. h must pass Check, and
// src must have h.Bytes bytes.
func Encode(out codec.Output, src []byte, h Header) ([]byte, error) {
	// Thin arrays are mostly padding, so the worst case can be far past the limit.
	longest := h.longestBlock()
	room := min((h.blocks()*longest+7)/8, uint64(out.Limit()))
	dst, err := out.Get(int(room + longest/8 + 1 + planeSlack))
	if err != nil {
		return nil, err
	}
	if h.Type.Size() == 4 {
		return encodeAll[int32](dst, src, h, out.Limit())
	}
	return encodeAll[int64](dst, src, h, out.Limit())
}

type encoder[I integer] struct {
	Header
	buf []byte
	w   writer
	end uint // the position at which the block is cut off

	values, integers, restored block[I]
	words                      [maxBlock]uint64
}

func encodeAll[I integer](dst, src []byte, h Header, limit int) ([]byte, error) {
	e := encoder[I]{Header: h, buf: dst}
	values := e.values[:h.BlockSize()]
	var blocks walk
	blocks.begin(h.Array)
	for range h.blocks() {
		gather(&blocks, values, src)
		blocks.next()
		start := e.w.pos
		e.end = start + uint(h.MaxBits)
		if err := e.block(values); err != nil {
			return nil, err
		}
		e.w = e.w.padTo(dst, start+uint(h.MinBits))
		if e.length() > limit {
			return nil, codec.TooLarge(uint64(e.length()), limit)
		}
	}
	e.w.flush(dst)
	return dst[:e.length()], nil
}

// length returns the number of bytes so far.
func (e *encoder[I]) length() int { return int((e.w.pos + 7) / 8) }

func (e *encoder[I]) put(value, n int) { e.w = e.w.put(e.buf, uint64(value), uint(n)) }

// block writes e.values, of which values is the part in use.
func (e *encoder[I]) block(values []I) error {
	if !e.Type.isFloat() {
		if e.reversible() {
			e.reversibleIntegers(&e.values)
		} else {
			e.lossyIntegers(&e.values, e.MaxPrecision)
		}
		return nil
	}
	exponent := blockExponent(values)
	if exponent == layoutOf[I]().nonFiniteExponent() && !e.Lossless() {
		return ErrNotFinite
	}
	if e.reversible() {
		e.reversibleFloats(values, exponent)
	} else {
		e.lossyFloats(values, exponent)
	}
	return nil
}

// planesFor returns how many planes a lossy block of floats keeps. The transform
// can spread an error by two bits for each dimension.
func (h *Header) planesFor(exponent int) int {
	return min(h.MaxPrecision, max(0, exponent-h.MinExponent+2*h.Rank+2))
}

func (e *encoder[I]) lossyFloats(values []I, exponent int) {
	l := layoutOf[I]()
	if exponent == l.zeroExponent() || e.planesFor(exponent) == 0 {
		e.put(zeroTag, 1)
		return
	}
	exponent = max(exponent, leastExponent[I]())
	e.put(lossyTag|(exponent+l.bias)<<1, 1+e.Type.exponentBits())
	quantize(values, values, exponent)
	e.lossyIntegers(&e.values, e.planesFor(exponent))
}

func (e *encoder[I]) lossyIntegers(b *block[I], planes int) {
	forwardLossy(b, e.Rank)
	toCoefficients(e.words[:], b, e.Rank)
	e.planes(min(planes, int(width[I]())))
}

func (e *encoder[I]) reversibleFloats(values []I, exponent int) {
	l := layoutOf[I]()
	// The bits of -0 are negative.
	if exponent == l.zeroExponent() && slices.Min(values) == 0 {
		e.put(zeroTag, 1)
		return
	}
	if e.scalesExactly(values, exponent) {
		e.put(scaledTag|(exponent+l.bias)<<longTagWidth, longTagWidth+e.Type.exponentBits())
		e.reversibleIntegers(&e.integers)
		return
	}
	e.put(bitsOnlyTag, longTagWidth)
	flipNegatives(values)
	e.reversibleIntegers(&e.values)
}

// scalesExactly reports whether floats survive the way to integers and back. If
// so, it leaves those in e.integers.
func (e *encoder[I]) scalesExactly(values []I, exponent int) bool {
	if exponent == layoutOf[I]().nonFiniteExponent() || scaleOverflows[I](exponent) {
		return false
	}
	integers, restored := e.integers[:len(values)], e.restored[:len(values)]
	quantize(integers, values, exponent)
	dequantize(restored, integers, exponent)
	return slices.Equal(restored, values)
}

func (e *encoder[I]) reversibleIntegers(b *block[I]) {
	forwardReversible(b, e.Rank)
	union := toCoefficients(e.words[:], b, e.Rank)
	planes := 64 - bits.TrailingZeros64(union)
	planes = max(min(planes, e.MaxPrecision), 1)
	e.put(planes-1, e.Type.precisionBits())
	e.planes(planes)
}

// planes writes the top planes of the coefficients in e.words.
func (e *encoder[I]) planes(count int) {
	words := e.words[:e.BlockSize()]
	toPlanes(words, count)
	e.w = writePlanes(e.buf, e.w, words, count, e.end)
}
