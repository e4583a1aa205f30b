package zfpstream

// A block of up to 64 coefficients is a matrix of bits, with a word for each
// coefficient. With n words, that is 64/n squares side by side. Transposing each
// square puts bit k of every coefficient, which is plane k, into word k%n, from
// bit k-k%n up. A block of 256 is four such matrices.
//
// A square is transposed in rounds, which may come in any order. The round at a
// distance d exchanges the high d bits of every 2d in word i with the low d bits
// in word i+d. The rounds are spelled out so that their shifts are constants.

// The low half of every 2, 4, 8, 16, 32 and 64 bits.
const (
	low1  = 0x5555555555555555
	low2  = 0x3333333333333333
	low4  = 0x0f0f0f0f0f0f0f0f
	low8  = 0x00ff00ff00ff00ff
	low16 = 0x0000ffff0000ffff
	low32 = 0x00000000ffffffff
)

func exchange(a, b uint64, distance uint, low uint64) (uint64, uint64) {
	differing := (a>>distance ^ b) & low
	return a ^ differing<<distance, b ^ differing
}

// transpose4 makes the rounds at 1 and 2.
func transpose4(w *[4]uint64) {
	a, c := exchange(w[0], w[2], 2, low2)
	b, d := exchange(w[1], w[3], 2, low2)
	w[0], w[1] = exchange(a, b, 1, low1)
	w[2], w[3] = exchange(c, d, 1, low1)
}

// transpose16 makes the rounds at 1, 2, 4 and 8.
func transpose16(w *[16]uint64) {
	for i := range 4 {
		a, c := exchange(w[i], w[i+8], 8, low8)
		b, d := exchange(w[i+4], w[i+12], 8, low8)
		w[i], w[i+4] = exchange(a, b, 4, low4)
		w[i+8], w[i+12] = exchange(c, d, 4, low4)
	}
	for i := range 4 {
		transpose4((*[4]uint64)(w[4*i:]))
	}
}

// exchangeQuarters makes the rounds at 16 and 32.
func exchangeQuarters(w *[64]uint64) {
	for i := range 16 {
		a, c := exchange(w[i], w[i+32], 32, low32)
		b, d := exchange(w[i+16], w[i+48], 32, low32)
		w[i], w[i+16] = exchange(a, b, 16, low16)
		w[i+32], w[i+48] = exchange(c, d, 16, low16)
	}
}

// transposeQuarters makes the other rounds, on the words that hold the top planes.
func transposeQuarters(w *[64]uint64, planes int) {
	for quarter := (64 - planes) / 16; quarter < 4; quarter++ {
		transpose16((*[16]uint64)(w[16*quarter:]))
	}
}

// toPlanes turns coefficients into planes. Only that many, from the top, need be right.
func toPlanes(words []uint64, planes int) {
	switch len(words) {
	case 4:
		transpose4((*[4]uint64)(words))
	case 16:
		transpose16((*[16]uint64)(words))
	default:
		for i := 0; i < len(words); i += 64 {
			matrix := (*[64]uint64)(words[i:])
			exchangeQuarters(matrix)
			transposeQuarters(matrix, planes)
		}
	}
}

// fromPlanes is the inverse of toPlanes. The other planes must be zero.
func fromPlanes(words []uint64, planes int) {
	if len(words) < 64 {
		toPlanes(words, planes)
		return
	}
	for i := 0; i < len(words); i += 64 {
		matrix := (*[64]uint64)(words[i:])
		transposeQuarters(matrix, planes)
		exchangeQuarters(matrix)
	}
}
