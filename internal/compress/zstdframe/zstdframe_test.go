package zstdframe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/compress/entropy"
	"github.com/h5filter/h5go/internal/compress/lzparse"
	"github.com/h5filter/h5go/internal/compress/lzparse/lzparsetest"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/testenv"
)

var (
	libraryReader, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(16*lzparsetest.FuzzLimit))
	libraryWriter, _ = zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))

	subject = lzparsetest.Subject{Bound: Bound, Compress: Compress, Decompress: Decompress,
		Library: func(src []byte) ([]byte, error) { return libraryReader.DecodeAll(src, nil) }}
)

// eachPath runs f with the assembly, where there is any, and without.
func eachPath(f func()) {
	f()
	if useAssembly {
		useAssembly = false
		defer func() { useAssembly = true }()
		f()
	}
}

func libzstd(t *testing.T, input []byte, args ...string) []byte {
	t.Helper()
	return lzparsetest.Pipe(t, exec.Command(testenv.Conda(t, "peer", "bin/zstd"), append(args, "-c", "--no-check")...), input)
}

func TestRoundTrips(t *testing.T) { eachPath(func() { subject.RoundTrips(t, -3, 1, 3, 5, 9) }) }

func TestWrongSizes(t *testing.T) {
	eachPath(func() { subject.WrongSizes(t, 3) })
	subject.WrongSizes(t, optimalLevel)
}

func TestOptimalLevelsKeepTheShorterFrame(t *testing.T) {
	for _, kind := range codectest.Kinds {
		src := lzparsetest.Shuffled(kind, 30_000)
		subject.RoundTrip(t, src, optimalLevel)
		got, before := len(subject.Encode(t, src, optimalLevel)), len(subject.Encode(t, src, optimalLevel-1))
		if got > before || got == before && kind == codectest.Text {
			t.Errorf("%s: %d bytes, and %d at the level before", kind, got, before)
		}
	}
}

func TestFramesDoNotDependOnEarlierInput(t *testing.T) {
	src := lzparsetest.Patchwork(1, 20_000)
	for _, level := range []int{3, 9, optimalLevel} {
		want := subject.Encode(t, src, level)
		for seed := range uint64(5) {
			subject.Encode(t, lzparsetest.Patchwork(seed, 10_000<<seed), level)
			codectest.Equal(t, subject.Encode(t, src, level), want)
		}
	}
}

func TestSizesAreNearC(t *testing.T) {
	for _, level := range []int{1, 3, 5, 9, 19} {
		subject.NearC(t, level, 5, func(src []byte) []byte {
			return libzstd(t, src, fmt.Sprint(-level), fmt.Sprint("--stream-size=", len(src)))
		})
	}
}

func TestCReadsOurFrames(t *testing.T) {
	var frames, want []byte
	for i, n := 0, 0; n < 300_000; i, n = i+1, n+1+n/20 {
		src := lzparsetest.Patchwork(uint64(i), n)
		frames, want = append(frames, subject.Encode(t, src, i%10)...), append(want, src...)
	}
	// This one is longer than its window, and repeats itself from beyond it.
	noise := codectest.Sample(codectest.Random, 50_000)
	long := slices.Concat(noise, make([]byte, 1<<windowLog-25_000), noise, noise)
	codectest.Equal(t, libzstd(t, append(frames, subject.Encode(t, long, 3)...), "-d"), append(want, long...))
}

// The higher levels of C use what we never write: tables taken over from the
// block before, matches of three bytes, and every kind of recent distance.
func TestWeReadCFrames(t *testing.T) {
	for i, options := range [][]string{{"--fast=5"}, {"-1"}, {"-7"}, {"-16"}, {"-19"}, {"-13", "--target-compressed-block-size=1500"}} {
		for _, n := range []int{200, 3000, 400_000} {
			src := lzparsetest.Patchwork(uint64(i), n)
			frame := libzstd(t, src, options...)
			eachPath(func() { subject.DecodesTo(t, frame, src) })
		}
	}
}

func TestSequenceExtremes(t *testing.T) {
	many := slices.Repeat([]lzparse.Sequence{{Length: 4, Distance: 7}}, longCount+5)
	wide := []lzparse.Sequence{{Literals: 70_000, Length: 40_000, Distance: 1<<windowLog - 9}, {Length: 4, Distance: 1}, {Literals: 1, Length: 5, Distance: 1}}
	history := lzparsetest.Patchwork(1, 1<<windowLog)
	for _, sequences := range [][]lzparse.Sequence{many, wide, {{Length: maxBlock, Distance: 3}}} {
		want, b := slices.Clone(history), lzparse.Block{Sequences: sequences}
		for _, s := range sequences {
			b.Literals = append(b.Literals, history[:s.Literals]...)
			want = append(want, history[:s.Literals]...)
			for range s.Length {
				want = append(want, want[len(want)-int(s.Distance)])
			}
		}
		b.Data = want[len(history):]
		b.Counts.Count(b.Literals)
		frame := appendFrameHeader(nil, uint64(len(want)))
		for raw := range slices.Chunk(history, maxBlock) {
			frame = append(appendBlockHeader(frame, kindRaw, len(raw), false), raw...)
		}
		e := encoder{buf: new(entropy.Buffer), sequences: sequenceEncoder{recent: firstOffsets}}
		body := e.buf[:e.sequences.write(e.buf, writeLiterals(e.buf, b.Literals, &b.Counts), b.Sequences)]
		frame = append(appendBlockHeader(frame, kindCompressed, len(body), true), body...)
		eachPath(func() { subject.DecodesTo(t, frame, want) })
		codectest.Equal(t, libzstd(t, frame, "-d"), want)
	}
}

