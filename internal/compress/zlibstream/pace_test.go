package zlibstream

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// noisyNumbers returns n bytes of 16-bit numbers that scatter around one value.
func noisyNumbers(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	for len(data) < n {
		data = binary.LittleEndian.AppendUint16(data, uint16(2000+8*random.NormFloat64()))
	}
	return data
}

// sweptShare returns the share of src that the slicer was free to sweep.
func sweptShare(src []byte, level int) float64 {
	s := &newEncoder().slicer
	s.reset(piece{data: src}, efforts[level])
	swept := 0
	for s.pos < len(src) {
		sweeps := s.pace.sweeps()
		var next slice
		s.cut(&next)
		s.tokens = s.tokens[:0]
		if sweeps {
			swept += len(next.data)
		}
	}
	return float64(swept) / float64(len(src))
}

func TestSweepsOnlyWhereADeepSearchGainsLittle(t *testing.T) {
	const size = 400_000
	numbers, text := noisyNumbers(size), codectest.Sample(codectest.Text, size)
	for _, level := range []int{6, 9} {
		if share := sweptShare(numbers, level); share < 0.8 {
			t.Errorf("level %d swept only %.2f of noisy numbers", level, share)
		}
		if share := sweptShare(text, level); share > 0.1 {
			t.Errorf("level %d swept %.2f of text", level, share)
		}
		apart := len(roundTrip(t, numbers, level)) + len(roundTrip(t, text, level))
		if joined := len(roundTrip(t, slices.Concat(numbers, text), level)); joined > apart*101/100 {
			t.Errorf("level %d: text after numbers makes %d bytes, and the two apart %d", level, joined, apart)
		}
	}
}

// sweepAll returns the tokens and the tally of sweeping src in batches of any length.
func sweepAll(src []byte, seed uint64) ([]token, tally) {
	random := rand.New(rand.NewPCG(seed, 0))
	m := &matcher{src: src, tokenList: tokenList{tokens: make([]token, 0, len(src))}}
	m.reset(len(src), efforts[1+seed%MaxLevel])
	for pos, end := sweepStart, len(src)-tokenizeMargin; pos < end; {
		m.linkUpTo(src, pos+searchReach+linkBatch)
		var longest int
		if pos, longest = m.sweep(pos, min(pos+1+random.IntN(searchBatch), end)); longest > 0 {
			m.addMatch(maxMatch, longest)
			pos += maxMatch
		}
	}
	return m.tokens, m.tally
}

func checkSweep(t *testing.T, src []byte, seed uint64) {
	var want []token
	var wantTally tally
	withoutKernels(func() { want, wantTally = sweepAll(src, seed) })
	for _, guard := range guards {
		if got, gotTally := sweepAll(guard(t, src), seed); !slices.Equal(got, want) || gotTally != wantTally {
			t.Fatalf("the kernel and its twin differ on %d bytes with seed %d", len(src), seed)
		}
	}
}

func TestSweepKernel(t *testing.T) {
	for seed := range uint64(40) {
		checkSweep(t, patchwork(seed, 1000<<(seed%8)), seed)
	}
}

func FuzzSweep(f *testing.F) {
	for seed := range uint64(6) {
		f.Add(patchwork(seed, 600<<seed), seed)
	}
	f.Fuzz(checkSweep)
}
