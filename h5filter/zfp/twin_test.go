package zfp

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/twintest"
)

// An element is one of the four types.
type element struct {
	name string // libhdf5's
	codec.Type
}

var (
	int32s   = element{"STD_I32LE", codec.Type{Class: codec.Integer, Size: 4}}
	int64s   = element{"STD_I64LE", codec.Type{Class: codec.Integer, Size: 8}}
	float32s = element{"IEEE_F32LE", codec.Type{Class: codec.Float, Size: 4}}
	float64s = element{"IEEE_F64LE", codec.Type{Class: codec.Float, Size: 8}}
	elements = []element{int32s, int64s, float32s, float64s}
)

func (e element) encode(values []float64) (data []byte) {
	for _, value := range values {
		switch e.name {
		case int32s.name:
			data = binary.LittleEndian.AppendUint32(data, uint32(int64(value)))
		case int64s.name:
			data = binary.LittleEndian.AppendUint64(data, uint64(int64(value)))
		case float32s.name:
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(value)))
		default:
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
	}
	return data
}

// floats is the inverse of encode, for the floats.
func (e element) floats(data []byte) (values []float64) {
	for at := 0; at < len(data); at += e.Size {
		if e.Size == 4 {
			values = append(values, float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at:]))))
		} else {
			values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(data[at:])))
		}
	}
	return values
}

// sample returns n values in stretches that are smooth, whole, zero, sparse and wild.
func (e element) sample(n int, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	values := make([]float64, n)
	for i := range values {
		smooth := 1000*math.Sin(float64(i)/40) + random.NormFloat64()
		switch (5*i/n + int(seed)) % 5 {
		case 0:
			values[i] = smooth
		case 1:
			values[i] = 8 * math.Round(smooth)
		case 2:
			values[i] = math.Floor(random.Float64() + 0.01)
		case 3:
			values[i] = random.NormFloat64() * math.Pow10(random.IntN(30)-12)
		}
	}
	return e.encode(values)
}

func count(shape []int) int {
	n := 1
	for _, side := range shape {
		n *= side
	}
	return n
}

func stagesOf(t testing.TB, spec string) []h5filter.Stage {
	t.Helper()
	stages, err := h5filter.Parse(spec)
	h5test.OK(t, err)
	return stages
}

var everyMode = []string{
	"zfp", "32013",
	"zfp,rate=0.3", "zfp,rate=3.3", "zfp,rate=8", "zfp,rate=40", "zfp,rate=80",
	"zfp,precision=1", "zfp,precision=17", "zfp,precision=33", "zfp,precision=64",
	"zfp,accuracy=1e-300", "zfp,accuracy=1e-7", "zfp,accuracy=0.3", "zfp,accuracy=5000", "zfp,accuracy=1e300",
	"zfp,minbits=40,maxbits=333,maxprec=20,minexp=-6", "zfp,minbits=700", "zfp,maxbits=61", "zfp,minbits=0", "zfp,minexp=-2000",
	"zfp,maxbits=150,minexp=-1075", "zfp,maxprec=11,minexp=-1075",
}

// Shapes, each with a chunk. Between them a block's side is cut to 1, 2 and 3 on every axis.
var everyShape = [][2][]int{
	{{203}, {101}}, {{2}, {2}}, {{2, 43}, {1, 43}},
	{{19, 21}, {10, 15}}, {{7, 1, 9}, {7, 1, 9}},
	{{9, 10, 11}, {9, 10, 11}}, {{7, 5, 12}, {6, 5, 8}},
	{{5, 6, 7, 9}, {5, 6, 7, 9}}, {{7, 2, 1, 5, 6}, {7, 2, 1, 4, 6}},
}

