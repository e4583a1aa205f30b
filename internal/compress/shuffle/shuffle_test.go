package shuffle

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// eachImpl runs f on the generic code and, where there are any, on the kernels.
func eachImpl[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	available := useVector
	useVector = false
	t.Run("impl=generic", f)
	if useVector = available; available {
		t.Run("impl=vector", f)
	}
}

var sizes = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 24, 32, 35, 300}

func bytesByDefinition(src []byte, size int) []byte {
	dst, n := bytes.Clone(src), len(src)/size
	for at, b := range src[:n*size] {
		dst[at%size*n+at/size] = b
	}
	return dst
}

func bitsByDefinition(src []byte, size int) []byte {
	dst, n := bytes.Clone(src), len(src)/size
	clear(dst[:n*size])
	for at, b := range src[:n*size] {
		for k := range 8 {
			bit := (at%size*8+k)*n + at/size
			dst[bit/8] |= b >> k & 1 << (bit % 8)
		}
	}
	return dst
}

type transform func(dst, src []byte, size int)

// checkPair runs both directions with each end of each buffer at a guard page.
// The buffers' odd lengths thereby give all alignments.
func checkPair(t *testing.T, forward, back transform, src, want []byte, size int) {
	t.Helper()
	for _, guarded := range []func(testing.TB, []byte) []byte{codectest.Guarded, codectest.GuardedFront} {
		plain, shuffled := guarded(t, src), guarded(t, bytes.Repeat([]byte{0xa5}, len(src)))
		forward(shuffled, plain, size)
		if !bytes.Equal(shuffled, want) {
			t.Fatalf("%d bytes in elements of %d: wrong forwards", len(src), size)
		}
		clear(plain)
		back(plain, shuffled, size)
		if !bytes.Equal(plain, src) {
			t.Fatalf("%d bytes in elements of %d: wrong backwards", len(src), size)
		}
	}
}

func TestBytes(t *testing.T) {
	eachImpl(t, func(t *testing.T) {
		for _, size := range sizes {
			for _, n := range []int{0, 1, 7, 8, 15, 16, 17, 21, 31, 32, 33, 37, 63, 64, 65, 128, 257, 515, 1031, 1<<15 + 9} {
				if n*size > 1<<20 {
					continue
				}
				src := codectest.Sample(codectest.Random, n*size+n%2*(size-1))
				checkPair(t, Bytes, Unbytes, src, bytesByDefinition(src, size), size)
				checkPair(t, Bytes, UnbytesFar, src, bytesByDefinition(src, size), size)
			}
		}
	})
}

func TestBits(t *testing.T) {
	eachImpl(t, func(t *testing.T) {
		var tr Transposer
		for _, size := range sizes {
			for _, groups := range []int{0, 1, 15, 16, 17, 29, 32, 33, 65, 257, 2049} {
				if groups*size > 1<<15 {
					continue
				}
				src := codectest.Sample(codectest.Random, 8*groups*size+groups%2*(size-1))
				checkPair(t, tr.Bits, tr.Unbits, src, bitsByDefinition(src, size), size)
				checkPair(t, tr.Bits, tr.UnbitsFar, src, bitsByDefinition(src, size), size)
			}
		}
	})
}

// Runs are moved last to first, so that a write past a run spoils its neighbour.
func TestRunsStayInPlace(t *testing.T) {
	eachImpl(t, func(t *testing.T) {
		for _, size := range sizes {
			const n = 60 * 61 / 2
			src := codectest.Sample(codectest.Random, n*size)
			planes, back := make([]byte, len(src)), make([]byte, len(src))
			for end, run := n, 1; end > 0; end, run = end-run, run+1 {
				start := end - run
				Scatter(planes[start:], n, src[start*size:end*size], size)
				Gather(back[start*size:end*size], planes[start:], n, size)
			}
			codectest.Equal(t, planes, bytesByDefinition(src, size))
			codectest.Equal(t, back, src)
		}
	})
}

func TestMisusePanics(t *testing.T) {
	for name, misuse := range map[string]func(){
		"short planes":   func() { Scatter(make([]byte, 255), 64, make([]byte, 256), 4) },
		"short stride":   func() { Gather(make([]byte, 256), make([]byte, 256), -64, 4) },
		"partial group":  func() { new(Transposer).Bits(make([]byte, 260), make([]byte, 260), 2) },
		"short bit rows": func() { new(Transposer).Bits(make([]byte, 255), make([]byte, 256), 2) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}

func FuzzTransforms(f *testing.F) {
	f.Add(codectest.Sample(codectest.Random, 1100), uint8(3))
	f.Add(codectest.Sample(codectest.Random, 4300), uint8(7))
	f.Fuzz(func(t *testing.T, src []byte, sizeLess1 uint8) {
		size := int(sizeLess1) + 1
		checkPair(t, Bytes, Unbytes, src, bytesByDefinition(src, size), size)
		checkPair(t, Bytes, UnbytesFar, src, bytesByDefinition(src, size), size)
		var tr Transposer
		src = src[:len(src)-len(src)/size%8*size]
		checkPair(t, tr.Bits, tr.Unbits, src, bitsByDefinition(src, size), size)
		checkPair(t, tr.Bits, tr.UnbitsFar, src, bitsByDefinition(src, size), size)
	})
}

func BenchmarkTransforms(b *testing.B) {
	var tr Transposer
	for _, op := range []struct {
		name  string
		f     transform
		bytes int
	}{{"Bytes", Bytes, 1 << 20}, {"Unbytes", Unbytes, 1 << 20}, {"Bits", tr.Bits, 8 << 10}, {"Unbits", tr.Unbits, 8 << 10}} {
		for _, size := range []int{2, 4, 8, 12, 16, 35} {
			src := codectest.Sample(codectest.Random, op.bytes/(8*size)*8*size)
			dst := make([]byte, len(src))
			b.Run(fmt.Sprintf("%s/size=%d", op.name, size), func(b *testing.B) {
				eachImpl(b, func(b *testing.B) {
					b.SetBytes(int64(len(src)))
					b.ReportAllocs()
					for b.Loop() {
						op.f(dst, src, size)
					}
				})
			})
		}
	}
}

func BenchmarkShortRows(b *testing.B) {
	const size, row, rows = 4, 128, 512
	src, planes := codectest.Sample(codectest.Random, size*row*rows), make([]byte, size*row*rows)
	b.SetBytes(int64(len(src)))
	b.ReportAllocs()
	for b.Loop() {
		for i := 0; i < row*rows; i += row {
			Scatter(planes[i:], row*rows, src[i*size:][:row*size], size)
		}
	}
}
