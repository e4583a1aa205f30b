package entropy

import "math"

// A Histogram counts each byte value.
type Histogram [256]uint32

// Count sets h to the counts of data.
func (h *Histogram) Count(data []byte) {
	// With one table, equal bytes in a row would wait for each other's stores.
	var t [4]Histogram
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

// Bits returns the size of the counted symbols under an ideal code.
func Bits(counts []uint32) int {
	var total uint32
	var sum uint64
	for _, n := range counts {
		total += n
		sum += uint64(n) * uint64(Log2(n))
	}
	return int((uint64(total)*uint64(Log2(total)) - sum) >> Log2Shift)
}

// Log2Shift is the number of fractional bits in the result of Log2.
const Log2Shift = 12

// Log2 returns the binary logarithm of a positive n in fixed point.
func Log2(n uint32) uint32 {
	f := math.Float32bits(float32(n))
	return (f>>23-127)<<Log2Shift + uint32(log2Fraction[f>>13&1023])
}

// log2Fraction maps the top of a mantissa to its logarithm. It is worked out by
// squaring integers, since compressed bytes must not depend on the CPU's rounding.
var log2Fraction = func() (table [1024]uint16) {
	for i := range table {
		x := uint64(1024+i) << 20
		for range Log2Shift {
			x = x * x >> 30
			bit := x >> 31
			table[i] = table[i]<<1 | uint16(bit)
			x >>= bit
		}
	}
	return table
}()
