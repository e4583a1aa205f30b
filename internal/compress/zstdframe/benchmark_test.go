package zstdframe

import (
	"fmt"
	"math"
	"testing"
	"time"

	libzstd "github.com/DataDog/zstd"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// BenchmarkDecompress reports our speed over that of libzstd and of klauspost's
// decoder, on libzstd's frames. The last line has the geometric means.
func BenchmarkDecompress(b *testing.B) {
	var overC, overKlauspost []float64
	for _, kind := range codectest.Kinds {
		for _, size := range []int{16 << 10, 1 << 20} {
			inputs := [][]byte{codectest.Sample(kind, size)}
			if kind.ElemSize() > 1 {
				inputs = append(inputs, shuffled(kind, size))
			}
			for i, src := range inputs {
				b.Run(fmt.Sprintf("data=%s/size=%d/shuffled=%t", kind, size, i == 1), func(b *testing.B) {
					c, klauspost := compareDecoders(b, src)
					// These two are no work for a decoder, and would only flatter ours.
					if kind != codectest.Zeros && kind != codectest.Random {
						overC, overKlauspost = append(overC, c), append(overKlauspost, klauspost)
					}
				})
			}
		}
	}
	fmt.Printf("Without zeros and random bytes: %.2f x-libzstd, %.2f x-klauspost\n",
		geometricMean(overC), geometricMean(overKlauspost))
}

// compareDecoders lets the three take turns, and compares their best times.
func compareDecoders(b *testing.B, src []byte) (overC, overKlauspost float64) {
	frame, dst := encode(b, src, 3), make([]byte, len(src))
	context := libzstd.NewCtx()
	decoders := []func() error{
		func() error { return Decompress(dst, frame) },
		func() error { _, err := context.DecompressInto(dst, frame); return err },
		func() error { _, err := klauspostReader.DecodeAll(frame, dst[:0]); return err },
	}
	seconds := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i, decode := range decoders {
			start := time.Now()
			if err := decode(); err != nil {
				b.Fatal(err)
			}
			seconds[i] = min(seconds[i], time.Since(start).Seconds())
		}
	}
	overC, overKlauspost = seconds[1]/seconds[0], seconds[2]/seconds[0]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(src))/1e6/seconds[0], "MB/s")
	b.ReportMetric(overC, "x-libzstd")
	b.ReportMetric(overKlauspost, "x-klauspost")
	return overC, overKlauspost
}

func geometricMean(values []float64) float64 {
	sumOfLogs := 0.0
	for _, v := range values {
		sumOfLogs += math.Log(v)
	}
	return math.Exp(sumOfLogs / float64(len(values)))
}
