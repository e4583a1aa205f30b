package codectest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// Limit is the chunk size limit under which the checks run a codec.
const Limit = 1 << 26

// output is a codec.Output whose memory is dirty, and guarded if t is set.
type output struct {
	t               testing.TB
	dirt            byte
	encoding        bool
	limit, expected int
}

func (o output) Get(n int) ([]byte, error) {
	if n < 0 || n > o.limit && !o.encoding {
		return nil, codec.TooLarge(uint64(n), o.limit)
	}
	mem := bytes.Repeat([]byte{o.dirt}, n)[:n:n]
	if o.t != nil {
		mem = Guarded(o.t, mem)
	}
	return mem, nil
}

func (o output) Limit() int    { return o.limit }
func (o output) Expected() int { return o.expected }

// run calls f on guarded memory, checks that it leaves its inputs alone, and
// returns a copy of the result.
func run(t testing.TB, f codec.Func, out output, src []byte, params []uint32) ([]byte, error) {
	t.Helper()
	out.t = t
	srcCopy, paramsCopy := Guarded(t, src), slices.Clone(params)
	result, err := f(out, srcCopy, paramsCopy)
	if !bytes.Equal(srcCopy, src) || !slices.Equal(paramsCopy, params) {
		t.Fatal("the codec changed its input")
	}
	return bytes.Clone(result), err
}

// Encode returns the chunk for src. It encodes twice, into memory of different
// content, and fails the test unless both give the same bytes.
func Encode(t testing.TB, c *codec.Codec, params []uint32, src []byte) []byte {
	t.Helper()
	var chunks [2][]byte
	for i, dirt := range []byte{0xa5, 0x5a} {
		var err error
		chunks[i], err = run(t, c.Encode, output{dirt: dirt, encoding: true, limit: Limit}, src, params)
		if err != nil {
			t.Fatalf("encoding %d bytes with %v: %v", len(src), params, err)
		}
	}
	if !bytes.Equal(chunks[0], chunks[1]) {
		t.Fatalf("encoding %d bytes with %v twice gave different chunks", len(src), params)
	}
	return chunks[0]
}

// Decode decodes chunk into dirty, guarded memory, with no expected length.
func Decode(t testing.TB, c *codec.Codec, params []uint32, chunk []byte, limit int) ([]byte, error) {
	t.Helper()
	return run(t, c.Decode, output{dirt: 0xa5, limit: limit}, chunk, params)
}

// DecodesTo checks that chunk decodes to want, with its length expected and not.
func DecodesTo(t testing.TB, c *codec.Codec, params []uint32, chunk, want []byte) {
	t.Helper()
	for _, out := range []output{{dirt: 0xa5, limit: Limit}, {dirt: 0x5a, limit: Limit, expected: len(want)}} {
		got, err := run(t, c.Decode, out, chunk, params)
		if err != nil {
			t.Fatalf("decoding to %d bytes with %v: %v", len(want), params, err)
		}
		Equal(t, got, want)
	}
}

// Equal fails the test, naming the first difference, unless got equals want.
func Equal(t testing.TB, got, want []byte) {
	t.Helper()
	if bytes.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	t.Fatalf("got %d bytes, want %d; at byte %d got [% x], want [% x]",
		len(got), len(want), i, got[i:min(i+8, len(got))], want[i:min(i+8, len(want))])
}

// RoundTrip checks that src survives the codec, and returns its chunk.
func RoundTrip(t testing.TB, c *codec.Codec, params []uint32, src []byte) []byte {
	t.Helper()
	chunk := Encode(t, c, params, src)
	DecodesTo(t, c, params, chunk, src)
	return chunk
}

// RoundTrips runs RoundTrip on every kind of data, from one element of elemSize
// bytes to some 70 kB.
func RoundTrips(t *testing.T, c *codec.Codec, params []uint32, elemSize int) {
	t.Helper()
	for _, kind := range Kinds {
		t.Run(string(kind), func(t *testing.T) {
			for _, count := range []int{1, 13, 15, 16, 17, 255, 4096 / elemSize, 70001 / elemSize} {
				RoundTrip(t, c, params, Sample(kind, max(count, 1)*elemSize))
			}
		})
	}
}

