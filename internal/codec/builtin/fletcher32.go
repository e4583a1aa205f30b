package builtin

import (
	"encoding/binary"
	"math/bits"

	"github.com/h5filter/h5go/internal/codec"
)

// Fletcher32 is filter 3, which appends a checksum to the chunk.
var Fletcher32 = &codec.Codec{ID: 3, Name: "fletcher32", Encode: appendChecksum, Decode: verifyChecksum}

const checksumSize = 4

func appendChecksum(out codec.Output, src []byte, _ []uint32) ([]byte, error) {
	dst, err := out.Get(len(src) + checksumSize)
	if err != nil {
		return nil, err
	}
	copy(dst, src)
	binary.LittleEndian.PutUint32(dst[len(src):], fletcher32(src))
	return dst, nil
}

func verifyChecksum(_ codec.Output, src []byte, _ []uint32) ([]byte, error) {
	n := len(src) - checksumSize
	if n < 0 {
		return nil, codec.Corruptf("%d bytes cannot hold a checksum", len(src))
	}
	stored, sum := binary.LittleEndian.Uint32(src[n:]), fletcher32(src[:n])
	// HDF5 before 1.6.3 stored each half with its bytes swapped.
	if stored != sum && stored != swapInHalves(sum) {
		return nil, codec.Corruptf("the checksum is %#08x, and the chunk records %#08x", sum, stored)
	}
	return src[:n], nil
}

func swapInHalves(x uint32) uint32 { return bits.RotateLeft32(bits.ReverseBytes32(x), 16) }

// fletcher32 returns HDF5's checksum, which is over big-endian 16-bit words.
// Swapping a word's bytes multiplies it by 256 modulo 65535, so it is enough to
// sum little-endian words and swap the two results.
func fletcher32(data []byte) uint32 {
	var a, b uint64
	for len(data) >= groupSize {
		n := min(len(data)/groupSize, maxGroups) * groupSize
		runA, runB := sumGroups(data[:n])
		a, b = fold(a+runA), fold(b+a*uint64(n/2)+runB)
		data = data[n:]
	}
	var tail [groupSize]byte
	for i, n := 0, copy(tail[:], data); i < n; i += 2 {
		a += uint64(binary.LittleEndian.Uint16(tail[i:]))
		b += a
	}
	return swapInHalves(uint32(fold(b)<<16 | fold(a)))
}

// fold reduces x modulo 65535, except that only 0 gives 0.
func fold(x uint64) uint64 {
	if x == 0 {
		return 0
	}
	return (x-1)%65535 + 1
}

const (
	groupSize = 16  // bytes that sumGroups takes in one step
	maxGroups = 360 // steps before a 32-bit sum of sums could overflow
)

// sumGroups returns both sums of the little-endian words of data. Each of a
// group's eight words has its own pair of sums, in half of a 64-bit register.
func sumGroups(data []byte) (a, b uint64) {
	const alternate = 0x0000ffff0000ffff
	var a0, a1, a4, a5, b0, b1, b4, b5 uint64
	for i := 0; i < len(data)-(groupSize-1); i += groupSize {
		group := data[i : i+groupSize : i+groupSize]
		lo, hi := binary.LittleEndian.Uint64(group), binary.LittleEndian.Uint64(group[8:])
		a0 += lo & alternate
		a1 += lo >> 16 & alternate
		a4 += hi & alternate
		a5 += hi >> 16 & alternate
		b0, b1, b4, b5 = b0+a0, b1+a1, b4+a4, b5+a5
	}
	for _, lanes := range [...]struct{ word, a, b uint64 }{{0, a0, b0}, {1, a1, b1}, {4, a4, b4}, {5, a5, b5}} {
		first, second := lanes.a&0xffffffff, lanes.a>>32
		a += first + second
		b += 8*(lanes.b&0xffffffff+lanes.b>>32) - lanes.word*first - (lanes.word+2)*second
	}
	return a, b
}