// checkAgainstLibrary decodes any bytes on each path. The paths must agree with
// each other, and with the library wherever both it and they accept.
func checkAgainstLibrary(t *testing.T, dst, frame []byte) {
	var results []string
	eachPath(func() {
		n, err := decompress(dst, frame)
		if err != nil && !errors.Is(err, codec.ErrCorrupt) && !errors.Is(err, io.ErrShortBuffer) {
			t.Fatalf("the error wraps no sentinel: %v", err)
		}
		if err != nil {
			results = append(results, err.Error())
			return
		}
		results = append(results, string(dst[:n]))
		if want, err := subject.Library(frame); err == nil {
			codectest.Equal(t, dst[:n], want)
		}
	})
	if results[0] != results[len(results)-1] {
		t.Fatalf("the assembly gives %.80q, and Go gives %.80q", results[0], results[1])
	}
}

func TestDamagedFrames(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(24) {
		src := lzparsetest.Patchwork(seed, 100<<(seed%8))
		good := subject.Encode(t, src, 5)
		guarded := codectest.Guarded
		if seed%3 == 0 {
			guarded, good = codectest.GuardedFront, libraryWriter.EncodeAll(src, nil)
		}
		dst, frame := guarded(t, src), guarded(t, good)
		for range 500 {
			copy(frame, good)
			frame[rng.IntN(len(frame))] ^= 1 << rng.IntN(8)
			checkAgainstLibrary(t, dst, frame)
		}
	}
}

func TestLiteralsOfTheWrongSizeAreRefused(t *testing.T) {
	for _, n := range []int{200, 900} { // one stream and four
		literals := codectest.Sample(codectest.Counts, n)
		var counts entropy.Histogram
		counts.Count(literals)
		buf := new(entropy.Buffer)
		section, _, err := splitLiterals(codectest.Guarded(t, buf[:writeLiterals(buf, literals, &counts)]))
		if err != nil || section.kind != kindCompressed {
			t.Fatalf("the section is of kind %d: %v", section.kind, err)
		}
		d, room := new(literalsDecoder), codectest.Guarded(t, make([]byte, 1023))
		for size := range len(room) {
			if err := d.decode(room[len(room)-size:], section); (err == nil) != (size == n) {
				t.Errorf("%d literals read as %d: %v", n, size, err)
			}
		}
	}
}

func TestMatchesStayWithinTheirFrame(t *testing.T) {
	// One sequence with no literals, whose distance is the recent 4.
	reaching := []byte("\x28\xb5\x2f\xfd\x20\x03\x3d\x00\x00\x00\x01\x54\x00\x00\x00\x01")
	src := append(subject.Encode(t, bytes.Repeat([]byte("ab"), 50), 3), reaching...)
	eachPath(func() {
		if _, err := decompress(make([]byte, 1000), src); !errors.Is(err, errDistance) {
			t.Errorf("got %v", err)
		}
	})
}

func FuzzRoundTrip(f *testing.F) { subject.FuzzRoundTrip(f) }

func FuzzDecompress(f *testing.F) {
	for seed := range uint64(16) {
		src := lzparsetest.Patchwork(seed, 50<<(seed%8))
		f.Add(subject.Encode(f, src, 5))
		f.Add(libraryWriter.EncodeAll(src, nil))
	}
	dst := codectest.Guarded(f, make([]byte, 2*maxBlock))
	f.Fuzz(func(t *testing.T, frame []byte) { checkAgainstLibrary(t, dst, slices.Clip(frame)) })
}

func Benchmark(b *testing.B) {
	library := lzparsetest.Subject{
		Bound:    Bound,
		Compress: func(dst, src []byte, _ int) int { return len(libraryWriter.EncodeAll(src, dst[:0])) },
		Decompress: func(dst, src []byte) error {
			_, err := libraryReader.DecodeAll(src, dst[:0])
			return err
		},
	}
	for _, size := range []int{8 << 10, 1 << 20} {
		subject.Benchmark(b, "h5filter", 3, size)
		library.Benchmark(b, "klauspost", 3, size)
	}
}