// Truncated checks that shortened forms of a valid chunk are ErrCorrupt.
func Truncated(t *testing.T, c *codec.Codec, params []uint32, chunk []byte) {
	t.Helper()
	step := len(chunk)/64 + 1
	for n := 1; n < len(chunk); n++ {
		if n > 40 && n < len(chunk)-20 && n%step != 0 {
			continue
		}
		if _, err := Decode(t, c, params, chunk[:n], Limit); !errors.Is(err, codec.ErrCorrupt) {
			t.Fatalf("the first %d of %d bytes gave %v, want ErrCorrupt", n, len(chunk), err)
		}
	}
}

// Damaged runs FuzzDecode on copies of a valid chunk with one byte changed.
func Damaged(t *testing.T, c *codec.Codec, params []uint32, chunk []byte) {
	t.Helper()
	rng := rand.New(rand.NewPCG(2, uint64(len(chunk))))
	for i := range 200 {
		at := rng.IntN(len(chunk))
		if i%2 == 0 {
			at %= 32 // headers matter most
		}
		damaged := Guarded(t, chunk)
		damaged[at] ^= byte(1 + rng.IntN(255))
		FuzzDecode(t, c, params, damaged)
	}
}

// FuzzDecode is the body of a decoder's fuzz target. Whatever chunk holds, the
// decoder must fail with one of the sentinels, or give a result within the limit
// that owes nothing to the earlier content of its output memory.
func FuzzDecode(t testing.TB, c *codec.Codec, params []uint32, chunk []byte) {
	t.Helper()
	const limit = 1 << 20
	first, err := c.Decode(output{dirt: 0xa5, limit: limit}, slices.Clip(chunk), params)
	if err != nil {
		if !errors.Is(err, codec.ErrCorrupt) && !errors.Is(err, codec.ErrTooLarge) && !errors.Is(err, codec.ErrUnsupported) {
			t.Fatalf("the error wraps no sentinel: %v", err)
		}
		return
	}
	if len(first) > max(limit, len(chunk)) {
		t.Fatalf("decoded %d bytes, past the limit of %d", len(first), limit)
	}
	second, err := c.Decode(output{dirt: 0x5a, limit: limit}, slices.Clip(chunk), params)
	if err != nil {
		t.Fatalf("decoding failed the second time only: %v", err)
	}
	Equal(t, second, first)
}

// directions returns functions that encode src and decode its chunk in reused memory.
func directions(t testing.TB, c *codec.Codec, params []uint32, src []byte) (encode, decode func() error, stored int) {
	t.Helper()
	chunk := RoundTrip(t, c, params, src)
	var buf codec.Buffer
	encode = func() error {
		_, err := buf.Encode(c.Encode, src, params, Limit)
		return err
	}
	decode = func() error {
		_, err := buf.Decode(c.Decode, chunk, params, Limit, len(src), nil)
		return err
	}
	return encode, decode, len(chunk)
}

// NoAllocs checks that neither direction allocates in the steady state.
func NoAllocs(t *testing.T, c *codec.Codec, params []uint32, src []byte) {
	t.Helper()
	if testenv.Sanitized {
		t.Skip("pools drop items under the race detector")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection empties the pools
	encode, decode, _ := directions(t, c, params, src)
	for name, f := range map[string]func() error{"Encode": encode, "Decode": decode} {
		allocs := testing.AllocsPerRun(10, func() {
			if err := f(); err != nil {
				t.Fatal(err)
			}
		})
		if allocs != 0 {
			t.Errorf("%s with %v allocates %v times per chunk", name, params, allocs)
		}
	}
}

// Benchmark times both directions on src, and reports the compression ratio.
func Benchmark(b *testing.B, c *codec.Codec, params []uint32, src []byte) {
	encode, decode, stored := directions(b, c, params, src)
	for i, f := range []func() error{encode, decode} {
		b.Run("op="+[...]string{"encode", "decode"}[i], func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			for b.Loop() {
				if err := f(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(src))/float64(stored), "ratio")
		})
	}
}

// NoOutput returns an Output that fails the test if a codec asks it for memory.
func NoOutput(t testing.TB) codec.Output { return noOutput{output{t: t, limit: Limit}} }

type noOutput struct{ output }

func (o noOutput) Get(n int) ([]byte, error) {
	o.t.Errorf("the codec asked for %d bytes", n)
	return nil, errors.ErrUnsupported
}
