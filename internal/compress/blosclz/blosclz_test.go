package blosclz

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func decodesTo(t *testing.T, stream, want []byte) {
	t.Helper()
	dst := codectest.Guarded(t, bytes.Repeat([]byte{0xa5}, len(want)))
	if err := Decompress(dst, codectest.Guarded(t, stream)); err != nil {
		t.Fatal(err)
	}
	codectest.Equal(t, dst, want)
}

func roundTrip(t *testing.T, src []byte, level int) []byte {
	t.Helper()
	stream := codectest.Guarded(t, make([]byte, Bound(len(src))))
	stream = stream[:Compress(stream, codectest.Guarded(t, src), level)]
	decodesTo(t, stream, src)
	return stream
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
			roundTrip(t, codectest.Sample(kind, n), 1+i)
		}
	}
}

func TestMatchesAtEveryLimit(t *testing.T) {
	phrase := codectest.Sample(codectest.Random, 300)
	for _, distance := range []int{farBase - 1, farBase, farBase + 1, maxDistance, maxDistance + 1} {
		src := append(bytes.Clone(phrase), make([]byte, distance-len(phrase))...)
		stream := roundTrip(t, append(src, phrase...), 9)
		if matched := len(stream) < 2*len(phrase)+distance/255; matched != (distance <= maxDistance) {
			t.Errorf("distance %d: matched is %v", distance, matched)
		}
	}
	for n := 10; n < 600; n++ {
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

func FuzzStream(f *testing.F) {
	f.Add([]byte("\x21ab\xe0\x30\x01\x00z"), uint16(60))
	f.Fuzz(func(t *testing.T, data []byte, n uint16) {
		dst := bytes.Repeat([]byte{0x5a}, int(n))
		if err := Decompress(dst, data); err == nil {
			decodesTo(t, data, dst)
		} else if !errors.Is(err, codec.ErrCorrupt) {
			t.Fatal(err)
		}
		if len(data) > 0 {
			roundTrip(t, data, 1+int(n%9))
		}
	})
}
