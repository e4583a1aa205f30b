package zstd

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	library "github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
)

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

func TestRoundTrips(t *testing.T) {
	for _, params := range [][]uint32{nil, {0}, {1}, {7}, {12}, {math.MaxUint32 - 4}} {
		codectest.RoundTrips(t, filter(), params, 4)
	}
}

func TestFramesRecordTheirSize(t *testing.T) {
	check := func(level uint32, src []byte) {
		var h library.Header
		if err := h.Decode(codectest.RoundTrip(t, filter(), []uint32{level}, src)); err != nil {
			t.Fatal(err)
		}
		if !h.HasFCS || h.FrameContentSize != uint64(len(src)) {
			t.Errorf("level %d, %d bytes: the header is %+v", level, len(src), h)
		}
	}
	check(3, make([]byte, 9<<20))
	for _, level := range []uint32{3, 19} {
		for _, n := range []int{1, 255, 256, 1025, 65791, 65792} {
			check(level, codectest.Sample(codectest.Text, n))
		}
	}
}

// streamed returns a frame with a checksum and no content size.
func streamed(t testing.TB, src []byte) []byte {
	t.Helper()
	var frame bytes.Buffer
	w, err := library.NewWriter(&frame, library.WithEncoderCRC(true))
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Write(src)
	if err := errors.Join(err, w.Flush(), w.Close()); err != nil {
		t.Fatal(err)
	}
	var h library.Header
	if err := h.Decode(frame.Bytes()); err != nil || h.HasFCS || !h.HasCheckSum {
		t.Fatalf("the header is %+v, %v", h, err)
	}
	return frame.Bytes()
}

func TestOtherWritersFrames(t *testing.T) {
	a, b := codectest.Sample(codectest.Text, 300_000), make([]byte, 70_000)
	sizedA, sizedB := codectest.Encode(t, filter(), nil, a), codectest.Encode(t, filter(), nil, b)
	skippable := []byte("\x50\x2a\x4d\x18\x03\x00\x00\x00abc")
	for name, c := range map[string]struct{ chunk, want []byte }{
		"no size":      {streamed(t, a), a},
		"concatenated": {slices.Concat(sizedA, sizedB), slices.Concat(a, b)},
		"mixed":        {slices.Concat(skippable, sizedA, streamed(t, b), skippable), slices.Concat(a, b)},
	} {
		t.Run(name, func(t *testing.T) {
			codectest.DecodesTo(t, filter(), nil, c.chunk, c.want)
			if _, err := codectest.Decode(t, filter(), nil, c.chunk, len(c.want)); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			if _, err := codectest.Decode(t, filter(), nil, c.chunk, len(c.want)-1); !errors.Is(err, codec.ErrTooLarge) {
				t.Errorf("past the limit: %v", err)
			}
		})
	}
}

func TestBadChunks(t *testing.T) {
	src := codectest.Sample(codectest.Runs, 20_000)
	good, checked := codectest.Encode(t, filter(), nil, src), streamed(t, src)
	for _, chunk := range [][]byte{good, checked} {
		codectest.Truncated(t, filter(), nil, chunk)
		codectest.Damaged(t, filter(), nil, chunk)
	}
	checked[len(checked)-1]++
	for name, chunk := range map[string][]byte{
		"empty":            {},
		"magic":            slices.Concat([]byte{0}, good[1:]),
		"checksum":         checked,
		"trailing bytes":   slices.Concat(good, []byte("more bytes")),
		"impossible claim": []byte("\x28\xb5\x2f\xfd\xe0\x00\x00\x00\x00\x00\x01\x00\x00\x09\x00\x00a"),
		"claim too small":  []byte("\x28\xb5\x2f\xfd\x20\x01\x11\x00\x00ab"),
	} {
		if _, err := codectest.Decode(t, filter(), nil, chunk, codectest.Limit); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("%s: got %v, want ErrCorrupt", name, err)
		}
	}
}

func TestSetup(t *testing.T) {
	for _, c := range []struct{ given, want []uint32 }{
		{nil, []uint32{3}},
		{[]uint32{0}, []uint32{0}},
		{[]uint32{22, 7}, []uint32{22}},
		{Options{Level: -5}.Stage().Params, []uint32{4294967291}},
		{Options{Level: 23}.Stage().Params, nil},
		{Options{Level: math.MinInt}.Stage().Params, nil},
	} {
		got, err := filter().Setup(codec.Dataset{}, c.given)
		if !slices.Equal(got, c.want) || (err == nil) != (c.want != nil) {
			t.Errorf("Setup(%v) = %v, %v; want %v", c.given, got, err, c.want)
		}
	}
}

func TestParse(t *testing.T) {
	if got, err := filter().Parse(nil); err != nil || !slices.Equal(got, Options{}.Stage().Params) {
		t.Errorf("no options gave %v, %v", got, err)
	}
	for _, level := range []string{"-5", "1", "22"} {
		got, err := filter().Parse(map[string]string{"level": level})
		if err != nil || filter().Format(got) != "level="+level {
			t.Errorf("level %s gave %v, %v", level, got, err)
		}
	}
	for _, options := range []map[string]string{{"level": "23"}, {"level": "high"}, {"speed": "1"}} {
		if _, err := filter().Parse(options); err == nil {
			t.Errorf("%v was accepted", options)
		}
	}
}

func TestNoAllocs(t *testing.T) {
	// Counting runs on one processor, and the change would lose pooled encoders.
	// That of the highest levels takes several chunks to reach its full size.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, level := range []uint32{1, 3, 7, 19} {
		for _, kind := range []codectest.Kind{codectest.Text, codectest.Field} {
			codectest.NoAllocs(t, filter(), []uint32{level}, codectest.Sample(kind, 20_000))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, kind := range codectest.Kinds {
		src := codectest.Sample(kind, 2000)
		f.Add(codectest.Encode(f, filter(), nil, src))
		f.Add(streamed(f, src))
	}
	f.Fuzz(func(t *testing.T, chunk []byte) { codectest.FuzzDecode(t, filter(), nil, chunk) })
}
