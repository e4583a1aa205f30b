package zfpstream

import (
	"bytes"
	"fmt"

	"github.com/h5filter/h5go/internal/codec"
)

// Magic starts a header: "zfp" and the codec's version.
const Magic = "zfp\x05"

// The lengths of a header's fields after the magic, in bits and in order. The
// last four are there only after longCode.
const (
	typeBits      = 2
	rankBits      = 2
	allSidesBits  = 48
	codeBits      = 12
	limitBits     = 15 // MinBits, and again MaxBits
	precisionBits = 7
	exponentBits  = 15
)

// The codes of the common modes. Those below precisionCode are rates.
const (
	precisionCode  = 2048 // 1 plane
	reversibleCode = 2176
	accuracyCode   = 2177 // Unlimited's exponent
	longCode       = 4095 // the four numbers follow
)

const (
	exponentOffset = 16495
	// MaxHeader is the length of the longer form of a header, in bytes.
	MaxHeader = 20
)

// A Header says all that is needed to read a stream.
type Header struct {
	Array
	Mode
}

// Check reports what makes a header impossible to store or to use.
func (h Header) Check() error {
	if h.Rank < 1 || h.Rank > MaxRank {
		return fmt.Errorf("it takes 1 to %d dimensions longer than 1, not %d", MaxRank, h.Rank)
	}
	longest := uint64(1) << (allSidesBits / h.Rank)
	for _, side := range h.Sides[:h.Rank] {
		if side < 1 || uint64(side) > longest {
			return fmt.Errorf("in %d dimensions a side is from 1 to %d, not %d", h.Rank, longest, side)
		}
	}
	shortest := max(h.PrefixBits(h.Type), 1)
	switch {
	case h.MaxBits < shortest || h.MaxBits > MaxBlockBits:
		return fmt.Errorf("a block of %d values would have at most %d bits, which is not from %d to %d", h.BlockSize(), h.MaxBits, shortest, MaxBlockBits)
	case h.MinBits > h.MaxBits:
		return fmt.Errorf("minbits is %d, which is more than maxbits, %d", h.MinBits, h.MaxBits)
	case h.MaxPrecision < 1 || h.MaxPrecision > Unlimited.MaxPrecision:
		return fmt.Errorf("the precision is %d, not from 1 to %d", h.MaxPrecision, Unlimited.MaxPrecision)
	}
	return nil
}

// Marshal returns a header that passes Check, padded to a multiple of 4 bytes.
func (h Header) Marshal() []byte {
	buf := make([]byte, MaxHeader+wordSlack)
	var w writer
	put := func(value, n int) { w = w.put(buf, uint64(value), uint(n)) }
	for _, letter := range []byte(Magic) {
		put(int(letter), 8)
	}
	put(int(h.Type), typeBits)
	put(h.Rank-1, rankBits)
	for _, side := range h.Sides[:h.Rank] {
		put(side-1, allSidesBits/h.Rank)
	}
	code := h.code()
	put(code, codeBits)
	if code == longCode {
		put(max(h.MinBits, 1)-1, limitBits)
		put(h.MaxBits-1, limitBits)
		put(h.MaxPrecision-1, precisionBits)
		put(min(max(h.MinExponent+exponentOffset, 0), 1<<exponentBits-1), exponentBits)
	}
	w.flush(buf)
	return buf[:(w.pos+31)/32*4]
}

// code returns the mode's short form, or longCode if it has none.
func (m Mode) code() int {
	anyLength := m.MinBits <= Unlimited.MinBits && m.MaxBits >= Unlimited.MaxBits
	anyPrecision := m.MaxPrecision == Unlimited.MaxPrecision
	anyExponent := m.MinExponent == Unlimited.MinExponent
	switch {
	case m == Unlimited:
		return longCode
	case m.MinBits == m.MaxBits && m.MaxBits <= precisionCode && anyPrecision && anyExponent:
		return m.MaxBits - 1
	case anyLength && anyExponent:
		return precisionCode + m.MaxPrecision - 1
	case anyLength && anyPrecision && m.reversible():
		return reversibleCode
	case anyLength && anyPrecision:
		return min(accuracyCode+m.MinExponent-Unlimited.MinExponent, longCode)
	}
	return longCode
}

// modeOf is the inverse of code, for the codes below longCode.
func modeOf(code int) Mode {
	m := Unlimited
	switch {
	case code < precisionCode:
		m.MinBits = code + 1
		m.MaxBits = code + 1
	case code < reversibleCode:
		m.MaxPrecision = code - precisionCode + 1
	case code == reversibleCode:
		m = Reversible
	default:
		m.MinExponent += code - accuracyCode
	}
	return m
}

// ParseHeader reads the header at the start of data. Its errors are codec.ErrCorrupt.
func ParseHeader(data []byte) (Header, error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return Header{}, codec.Corruptf("there is no header of zfp's codec 5")
	}
	var padded [MaxHeader + wordSlack]byte
	copy(padded[:MaxHeader], data)
	pos := uint(8 * len(Magic))
	get := func(n int) int {
		value := peek(padded[:], pos) & lowBits(uint(n))
		pos += uint(n)
		return int(value)
	}

	var h Header
	h.Type = Type(get(typeBits))
	h.Rank = get(rankBits) + 1
	for axis := range h.Rank {
		h.Sides[axis] = get(allSidesBits/h.Rank) + 1
	}
	code := get(codeBits)
	if code == longCode {
		h.MinBits = get(limitBits) + 1
		h.MaxBits = get(limitBits) + 1
		h.MaxPrecision = get(precisionBits) + 1
		h.MinExponent = get(exponentBits) - exponentOffset
	} else {
		h.Mode = modeOf(code)
	}

	if pos > uint(8*len(data)) {
		return Header{}, codec.Corruptf("zfp's header is cut off after %d bytes", len(data))
	}
	if err := h.Check(); err != nil {
		return Header{}, codec.Corruptf("zfp's header: %w", err)
	}
	return h, nil
}
