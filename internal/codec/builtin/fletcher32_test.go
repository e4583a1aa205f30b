package builtin

import (
	"bytes"
	"errors"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func TestFletcher32Format(t *testing.T) {
	for data, sum := range map[string]string{
		"\x01\x02\x03": "\x02\x04\x04\x05",
		"\xff\xff":     "\xff\xff\xff\xff",
		"\x00\x00":     "\x00\x00\x00\x00",
	} {
		codectest.Equal(t, codectest.RoundTrip(t, Fletcher32, nil, []byte(data)), []byte(data+sum))
	}
}

func TestFletcher32ReadsOldByteOrder(t *testing.T) {
	codectest.DecodesTo(t, Fletcher32, nil, []byte{1, 2, 3, 4, 2, 5, 4}, []byte{1, 2, 3})
}

// wordByWord is the checksum as the format defines it.
func wordByWord(data []byte) uint32 {
	var a, b uint32
	for i := 0; i < len(data); i += 2 {
		a += uint32(data[i]) << 8
		if i+1 < len(data) {
			a += uint32(data[i+1])
		}
		a = a&0xffff + a>>16
		b += a
		b = b&0xffff + b>>16
	}
	return b<<16 | a
}

func TestFletcher32MatchesDefinition(t *testing.T) {
	const n = 100_001
	for _, data := range [][]byte{codectest.Sample(codectest.Random, n), bytes.Repeat([]byte{0xff}, n), make([]byte, n)} {
		for length := 0; length <= n; length += 1 + length/40 {
			if got, want := fletcher32(data[:length]), wordByWord(data[:length]); got != want {
				t.Fatalf("%d bytes from %#x on: got %#x, want %#x", length, data[0], got, want)
			}
		}
	}
}

func TestFletcher32FindsDamage(t *testing.T) {
	data := codectest.Sample(codectest.Random, 301)
	chunk := codectest.RoundTrip(t, Fletcher32, nil, data)
	codectest.Truncated(t, Fletcher32, nil, chunk)
	for i := range chunk {
		chunk[i] ^= 0x10
		if _, err := codectest.Decode(t, Fletcher32, nil, chunk, len(data)); !errors.Is(err, codec.ErrCorrupt) {
			t.Fatalf("a changed byte %d gave %v, want ErrCorrupt", i, err)
		}
		chunk[i] ^= 0x10
	}
	codectest.NoAllocs(t, Fletcher32, nil, data)
}

func FuzzFletcher32(f *testing.F) {
	f.Add([]byte{1, 2, 3, 2, 4, 4, 5})
	f.Fuzz(func(t *testing.T, chunk []byte) {
		codectest.FuzzDecode(t, Fletcher32, nil, chunk)
		if got, want := fletcher32(chunk), wordByWord(chunk); got != want {
			t.Fatalf("got %#x, want %#x", got, want)
		}
	})
}

func BenchmarkFletcher32(b *testing.B) {
	codectest.Benchmark(b, Fletcher32, nil, codectest.Sample(codectest.Field, 1<<20))
}
