package gotype_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// numbers gives Go's numbers by libhdf5's names, with the ones that each fits in.
var numbers = map[string]struct {
	zero   any
	fitsIn []string
}{
	"STD_I8":   {int8(0), []string{"STD_I16", "STD_I32", "STD_I64", "IEEE_F32", "IEEE_F64"}},
	"STD_I16":  {int16(0), []string{"STD_I32", "STD_I64", "IEEE_F32", "IEEE_F64"}},
	"STD_I32":  {int32(0), []string{"STD_I64", "IEEE_F64"}},
	"STD_I64":  {int64(0), nil},
	"STD_U8":   {uint8(0), []string{"STD_U16", "STD_U32", "STD_U64", "STD_I16", "STD_I32", "STD_I64", "IEEE_F32", "IEEE_F64"}},
	"STD_U16":  {uint16(0), []string{"STD_U32", "STD_U64", "STD_I32", "STD_I64", "IEEE_F32", "IEEE_F64"}},
	"STD_U32":  {uint32(0), []string{"STD_U64", "STD_I64", "IEEE_F64"}},
	"STD_U64":  {uint64(0), nil},
	"IEEE_F32": {float32(0), []string{"IEEE_F64"}},
	"IEEE_F64": {float64(0), nil},
}

func match(r gotype.Request, file ID) (c *gotype.Conversion, err error) {
	err = csrc.Do(func(s *csrc.Scope) error {
		c = gotype.Match(s, r, file.ID(), hdf.DescribeType(s, file.ID()))
		return nil
	})
	return c, err
}

// viaLibrary converts elements with H5Tconvert.
func viaLibrary(t *testing.T, from, to ID, src []byte) []byte {
	count := len(src) / Call("H5Tget_size", from)
	data := make([]byte, 8*count)
	copy(data, src)
	Must(t, "H5Tconvert", from, to, count, data, nil, 0)
	return data[:count*Call("H5Tget_size", to)]
}

// FuzzNumbers holds every pair of numbers, in both byte orders and directions,
// against a table of which lose nothing, and their values against libhdf5's.
func FuzzNumbers(f *testing.F) {
	Library(f)
	f.Add(Noise(8*1131, 1))
	f.Add(bytes.Repeat([]byte{0x80}, 8))
	f.Fuzz(func(t *testing.T, noise []byte) {
		if len(noise) < 8 {
			t.Skip()
		}
		noise = bytes.Clone(noise[:len(noise)/8*8])
		for i := range noise {
			if noise[i]&0x7f == 0x7f { // no NaNs, whose bits libhdf5 does not keep
				noise[i] -= 2
			}
		}
		for from := range numbers {
			for to := range numbers {
				for _, order := range []string{"LE", "BE"} {
					checkPair(t, from, to, order, false, noise)
					checkPair(t, from, to, order, true, noise)
				}
			}
		}
	})
}

func checkPair(t *testing.T, from, to, order string, writing bool, src []byte) {
	fromType, toType := Global("H5T_"+from+order+"_g"), Global("H5T_"+to+"LE_g")
	request, file := gotype.Request{Go: reflect.TypeOf(numbers[to].zero)}, fromType
	if writing {
		fromType, toType = Global("H5T_"+from+"LE_g"), Global("H5T_"+to+order+"_g")
		request, file = gotype.Request{Go: reflect.TypeOf(numbers[from].zero), Writing: true}, toType
	}
	lossless := from == to || slices.Contains(numbers[from].fitsIn, to)
	c, err := match(request, file)
	if (err == nil) != lossless {
		t.Fatalf("%s to %s: %v", from, to, err)
	}
	if !lossless {
		return
	}
	want := viaLibrary(t, fromType, toType, src)
	verbatim := from == to && (order == "LE" || c.TransitSize == 1)
	got := bytes.Repeat([]byte{0xAA}, len(want))
	OK(t, c.Convert(got, src, nil))
	if !bytes.Equal(got, want) || c.Verbatim != verbatim {
		t.Fatalf("%s to %s, the file %s, writing %v: wrong values, or Verbatim is %v", from, to, order, writing, c.Verbatim)
	}
	// The target starts at a whole element within a cache line, and at none.
	for _, offset := range []int{24, 3} {
		got = bytes.Repeat([]byte{0xAA}, offset+len(want)+1)
		OK(t, c.ConvertFar(got[offset:], src))
		Equal(t, got, slices.Concat(bytes.Repeat([]byte{0xAA}, offset), want, []byte{0xAA}))
	}
}

