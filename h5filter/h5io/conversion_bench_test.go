package h5io_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// event is 24 bytes in Go, and 15 in the file.
type event struct {
	Channel uint8
	Time    float64
	Charge  int16
	Energy  float32
}

func packedEvent(t testing.TB) ID {
	const compound = 6
	packed := New(t, "H5Tcreate", compound, 15)
	Must(t, "H5Tinsert", packed, "Channel", 0, Global("H5T_STD_U8LE_g"))
	Must(t, "H5Tinsert", packed, "Time", 1, Global("H5T_IEEE_F64LE_g"))
	Must(t, "H5Tinsert", packed, "Charge", 9, Global("H5T_STD_I16LE_g"))
	Must(t, "H5Tinsert", packed, "Energy", 11, Global("H5T_IEEE_F32LE_g"))
	return packed
}

// BenchmarkConversion reports, as x-raw, the speed of a read or write that
// converts over the speed of Raw on the same dataset. The two take turns, and
// each counts with its best time.
func BenchmarkConversion(b *testing.B) {
	Library(b)
	noise := rand.New(rand.NewPCG(1, 2))
	signal := func(i int) float64 { return 3000*math.Sin(float64(i)/500) + 8*noise.NormFloat64() }
	small := func(i int) int16 { return int16(signal(i)) }
	benchConversion[float32](b, "big-endian-float32", Global("H5T_IEEE_F32BE_g"), func(i int) float32 { return float32(signal(i)) })
	benchConversion[int16](b, "big-endian-int16", Global("H5T_STD_I16BE_g"), small)
	benchConversion[float32](b, "int16-to-float32", Global("H5T_STD_I16LE_g"), small)
	benchConversion[float32](b, "big-endian-int16-to-float32", Global("H5T_STD_I16BE_g"), small)
	benchConversion[float64](b, "int32-to-float64", Global("H5T_STD_I32LE_g"), func(i int) int32 { return int32(100 * signal(i)) })
	benchConversion[event](b, "packed-records", packedEvent(b), func(i int) event {
		return event{uint8(i % 16), float64(i) / 1024, small(i), float32(signal(i))}
	})
}

// benchConversion writes values of Written, and reads them as Read.
func benchConversion[Read, Written any](b *testing.B, name string, datatype ID, value func(i int) Written) {
	const datasetBytes, chunkBytes = 32 << 20, 1 << 20
	for _, spec := range []string{"shuffle|deflate,level=4", "shuffle|zstd", "shuffle|lz4"} {
		b.Run(name+"/"+spec, func(b *testing.B) {
			size := Call("H5Tget_size", datatype)
			written, read := make([]Written, datasetBytes/size), make([]Read, datasetBytes/size)
			for i := range written {
				written[i] = value(i)
			}
			file, _ := newFile(b)
			ds := Spec{Type: datatype, Shape: []int{len(written)}, Chunk: []int{chunkBytes / size}, Stages: stages(b, spec)}.Create(b, file, "d")
			OK(b, h5io.Write(b.Context(), ds, written))
			raw, err := h5io.ReadBytes(b.Context(), ds)
			OK(b, err)
			b.Run("read", func(b *testing.B) {
				besideRaw(b, len(raw),
					func() error { return h5io.Read(b.Context(), ds, read) },
					func() error { return h5io.Read(b.Context(), ds, raw, h5io.Raw()) })
			})
			if _, same := any(written).([]Read); !same {
				return // the file's numbers would be written as they are
			}
			b.Run("write", func(b *testing.B) {
				besideRaw(b, len(raw),
					func() error { return h5io.Write(b.Context(), ds, written) },
					func() error { return h5io.Write(b.Context(), ds, raw, h5io.Raw()) })
			})
		})
	}
}

func besideRaw(b *testing.B, size int, converting, raw func() error) {
	ours, peer := bestInTurns(b, converting, raw)
	b.ReportMetric(float64(size)/1e6/peer.Seconds(), "raw-MB/s")
	b.ReportMetric(peer.Seconds()/ours.Seconds(), "x-raw")
}

// bestInTurns returns the best time of each of two jobs. They take turns, so that a
// busy machine slows both alike.
func bestInTurns(b *testing.B, ours, peer func() error) (oursTime, peerTime time.Duration) {
	best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for b.Loop() {
		for i, job := range []func() error{ours, peer} {
			start := time.Now()
			OK(b, job())
			best[i] = min(best[i], time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	return best[0], best[1]
}
