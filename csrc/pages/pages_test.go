package pages

import (
	"bytes"
	"testing"
)

func TestGrowKeepsTheContent(t *testing.T) {
	var buffer, want []byte
	for i, n := range []int{0, 1, 1, 100, hugeSize, 1, 3 * hugeSize} {
		buffer = Grow(buffer, n)
		if cap(buffer)-len(buffer) < n || !bytes.Equal(buffer, want) {
			t.Fatalf("after asking for %d more bytes, %d of %d are used", n, len(buffer), cap(buffer))
		}
		more := bytes.Repeat([]byte{byte(i)}, n)
		buffer, want = append(buffer, more...), append(want, more...)
	}
}

func TestResizeReusesMemory(t *testing.T) {
	large := Resize(nil, hugeSize)
	small := Resize(large, 10)
	if len(large) != hugeSize || len(small) != 10 || &small[0] != &large[0] {
		t.Errorf("the lengths are %d and %d, at %p and %p", len(large), len(small), large, small)
	}
}
