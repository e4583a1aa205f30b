package zlibstream

import "encoding/binary"

const (
	adlerModulus = 65521
	adlerGroup   = 128      // the most bytes whose sums stay within 16-bit lanes
	adlerSpan    = 64 << 10 // bytes between reductions
)

// adler32 is the checksum of RFC 1950, section 8.2. It is faster than
// hash/adler32, which on runs would be most of the work of both directions.
func adler32(data []byte) uint32 {
	a, b := uint64(1), uint64(0)
	for len(data) >= adlerGroup {
		n := min(len(data)-len(data)%adlerGroup, adlerSpan)
		var sum, weighted uint64
		if useKernels {
			sum, weighted = spanSumsKernel(data[:n])
		} else {
			sum, weighted = spanSums(data[:n])
		}
		b = (b + uint64(n)*a + weighted) % adlerModulus
		a = (a + sum) % adlerModulus
		data = data[n:]
	}
	for _, v := range data {
		a += uint64(v)
		b += a
	}
	return uint32(b%adlerModulus<<16 | a%adlerModulus)
}

// joinAdler32 returns the checksum of two runs of bytes from those of each, of which
// the second has n bytes.
func joinAdler32(first, second uint32, n int) uint32 {
	// The second run's first sum began at 1. It would have begun this much higher,
	// and each of its bytes adds that to the second sum once more.
	higher := uint64(first&0xffff) + adlerModulus - 1
	a := uint64(second&0xffff) + higher
	b := uint64(first>>16) + uint64(second>>16) + uint64(n%adlerModulus)*higher
	return uint32(b%adlerModulus<<16 | a%adlerModulus)
}

// spanSums returns the sum of some whole groups of bytes, and their sum with
// weights from len(data) down to 1.
func spanSums(data []byte) (sum, weighted uint64) {
	for ; len(data) > 0; data = data[adlerGroup:] {
		groupSum, groupWeighted := groupSums((*[adlerGroup]byte)(data))
		weighted += adlerGroup*sum + groupWeighted
		sum += groupSum
	}
	return sum, weighted
}

// lanes holds, in 16 bits for each place in a word, the sums of the bytes at even
// and at odd places. Each is also summed again after every word.
type lanes struct{ even, odd, evenAgain, oddAgain uint64 }

func (l lanes) add(word []byte) lanes {
	const mask = 0x00ff00ff00ff00ff
	w := binary.LittleEndian.Uint64(word)
	return lanes{l.even + w&mask, l.odd + w>>8&mask, l.evenAgain + l.even, l.oddAgain + l.odd}
}

// groupSums returns the sum of the bytes, and that with weights from 128 down to 1.
func groupSums(g *[adlerGroup]byte) (sum, weighted uint64) {
	l := lanes{}.add(g[0:]).add(g[8:]).add(g[16:]).add(g[24:]).add(g[32:]).add(g[40:]).add(g[48:]).add(g[56:]).
		add(g[64:]).add(g[72:]).add(g[80:]).add(g[88:]).add(g[96:]).add(g[104:]).add(g[112:]).add(g[120:])
	// A product's top lane is the sum of the lanes, each times one of the factor's.
	sum = (l.even + l.odd) * 0x0001_0001_0001_0001 >> 48
	within := l.even*0x0007_0005_0003_0001>>48 + l.odd*0x0007_0005_0003_0001>>48
	even := l.even * 0x0001_0001_0001_0001 >> 48
	const halves = 0x0000ffff0000ffff
	again := l.evenAgain + l.oddAgain
	again = (again&halves + again>>16&halves) * (1<<32 + 1) >> 32
	return sum, 8*again + within + even
}