func TestSameBytesAsC(t *testing.T) {
	var cases []twintest.Case
	add := func(spec, kind string, e element, shape [2][]int, data []byte) {
		name := fmt.Sprintf("%s %s %s %v", spec, kind, e.name, shape)
		cases = append(cases, twintest.Case{Name: name, Type: e.name, Shape: shape[0], Chunk: shape[1], Data: data, Stages: stagesOf(t, spec)})
	}
	unsigned := element{"STD_U32LE", int32s.Type}
	for i, shape := range everyShape {
		n := count(shape[0])
		for j, spec := range everyMode {
			if testing.Short() && (i+j)%4 != 0 {
				continue
			}
			for _, e := range elements {
				add(spec, "mixed", e, shape, e.sample(n, uint64(i+j)))
			}
		}
		// Any bits at all: sums that wrap, and floats that are NaN, infinite or subnormal.
		for _, e := range elements {
			add("zfp", "noise", e, shape, h5test.Noise(n*e.Size, 1))
		}
		for _, e := range []element{int32s, int64s, unsigned} {
			add("zfp,precision=20", "noise", e, shape, h5test.Noise(n*e.Size, 2))
		}
	}
	for _, e := range []element{float32s, float64s} {
		special := oddFloats(e)
		add("zfp", "special", e, [2][]int{{len(special)}, {len(special)}}, e.encode(special))
	}

	files := twintest.WriteBoth(t, cases)
	ours, theirs := twintest.OpenFile(t, files.Ours), twintest.OpenFile(t, files.Theirs)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			got, want := twintest.ReadStored(t, ours, c), twintest.ReadStored(t, theirs, c)
			h5test.Equal(t, got.Params, want.Params)
			for i := range want.Chunks {
				h5test.Equal(t, got.Chunks[i], want.Chunks[i])
			}
			values := twintest.Values(t, theirs, c.Name)
			if !lossy(c.Stages[0].Params) {
				h5test.Equal(t, values, c.Data)
			}
		})
	}
}

// oddFloats returns blocks of four values at the edges of a type.
func oddFloats(e element) []float64 {
	negativeZero := math.Copysign(0, -1)
	values := []float64{0, 0, 0, 0, negativeZero, 0, 0, 0, negativeZero, 1, 2, 3, math.NaN(), 0, 0, 0, 1, math.Inf(1), math.Inf(-1), 2}
	lowest, highest := -149, 126
	if e.Size == 8 {
		lowest, highest = -1074, 1022
	}
	for exponent := lowest; exponent <= highest; exponent++ {
		unit := math.Ldexp(1, exponent)
		values = append(values, unit, -2*unit, 3*unit, 0)
	}
	return values
}

// In each of these the C filter stores wrong values, or refuses. It reads ours.
func TestWhereCGoesWrong(t *testing.T) {
	var cases []twintest.Case
	add := func(name, spec string, e element, values []float64) {
		shape := []int{len(values)}
		cases = append(cases, twintest.Case{Name: name + " " + e.name, Type: e.name, Shape: shape, Chunk: shape,
			Data: e.encode(values), Stages: stagesOf(t, spec), CStages: []h5filter.Stage{}})
	}
	for _, e := range []element{float32s, float64s} {
		add("tiny blocks", "zfp,precision=64", e, oddFloats(e)[20:][:4*130])
		add("tiny blocks at a rate", "zfp,rate=40", e, oddFloats(e)[20:][:4*130])
		add("padded zeros", "zfp,minbits=50,minexp=-1075", e, []float64{0, 0, 0, 0, 1, 2, 3, 4})
		add("one element", "zfp", e, []float64{7})
	}

	ours := twintest.OpenFile(t, twintest.WriteBoth(t, cases).Ours)
	for i, c := range cases {
		e := []element{float32s, float64s}[2*i/len(cases)]
		got, want := e.floats(twintest.Values(t, ours, c.Name)), e.floats(c.Data)
		for j := range want {
			largest := math.Abs(want[min(j/4*4+2, len(want)-1)])
			// Beside the relative error, the transform may lose the last bits of subnormals.
			tolerance := largest/1e6 + 8*oddFloats(e)[20]
			if math.Abs(got[j]-want[j]) > tolerance {
				t.Fatalf("%s: value %d is %v, want %v", c.Name, j, got[j], want[j])
			}
		}
	}
}
