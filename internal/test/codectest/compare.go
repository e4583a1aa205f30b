package codectest

import (
	"math"
	"slices"
	"testing"
	"time"
)

// A Coder is the two directions of one implementation of a format.
type Coder struct {
	// Compress returns the length that it wrote to dst, or 0 if that is too short.
	Compress func(dst, src []byte) int
	// Decompress returns the length that it wrote to dst.
	Decompress func(dst, src []byte) (int, error)
}

// Encode returns what c writes for src.
func (c Coder) Encode(t testing.TB, src []byte) []byte {
	t.Helper()
	dst := make([]byte, 2*len(src)+100)
	n := c.Compress(dst, src)
	if n == 0 {
		t.Fatalf("%d bytes were not compressed", len(src))
	}
	return dst[:n:n]
}

// DecodesTo checks that c decodes stored to want.
func (c Coder) DecodesTo(t testing.TB, stored, want []byte) {
	t.Helper()
	got := make([]byte, len(want))
	n, err := c.Decompress(got, stored)
	if err != nil {
		t.Fatalf("decoding %d bytes: %v", len(want), err)
	}
	Equal(t, got[:n], want)
}

// A contest is one job, for our coder and then for the peer.
type contest struct {
	name string
	jobs [2]func()
}

// Compare times our coder against a peer on chunks of the given size, with and
// without the shuffle. Both decode what writer wrote. It reports our speed and our
// size as ratios to the peer's: the geometric mean and the worst of the arrays.
func Compare(b *testing.B, ours, peer, writer Coder, size int) {
	for _, set := range []struct {
		name   string
		arrays func(int) []Array
	}{{"plain", Arrays}, {"shuffled", ShuffledArrays}} {
		b.Run("data="+set.name, func(b *testing.B) { compare(b, ours, peer, writer, set.arrays(size)) })
	}
}

func compare(b *testing.B, ours, peer, writer Coder, arrays []Array) {
	var encodings, decodings []contest
	var sizes []float64
	for _, a := range arrays {
		stored, dst := writer.Encode(b, a.Data), make([]byte, 2*len(a.Data)+100)
		encoding, decoding := contest{name: a.Name}, contest{name: a.Name}
		for i, c := range []Coder{ours, peer} {
			c.DecodesTo(b, stored, a.Data)
			encoding.jobs[i] = func() { c.Compress(dst, a.Data) }
			decoding.jobs[i] = func() { _, _ = c.Decompress(dst[:len(a.Data)], stored) } // checked above
		}
		encodings, decodings = append(encodings, encoding), append(decodings, decoding)
		sizes = append(sizes, float64(len(ours.Encode(b, a.Data)))/float64(len(peer.Encode(b, a.Data))))
	}
	b.Run("op=encode", func(b *testing.B) {
		race(b, encodings)
		b.ReportMetric(geometricMean(sizes), "size")
		b.ReportMetric(slices.Max(sizes), "worst-size")
	})
	b.Run("op=decode", func(b *testing.B) { race(b, decodings) })
}

// race runs the jobs in turn, and compares the best time of each.
func race(b *testing.B, contests []contest) {
	best := slices.Repeat([][2]time.Duration{{time.Hour, time.Hour}}, len(contests))
	for b.Loop() {
		for i, c := range contests {
			for side, job := range c.jobs {
				job() // otherwise only the second side would find the data in the cache
				start := time.Now()
				job()
				best[i][side] = min(best[i][side], time.Since(start))
			}
		}
	}
	speeds := make([]float64, len(contests))
	for i, c := range contests {
		speeds[i] = best[i][1].Seconds() / best[i][0].Seconds()
		if testing.Verbose() {
			b.Logf("%s: %.2fx", c.name, speeds[i])
		}
	}
	b.ReportMetric(0, "ns/op") // hides the sum of both sides
	b.ReportMetric(geometricMean(speeds), "speed")
	b.ReportMetric(slices.Min(speeds), "worst-speed")
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
