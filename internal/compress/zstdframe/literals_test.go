package zstdframe

import (
	"math/rand/v2"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// skewed returns n bytes with few repeats, whose Huffman codes get longer with the spread.
func skewed(n int, spread float64) []byte {
	rng := rand.New(rand.NewPCG(uint64(n), 3))
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(rng.ExpFloat64() * spread)
	}
	return data
}

// firstLiterals returns the literals section of a frame's first block.
func firstLiterals(t *testing.T, frame []byte) literalsSection {
	t.Helper()
	h, err := readHeader(frame)
	if err != nil {
		t.Fatal(err)
	}
	b, _, err := nextBlock(region{frame, h.HeaderSize})
	if err != nil {
		t.Fatal(err)
	}
	section, _, err := splitLiterals(b.body)
	if err != nil || section.kind != kindCompressed {
		t.Fatalf("the section is of kind %d: %v", section.kind, err)
	}
	return section
}

func TestLiteralsOfEverySpread(t *testing.T) {
	for _, spread := range []float64{0.3, 1, 3, 10, 25, 60} {
		for _, n := range []int{100, 255, 1001, 20_002, maxBlock + 50_003} {
			checkRoundTrip(t, skewed(n, spread), 1)
		}
		// The four streams of this one move at very different speeds.
		checkRoundTrip(t, append(skewed(50_000, spread), skewed(50_000, 5)...), 1)
	}
}

func TestLiteralsOfTheWrongSizeAreRefused(t *testing.T) {
	for _, n := range []int{200, 900, 12_000} { // one stream, four, and four with a packed table
		section := firstLiterals(t, codectest.GuardedFront(t, encode(t, skewed(n, 8), 1)))
		d, room := new(literalsDecoder), codectest.Guarded(t, make([]byte, 2*n))
		for size := range len(room) {
			near := size < 20 || size > section.size-20 && size < section.size+20
			if !near && size%(n/50) != 0 {
				continue
			}
			eachPath(func() {
				err := d.decode(room[len(room)-size:], section)
				if (err == nil) != (size == section.size) {
					t.Errorf("%d literals read as %d: %v", section.size, size, err)
				}
			})
		}
	}
}
