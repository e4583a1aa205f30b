package blosclz

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

// eachWay runs f with the kernels, where there are any, and without.
func eachWay(f func()) {
	defer func(was bool) { useKernels = was }(useKernels)
	f()
	useKernels = false
	f()
}

// fences put a copy of data next to an inaccessible page, after it or before it.
var fences = []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront}

func decodesTo(t *testing.T, stream, want []byte) {
	t.Helper()
	eachWay(func() {
		for _, fence := range fences {
			dst := fence(t, bytes.Repeat([]byte{0xa5}, len(want)))
			if err := Decompress(dst, fence(t, stream)); err != nil {
				t.Fatal(err)
			}
			codectest.Equal(t, dst, want)
		}
	})
}

// roundTrip returns the stream for src, which is empty if it would not shrink.
func roundTrip(t *testing.T, src []byte, level int) []byte {
	t.Helper()
	var streams [][]byte
	eachWay(func() {
		for _, fence := range fences {
			stream := fence(t, make([]byte, Bound(len(src))))
			streams = append(streams, stream[:Compress(stream, fence(t, src), level)])
		}
	})
	for _, stream := range streams[1:] {
		codectest.Equal(t, stream, streams[0])
	}
	if len(streams[0]) > 0 {
		decodesTo(t, streams[0], src)
	}
	return streams[0]
}

// decodeAlike checks that the kernel and its twin treat any stream in the same way.
func decodeAlike(t *testing.T, stream []byte, n int) {
	t.Helper()
	var results [][]byte
	eachWay(func() {
		// The bytes after dst must stay as they are.
		mem := bytes.Repeat([]byte{byte(len(results))}, n+2*decodeMargin)
		after := bytes.Clone(mem[n:])
		dst := mem[:n]
		if err := Decompress(dst, stream); errors.Is(err, codec.ErrCorrupt) {
			dst = []byte(err.Error())
		} else if err != nil {
			t.Fatal(err)
		}
		codectest.Equal(t, mem[n:], after)
		results = append(results, dst)
	})
	codectest.Equal(t, results[0], results[1])
}

func TestFormat(t *testing.T) {
	// "abc" and 8189 more of "c", so that "abc" is 8192 bytes back.
	filler, filled := "\x22abc\xe0"+strings.Repeat("\xff", 32)+"\x14\x00", "abc"+strings.Repeat("c", 8189)
	for stream, want := range map[string]string{
		"\x20a":                          "a",
		"\x21ab\x60\x01\x00z":            "abababaz",
		"\x20a\xe0\xff\x00\x00\x00z":     strings.Repeat("a", 265) + "z",
		filler + "\x3f\xfe\x00z":         filled + "bccz",
		filler + "\x3f\xff\x00\x00\x00z": filled + "abcz",
	} {
		decodesTo(t, []byte(stream), []byte(want))
	}
}

func TestRoundTrip(t *testing.T) {
	for _, kind := range codectest.Kinds {
		for i, n := range []int{1, 9, 10, 32, 33, 265, 1000, 4096, 200_000} {
			stream := roundTrip(t, codectest.Sample(kind, n), 1+i)
			if shrank := len(stream) > 0; n > 4096 && shrank != (kind != codectest.Random) {
				t.Errorf("%d bytes of %s gave a stream of %d", n, kind, len(stream))
			}
		}
	}
	roundTrip(t, codectest.Sample(codectest.Runs, 2*kernelWindow+1000), 5)
	for n := 60; n < 400; n++ {
		roundTrip(t, codectest.Sample(codectest.Runs, n), 5)
	}
}

func TestHurriesOverWeakMatches(t *testing.T) {
	// Every 40 bytes of noise end in the same 7.
	src := codectest.Sample(codectest.Random, 200_000)
	for end := 40; end < len(src); end += 40 {
		copy(src[end-7:], "repeat!")
	}
	if stream := roundTrip(t, src, LastHastyLevel+1); len(stream) == 0 || len(stream) > len(src)*95/100 {
		t.Errorf("the close search gave %d bytes", len(stream))
	}
	if stream := roundTrip(t, src, LastHastyLevel); len(stream) > 0 && len(stream) < len(src)*95/100 {
		t.Errorf("the hasty search gave %d bytes, so it did not hurry", len(stream))
	}
}

func TestStopsHurryingWhereDataShrinks(t *testing.T) {
	const noiseBytes = 100_000
	text := codectest.Sample(codectest.Text, 200_000)
	for name, rest := range map[string][]byte{"text": text, "runs": codectest.Sample(codectest.Runs, len(text))} {
		src := append(codectest.Sample(codectest.Random, noiseBytes), rest...)
		hasty, thorough := len(roundTrip(t, src, LastHastyLevel)), len(roundTrip(t, src, LastHastyLevel+1))
		if hasty == 0 || hasty > thorough*110/100 {
			t.Errorf("noise and then %s: the hasty search gave %d bytes, and the close one %d", name, hasty, thorough)
		}
	}
}

func TestMatchesAtEveryLimit(t *testing.T) {
	const maxDistance = 1 << 16 // of our encoder
	phrase := codectest.Sample(codectest.Random, 300)
	for _, distance := range []int{farBase - 1, farBase, farBase + 1, maxDistance, maxDistance + 1} {
		src := append(bytes.Clone(phrase), make([]byte, distance-len(phrase))...)
		stream := roundTrip(t, append(src, phrase...), 9)
		if matched := len(stream) < 2*len(phrase)+distance/255; matched != (distance <= maxDistance) {
			t.Errorf("distance %d: matched is %v", distance, matched)
		}
	}
	for n := 20; n < 600; n++ {
		// The C decoder needs the marker, and a literal at the end.
		if stream := roundTrip(t, bytes.Repeat([]byte{'a'}, n), 5); stream[0] != marker || !bytes.HasSuffix(stream, []byte("\x00a")) {
			t.Fatalf("a run of %d gave % x", n, stream)
		}
	}
}

func TestDamage(t *testing.T) {
	for _, stream := range []string{
		"", "\x20a", "\x23abc", "\x24abcde", "\x20a\x20", "\x20a\x20\x01", "\x20a\x40\x00", "\x20a\xe0\xff", "\x20a\x3f\xff\x00",
	} {
		if err := Decompress(make([]byte, 4), []byte(stream)); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("%q gave %v, want ErrCorrupt", stream, err)
		}
	}
}

func TestDamagedStreamsDecodeAlike(t *testing.T) {
	const n = 20_000
	rng := rand.New(rand.NewPCG(1, 2))
	good := roundTrip(t, codectest.Sample(codectest.Runs, n), 5)
	stream := codectest.Guarded(t, good)
	for range 1000 {
		copy(stream, good)
		stream[rng.IntN(len(stream))] = []byte{0xff, byte(rng.Uint32())}[rng.IntN(2)]
		decodeAlike(t, stream, n)
	}
	copy(stream, "\x20a\xe0"+strings.Repeat("\xff", len(stream)))
	decodeAlike(t, stream, n)
}

func FuzzStream(f *testing.F) {
	f.Add([]byte("\x21ab\xe0\x30\x01\x00z"), uint16(60))
	for _, kind := range []codectest.Kind{codectest.Runs, codectest.Ticks} {
		src := codectest.Sample(kind, 2000)
		stream := make([]byte, Bound(len(src)))
		f.Add(stream[:Compress(stream, src, 5)], uint16(len(src)))
		f.Add(src[:500], uint16(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, n uint16) {
		decodeAlike(t, data, int(n))
		roundTrip(t, data, 1+int(n%9))
	})
}
