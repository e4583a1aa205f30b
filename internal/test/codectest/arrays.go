package codectest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
)

// An Array is sample data with a name.
type Array struct {
	Name     string
	ElemSize int
	Data     []byte
}

// Shuffled returns a in byte planes, as HDF5's shuffle filter leaves it.
func (a Array) Shuffled() Array {
	planes := append([]byte(nil), a.Data...)
	count := len(a.Data) / a.ElemSize
	for i, b := range a.Data[:count*a.ElemSize] {
		planes[i%a.ElemSize*count+i/a.ElemSize] = b
	}
	return Array{a.Name + "/shuffled", a.ElemSize, planes}
}

// Arrays returns about n bytes each of many kinds of data that files hold, the
// same on every call.
func Arrays(n int) []Array {
	var all []Array
	for _, kind := range []Kind{Counts, Field, Ticks, Text} {
		all = append(all, Array{string(kind), kind.ElemSize(), Sample(kind, n)})
	}
	rng := rand.New(rand.NewPCG(2, uint64(n)))
	add := func(name string, element func(i int) any) {
		a := Array{Name: name}
		for i := 0; len(a.Data) < n; i++ {
			var err error
			a.Data, err = binary.Append(a.Data, binary.LittleEndian, element(i))
			if err != nil {
				panic(err)
			}
			a.ElemSize = len(a.Data) / (i + 1)
		}
		all = append(all, a)
	}
	wave := func(i int, period float64) float64 { return math.Sin(2 * math.Pi * float64(i) / period) }

	add("signal", func(i int) any { return wave(i, 900) + rng.NormFloat64()/100 })
	add("rain", func(i int) any { return float32(max(0, 3*wave(i, 170)+rng.NormFloat64()-3)) })
	add("digitiser", func(i int) any { return int16(300*wave(i, 41.7) + 9*rng.NormFloat64()) })
	add("ramp", func(i int) any { return int32(11*i + rng.IntN(60)) })
	add("sparse", func(int) any { return uint16(rng.ExpFloat64() / 3) })
	add("image", func(i int) any { return uint8(120 + 70*wave(i, 640.3) + 3*rng.NormFloat64()) })
	add("readings", func(int) any { return math.Round(150+40*rng.NormFloat64()) / 10 })
	add("regions", func(i int) any { return int32(4*wave(i, 512.2) + 3*wave(i, 97.1)) })
	add("labels", func(i int) any {
		column, row := i%2000, i/2000
		region := (column + int(5*wave(row*(1+column/130), 23))) / 65
		return uint16(region * 1237)
	})
	add("records", func(i int) any {
		return struct {
			Event   int64
			Channel uint16
			Energy  float32
			Flags   uint8
		}{int64(i / 3), uint16(rng.IntN(48)), float32(rng.ExpFloat64()), uint8(rng.ExpFloat64() / 2)}
	})
	add("names", func(i int) any {
		return fmt.Appendf(nil, "%-24s", fmt.Sprintf("station-%d/probe-%d", i/50, rng.IntN(300)))
	})
	return all
}

// ShuffledArrays returns those of Arrays whose elements have several bytes, in byte planes.
func ShuffledArrays(n int) []Array {
	var all []Array
	for _, a := range Arrays(n) {
		if a.ElemSize > 1 {
			all = append(all, a.Shuffled())
		}
	}
	return all
}
