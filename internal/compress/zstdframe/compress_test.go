package zstdframe

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	libzstd "github.com/DataDog/zstd"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// checkRoundTrip checks that our frame is the one from a fresh context of
// libzstd, whatever ours did before, and that we read it back.
func checkRoundTrip(t testing.TB, src []byte, level int) {
	t.Helper()
	want, err := libzstd.CompressLevel(nil, src, level)
	if err != nil {
		t.Fatal(err)
	}
	frame := encode(t, src, level)
	codectest.Equal(t, frame, want)
	decodesTo(t, frame, src)
}

func TestRoundTrips(t *testing.T) {
	levels := []int{-3, 1, 3, 5, 9, 0, 13, 2, 17}
	seed := 0
	for n := 0; n < 400_000; n += 1 + n/10 {
		seed++
		checkRoundTrip(t, patchwork(uint64(seed), n), levels[seed%len(levels)])
	}
	for _, n := range []int{1<<16 - 1, 1 << 16, 1 << 17, 1<<17 + 1, largeInput} {
		checkRoundTrip(t, codectest.Sample(codectest.Random, n), 3)
		checkRoundTrip(t, make([]byte, n), 3)
	}
}

func TestHigherLevelsGiveShorterFrames(t *testing.T) {
	src := codectest.Sample(codectest.Text, 100_000)
	before := len(src)
	for _, level := range []int{-50, -5, 1, 9, 19} {
		size := len(encode(t, src, level))
		if size >= before {
			t.Errorf("level %d gives %d bytes, and the one before %d", level, size, before)
		}
		before = size
	}
}

func TestCompressStaysWithinDst(t *testing.T) {
	src := shuffled(codectest.Field, 5000)
	frame := encode(t, src, 3)
	for _, size := range []int{0, 5, len(frame) - 1, len(frame), len(frame) + 1} {
		memory := bytes.Repeat([]byte{0xa5}, Bound(len(src)))
		n := Compress(memory[:size], src, 3)
		if size >= len(frame) {
			codectest.Equal(t, memory[:n], frame)
		} else if n != 0 {
			t.Errorf("a frame of %d bytes was put into %d", n, size)
		}
		codectest.Equal(t, memory[size:], bytes.Repeat([]byte{0xa5}, len(memory)-size))
	}
}

func liveEncoders() int {
	slots.Lock()
	defer slots.Unlock()
	live := 0
	for _, s := range slots.all {
		if s.kept.Value() != nil {
			live++
		}
	}
	return live
}

func TestEncodersAreReusedAndThenFreed(t *testing.T) {
	const workers = 4
	src := patchwork(1, 5000)
	want := encode(t, src, 3)
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))

	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			dst := make([]byte, Bound(len(src)))
			for range 100 {
				n := Compress(dst, src, 3)
				if !bytes.Equal(dst[:n], want) {
					t.Error("a frame differs from the first")
				}
			}
		})
	}
	group.Wait()
	if live := liveEncoders(); live < 1 || live > workers {
		t.Errorf("%d goroutines left %d encoders", workers, live)
	}
	runtime.GC()
	if live := liveEncoders(); live != 0 {
		t.Errorf("%d idle encoders outlived a collection", live)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for seed := range 16 {
		f.Add(patchwork(uint64(seed), 50<<(seed%8)), int8(seed-2))
	}
	f.Fuzz(func(t *testing.T, src []byte, level int8) { checkRoundTrip(t, src, int(level)) })
}
