package zlibstream

import "math"

// A histogram counts each byte value.
type histogram [256]uint32

// count sets h to the counts of data.
func (h *histogram) count(data []byte) {
	// With one table, equal bytes in a row would wait for each other's stores.
	var t [4]histogram
	for ; len(data) >= 8; data = data[8:] {
		t[0][data[0]]++
		t[1][data[1]]++
		t[2][data[2]]++
		t[3][data[3]]++
		t[0][data[4]]++
		t[1][data[5]]++
		t[2][data[6]]++
		t[3][data[7]]++
	}
	for _, b := range data {
		t[0][b]++
	}
	for i := range h {
		h[i] = t[0][i] + t[1][i] + t[2][i] + t[3][i]
	}
}

// idealBits returns the size of the counted symbols under an ideal code.
func idealBits(counts []uint32) int {
	var total uint32
	var sum uint64
	for _, n := range counts {
		total += n
		if n < uint32(len(smallProducts)) {
			sum += uint64(smallProducts[n])
		} else {
			sum += timesLog2(n)
		}
	}
	return int((timesLog2(total) - sum) >> log2Shift)
}

func timesLog2(n uint32) uint64 { return uint64(n) * uint64(log2(n)) }

// smallProducts has timesLog2 for most of the counts that occur.
var smallProducts = func() (table [2 << 10]uint32) {
	for n := range table {
		table[n] = uint32(timesLog2(uint32(n)))
	}
	return table
}()

// log2Shift is the number of fractional bits in the result of log2.
const log2Shift = 12

// fractionBits is how much of a mantissa log2 looks at.
const fractionBits = 10

// log2 returns the binary logarithm of a positive n in fixed point.
func log2(n uint32) uint32 {
	const mantissaBits, exponentBias = 23, 127
	f := math.Float32bits(float32(n))
	exponent := f>>mantissaBits - exponentBias
	fraction := f >> (mantissaBits - fractionBits) % (1 << fractionBits)
	return exponent<<log2Shift + uint32(log2Fraction[fraction])
}

// log2Fraction maps the top of a mantissa to its logarithm. It is worked out by
// squaring integers, since compressed bytes must not depend on the CPU's rounding.
var log2Fraction = func() (table [1 << fractionBits]uint16) {
	for i := range table {
		x := uint64(len(table)+i) << (30 - fractionBits) // from 1 to 2, with 30 fractional bits
		for range log2Shift {
			x = x * x >> 30
			bit := x >> 31
			table[i] = table[i]<<1 | uint16(bit)
			x >>= bit
		}
	}
	return table
}()
