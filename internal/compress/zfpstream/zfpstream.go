// Package zfpstream writes and reads the compressed arrays of zfp, codec version
// 5, with the bytes and the decoded values of the C library in its default build.
// Its functions may run on several goroutines at once.
//
// An array is cut into blocks of 4 values a side, which follow each other with no
// alignment. Each block goes through these steps:
//
//  1. Floats become integers that share one exponent (floats.go).
//  2. A transform along each axis leaves a few large coefficients (transform.go).
//  3. The coefficients are sorted by their likely size (order.go).
//  4. Their bits are written a plane at a time, highest first, until the mode
//     says to stop (planes.go, with narrow.go and wide.go for 1 and 4 dimensions).
//
// For the reasons see Lindstrom, "Fixed-Rate Compressed Floating-Point Arrays"
// (2014), and the chapter "Algorithm" of zfp's manual.
//
// Three kinds of block are not written as C writes them, because C cannot read
// its own back. A lossy mode refuses NaN and the infinities, and it scales the
// smallest floats without overflow. A reversible block of zeros is padded to
// MinBits. C reads the last two correctly.
package zfpstream

// Type is the type of an array's values, numbered as in a header.
type Type int

// The types.
const (
	Int32 Type = iota
	Int64
	Float32
	Float64
)

// Size returns the length of a value in bytes.
func (t Type) Size() int {
	if t == Int32 || t == Float32 {
		return 4
	}
	return 8
}

func (t Type) isFloat() bool { return t == Float32 || t == Float64 }

// exponentBits returns the length of a block's exponent. Integers have none.
func (t Type) exponentBits() int {
	switch t {
	case Float32:
		return 8
	case Float64:
		return 11
	}
	return 0
}

// precisionBits returns the length of a reversible block's count of planes.
func (t Type) precisionBits() int {
	if t.Size() == 4 {
		return 5
	}
	return 6
}

// MaxRank is the most dimensions that an array can have.
const MaxRank = 4

// maxBlock is the number of values in a block of MaxRank dimensions.
const maxBlock = 256

// An Array describes the values of a stream, which are in C order.
type Array struct {
	Type Type
	Rank int
	// Sides has the first Rank lengths, starting with the axis that varies fastest.
	Sides     [MaxRank]int
	BigEndian bool // of the values in memory; the stream is the same
}

// Bytes returns the length of the values.
func (a Array) Bytes() uint64 {
	size := uint64(a.Type.Size())
	for _, side := range a.Sides[:a.Rank] {
		size *= uint64(side)
	}
	return size
}

// BlockSize returns the number of values in a block.
func (a Array) BlockSize() int { return 1 << (2 * a.Rank) }

func (a Array) blocks() uint64 {
	count := uint64(1)
	for _, side := range a.Sides[:a.Rank] {
		count *= uint64(side+3) / 4
	}
	return count
}

// A Mode says where the coding of a block stops. All of zfp's modes come down to
// these four numbers.
type Mode struct {
	MinBits, MaxBits int // the length of a block
	MaxPrecision     int // the most bit planes, from 1 to 64
	// MinExponent is the place of the last bit of a float that matters: 0 for
	// units. Below that of [Unlimited] it selects the reversible coder.
	MinExponent int
}

// The modes that the others are variations of.
var (
	// Unlimited codes every plane. It still loses the last bits of most values.
	Unlimited = Mode{MinBits: 1, MaxBits: 16658, MaxPrecision: 64, MinExponent: -1074}
	// Reversible loses nothing.
	Reversible = Mode{MinBits: 1, MaxBits: 16658, MaxPrecision: 64, MinExponent: -1075}
)

// MaxBlockBits is the largest MinBits or MaxBits that a header can hold.
const MaxBlockBits = 1 << 15

func (m Mode) reversible() bool { return m.MinExponent < Unlimited.MinExponent }

// Lossless reports whether any values of any array come back as they were.
func (m Mode) Lossless() bool {
	return m.reversible() && m.MaxBits >= Reversible.MaxBits && m.MaxPrecision >= Reversible.MaxPrecision
}

// PrefixBits returns the most bits that come before a block's planes. MaxBits
// may not be less.
func (m Mode) PrefixBits(t Type) int {
	switch {
	case m.reversible() && t.isFloat():
		return 2 + t.exponentBits() + t.precisionBits()
	case m.reversible():
		return t.precisionBits()
	case t.isFloat():
		return 1 + t.exponentBits()
	}
	return 0
}
