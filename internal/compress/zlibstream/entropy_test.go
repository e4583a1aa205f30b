package zlibstream

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// optimalSize is Huffman's algorithm at its plainest: the sum of all merged weights.
func optimalSize(counts []uint32) (size int) {
	weights := slices.DeleteFunc(slices.Clone(counts), func(n uint32) bool { return n == 0 })
	for len(weights) > 1 {
		slices.Sort(weights)
		weights[1] += weights[0]
		weights = weights[1:]
		size += int(weights[0])
	}
	return size
}

func TestHuffmanCodesAreCompleteAndShort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		counts := make([]uint32, 2+rng.IntN(maxSymbols-1))
		spread := 1 + rng.IntN(17)
		for range rng.IntN(len(counts) + 1) {
			counts[rng.IntN(len(counts))] = 1 + rng.Uint32N(1<<rng.IntN(spread))
		}
		limit := 11 + rng.IntN(5)
		if len(counts) < 20 {
			limit = 7
		}
		lengths := make([]uint8, len(counts))
		size := huffmanLengths(lengths, counts, limit)
		space, sum, used := 0, 0, 0
		for symbol, length := range lengths {
			if int(length) > limit || length == 0 && counts[symbol] > 0 {
				t.Fatalf("counts %v, limit %d: lengths %v", counts, limit, lengths)
			}
			if length > 0 {
				space += 1 << (maxCodeLength - length)
			}
			sum += int(length) * int(counts[symbol])
			used += int(min(counts[symbol], 1))
		}
		if space != 1<<maxCodeLength || sum != size {
			t.Fatalf("counts %v: lengths %v fill %d places with %d bits, reported as %d", counts, lengths, space, sum, size)
		}
		best := optimalSize(counts)
		if int(slices.Max(lengths)) == limit {
			best += best / 10
		}
		if used > 1 && size > best {
			t.Fatalf("counts %v, limit %d: %d bits, want at most %d", counts, limit, size, best)
		}
	}
}

func TestLog2(t *testing.T) {
	for n := uint32(1); n < 1<<20; n += 1 + n/100 {
		if got := float64(log2(n)) / (1 << log2Shift); math.Abs(got-math.Log2(float64(n))) > 0.002 {
			t.Fatalf("log2(%d) = %v", n, got)
		}
	}
}

func TestCountAndBits(t *testing.T) {
	h := histogram{'z': 9}
	h.count([]byte("aaaabbcdaaaabbcdabacabad"))
	if want := (histogram{'a': 12, 'b': 6, 'c': 3, 'd': 3}); h != want {
		t.Fatalf("got %v", h)
	}
	if got := idealBits(h[:]); got != 12*1+6*2+6*3 {
		t.Errorf("got %d bits", got)
	}
}

func TestWriterPacksLowestBitFirst(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	buf, want, total := new(blockBuffer), new(big.Int), uint(0)
	next := func(most uint32) code {
		value, n := rng.Uint32(), rng.Uint32N(most+1)
		want.Or(want, new(big.Int).Lsh(big.NewInt(int64(value)&(1<<n-1)), total))
		total += uint(n)
		return makeCode(value, n)
	}
	var w bitWriter
	for range 1000 {
		w = w.put4(next(13), next(13), next(13), next(13)).flush(buf)
		w = w.put(next(21)).put(next(31)).flush(buf)
	}
	got := buf[:w.finish(buf).pos]
	slices.Reverse(got)
	if !slices.Equal(got, want.FillBytes(make([]byte, (total+7)/8))) {
		t.Error("the bytes differ")
	}
}