// converted reads values of Go's type From as To.
func converted[From, To any](t *testing.T, loss gotype.Loss, values ...From) ([]To, error) {
	result := make([]To, len(values))
	err := csrc.Do(func(s *csrc.Scope) error {
		file := gotype.Datatype(s, reflect.TypeFor[From](), 0)
		c := gotype.Match(s, gotype.Request{Go: reflect.TypeFor[To](), Loss: loss}, file, hdf.DescribeType(s, file))
		if c == nil {
			return nil
		}
		return c.Convert(gotype.Bytes(result), gotype.Bytes(values), nil)
	})
	return result, err
}

// loses checks what AllowLoss makes of each value, and that RefuseValues refuses it.
func loses[From, To comparable](t *testing.T, values []From, want ...To) {
	t.Helper()
	got, err := converted[From, To](t, gotype.AllowLoss, values...)
	OK(t, err)
	Equal(t, got, want)
	for _, value := range values {
		_, err := converted[From, To](t, gotype.RefuseValues, value)
		Fails(t, err, nil, "cannot hold")
	}
}

func TestLoss(t *testing.T) {
	Library(t)
	nan, inf := math.NaN(), math.Inf(1)
	loses[float64, int8](t, []float64{1.9, -1.9, 128, -129, nan, inf, -inf}, 1, -1, 127, -128, 0, 127, -128)
	loses[float32, uint64](t, []float32{-1, -0.5, 1 << 64}, 0, 0, math.MaxUint64)
	loses[float64, int64](t, []float64{1 << 63, -1e19}, math.MaxInt64, math.MinInt64)
	loses[int64, uint16](t, []int64{-1, 65536, math.MinInt64}, 0, 65535, 0)
	loses[uint64, int64](t, []uint64{1 << 63}, math.MaxInt64)
	loses[int64, float64](t, []int64{math.MaxInt64, 1<<53 + 1}, 1<<63, 1<<53)
	loses(t, []float64{0.1, 1e300}, 0.1, float32(inf))
	loses(t, []int32{2, -1}, true, true)

	kept, err := converted[int64, int8](t, gotype.RefuseValues, -128, 127)
	OK(t, err)
	Equal(t, kept, []int8{-128, 127})
	single, err := converted[float64, float32](t, gotype.RefuseValues, nan, 0.5)
	if err != nil || !math.IsNaN(float64(single[0])) || single[1] != 0.5 {
		t.Errorf("got %v, %v", single, err)
	}
}

func TestEveryHalf(t *testing.T) {
	Library(t)
	half := New(t, "H5Tcopy", Global("H5T_IEEE_F32LE_g"))
	Must(t, "H5Tset_fields", half, 15, 10, 5, 0, 10)
	Must(t, "H5Tset_size", half, 2)
	Must(t, "H5Tset_ebias", half, 15)
	c, err := match(gotype.Request{Go: reflect.TypeFor[float64]()}, half)
	OK(t, err)
	all, got := make([]uint16, 1<<16), make([]float64, 1<<16)
	for i := range all {
		all[i] = uint16(i)
	}
	OK(t, c.Convert(gotype.Bytes(got), gotype.Bytes(all), nil))
	want := gotype.Slice[float64](viaLibrary(t, half, Global("H5T_IEEE_F64LE_g"), gotype.Bytes(all)))
	for i := range want {
		bothNaN := math.IsNaN(got[i]) && math.IsNaN(want[i])
		if math.Float64bits(got[i]) != math.Float64bits(want[i]) && !bothNaN {
			t.Fatalf("%#04x is %v, want %v", i, got[i], want[i])
		}
	}
}
