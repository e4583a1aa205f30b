package streamvbyte

import (
	"bytes"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

var signal = Format{Size: 2, Delta: true}

// bothWays calls f with the kernels, where the processor has them, and without.
func bothWays[T any](f func() T) (with, without T) {
	with = f()
	had := useKernels
	useKernels = false
	defer func() { useKernels = had }()
	return with, f()
}

func TestKernelsAgreeWithGo(t *testing.T) {
	for _, kind := range codectest.Kinds {
		for _, count := range []int{0, 1, 7, 8, 9, 15, 16, 17, 100, 140_001} {
			src := codectest.Guarded(t, codectest.Sample(kind, 2*count))
			with, without := bothWays(func() []byte {
				dst := codectest.Guarded(t, bytes.Repeat([]byte{0xa5}, signal.Bound(len(src))))
				stream := codectest.Guarded(t, dst[:signal.Encode(dst, src)])
				back := codectest.Guarded(t, make([]byte, len(src)))
				if err := signal.Decode(back, stream); err != nil {
					t.Fatal(err)
				}
				codectest.Equal(t, back, src)
				return stream
			})
			codectest.Equal(t, with, without)
		}
	}
}

// A writer without vector code takes differences in 32 bits, so a code can have three bytes.
func TestLongCodesAmongShortOnes(t *testing.T) {
	var narrow, wide []byte
	for i := range 3000 {
		value := int16(i % 300)
		if i%211 > 208 {
			value = int16(30000 - i%2*60000)
		}
		narrow = append(narrow, byte(value), byte(value>>8))
		wide = append(wide, byte(value), byte(value>>8), byte(value>>15), byte(value>>15))
	}
	writer := Format{Size: 4, Delta: true}
	stream := make([]byte, writer.Bound(len(wide)))
	stream = stream[:writer.Encode(stream, wide)]
	got := make([]byte, len(narrow))
	if err := signal.Decode(got, stream); err != nil {
		t.Fatal(err)
	}
	codectest.Equal(t, got, narrow)
}

func FuzzKernels(f *testing.F) {
	stream := make([]byte, signal.Bound(400))
	f.Add(stream[:signal.Encode(stream, codectest.Sample(codectest.Counts, 400))], uint8(200))
	f.Fuzz(func(t *testing.T, stream []byte, count uint8) {
		with, without := bothWays(func() []byte {
			dst := codectest.Guarded(t, make([]byte, 2*int(count)))
			if signal.Decode(dst, codectest.Guarded(t, stream)) != nil {
				return nil
			}
			return dst
		})
		codectest.Equal(t, with, without)
	})
}
