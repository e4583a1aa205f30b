package lz77

import (
	"bytes"
	"math/bits"
)

// CommonPrefix returns how many leading bytes of a are also those of b, which
// is no shorter.
func CommonPrefix(a, b []byte) int {
	// Once a match is long, the runtime's vector comparison pays for its call.
	const long, leap = 64, 256
	n := 0
	for n+8 <= len(a) {
		diff := load64(a, n) ^ load64(b, n)
		if diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
		n += 8
		if n == long {
			for n+leap <= len(a) && bytes.Equal(a[n:n+leap], b[n:n+leap]) {
				n += leap
			}
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}
