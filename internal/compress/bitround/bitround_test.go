package bitround

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
)

type method func(data []byte, elemSize int, bigEndian bool, n int, fill []byte)

// apply runs a method on values of either width, in both byte orders.
func apply[T float32 | float64](t *testing.T, m method, n int, values []T, fill ...T) []T {
	t.Helper()
	var results [][]T
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		data, _ := binary.Append(nil, order, values)
		fillBytes, _ := binary.Append(nil, order, fill)
		m(data, len(data)/len(values), order == binary.BigEndian, n, fillBytes)
		result := make([]T, len(values))
		if _, err := binary.Decode(data, order, result); err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	if !sameBits(results[0], results[1]) {
		t.Fatalf("little-endian gives %v, and big-endian %v", results[0], results[1])
	}
	return results[0]
}

func sameBits[T float32 | float64](a, b []T) bool {
	x, _ := binary.Append(nil, binary.LittleEndian, a)
	y, _ := binary.Append(nil, binary.LittleEndian, b)
	return bytes.Equal(x, y)
}

func TestRoundTakesTiesAwayFromZero(t *testing.T) {
	got := apply(t, Round, 1, []float32{1.25, -1.25, 1.2, 1.75, 3, 1000})
	if want := []float32{1.5, -1.5, 1, 2, 3, 1024}; !sameBits(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSpecialValuesAreSpared(t *testing.T) {
	const fill = -9999.25
	wide := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), fill, fill,
		math.Float64frombits(0x7ff8000000000001), math.Float64frombits(0xffffffffffffffff)}
	narrow := []float32{0, math.Float32frombits(1 << 31), float32(math.Inf(1)), float32(math.Inf(-1)), fill, fill,
		math.Float32frombits(0x7fc00001), math.Float32frombits(0xffffffff)}
	for name, m := range map[string]method{"Round": Round, "Groom": Groom, "Granular": Granular} {
		if got := apply(t, m, 2, wide, fill); !sameBits(got, wide) {
			t.Errorf("%s changed %v to %v", name, wide, got)
		}
		if got := apply(t, m, 2, narrow, fill); !sameBits(got, narrow) {
			t.Errorf("%s changed %v to %v", name, narrow, got)
		}
		if got := apply(t, m, 2, []float32{fill}); got[0] == fill {
			t.Errorf("%s spared %v, which was not the fill value", name, fill)
		}
	}
}

func TestTheLargestValuesStayFinite(t *testing.T) {
	for keepBits := range 54 {
		narrow := apply(t, Round, keepBits, []float32{math.MaxFloat32, -math.MaxFloat32})
		if narrow[0] > math.MaxFloat32 || narrow[0] < math.MaxFloat32/2 || narrow[1] != -narrow[0] {
			t.Errorf("%d bits of float32: %v", keepBits, narrow)
		}
		wide := apply(t, Round, keepBits, []float64{math.MaxFloat64, -math.MaxFloat64})
		if wide[0] > math.MaxFloat64 || wide[0] < math.MaxFloat64/2 || wide[1] != -wide[0] {
			t.Errorf("%d bits of float64: %v", keepBits, wide)
		}
	}
}

func randomValues() []float64 {
	random := rand.New(rand.NewPCG(1, 2))
	values := []float64{1, 8, 10, 1000, 1e15, 0.001}
	for range 500 {
		values = append(values, random.NormFloat64()*math.Pow10(random.IntN(60)-30))
	}
	return values
}

func TestRoundAgreesWithArithmetic(t *testing.T) {
	values := randomValues()
	for keepBits := range 53 {
		for i, got := range apply(t, Round, keepBits, values) {
			fraction, exponent := math.Frexp(values[i])
			want := math.Ldexp(math.Round(math.Ldexp(fraction, keepBits+1)), exponent-keepBits-1)
			if got != want {
				t.Fatalf("%v to %d bits is %v, want %v", values[i], keepBits, got, want)
			}
		}
	}
}

func TestDigitsAreKept(t *testing.T) {
	var values []float32
	for _, value := range randomValues() {
		values = append(values, float32(value))
	}
	for name, m := range map[string]method{"Groom": Groom, "Granular": Granular} {
		for digits := 1; digits <= 12; digits++ {
			for i, got := range apply(t, m, digits, values) {
				value := float64(values[i])
				lastDigit := math.Pow(10, math.Floor(math.Log10(math.Abs(value)))+1-float64(digits))
				if math.Abs(float64(got)-value) > lastDigit/2 {
					t.Fatalf("%s: %v to %d digits is %v", name, value, digits, got)
				}
			}
		}
	}
}

// The HDF Group's filter gives these.
func TestGranularOnPowersOfTen(t *testing.T) {
	got := apply(t, Granular, 1, []float64{1, 10, 1000, 1e15})
	if want := []float64{1, 8, 1024, 1 << 50}; !sameBits(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkRound(b *testing.B) {
	data := make([]byte, 1<<20)
	for i := range data {
		data[i] = byte(i * 7 % 101)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Round(data, 4, false, 9, nil)
	}
}
