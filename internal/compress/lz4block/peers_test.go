//go:build cgo

package lz4block_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pierrec/lz4/v4"

	"github.com/h5filter/h5go/internal/compress/lz4block"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/cpeer"
)

var ours = codectest.Coder{
	Compress:   func(dst, src []byte) int { return lz4block.Compress(dst, src, 1) },
	Decompress: func(dst, src []byte) (int, error) { return len(dst), lz4block.Decompress(dst, src) },
}

func pierrec(compress func(dst, src []byte) int) codectest.Coder {
	return codectest.Coder{
		Compress:   compress,
		Decompress: func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) },
	}
}

func TestSizesAreNearLiblz4(t *testing.T) {
	c := cpeer.LZ4(t)
	for _, size := range []int{16 << 10, 300 << 10} {
		for _, a := range slices.Concat(codectest.Arrays(size), codectest.ShuffledArrays(size)) {
			theirs, block := c.Encode(t, a.Data), ours.Encode(t, a.Data)
			ours.DecodesTo(t, theirs, a.Data)
			c.DecodesTo(t, block, a.Data)
			if len(block) > len(theirs)*105/100 {
				t.Errorf("%d bytes of %s take %d, and %d in C", size, a.Name, len(block), len(theirs))
			}
		}
	}
}

// FuzzRoundTrip has each of liblz4 and our coder read what the other writes.
func FuzzRoundTrip(f *testing.F) {
	for _, kind := range codectest.Kinds {
		f.Add(codectest.Sample(kind, 2000))
	}
	c := cpeer.LZ4(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		c.DecodesTo(t, ours.Encode(t, src), src)
		ours.DecodesTo(t, c.Encode(t, src), src)
	})
}

// BenchmarkPeers decodes liblz4's blocks. Bitshuffle's are of 8 KiB. Our decoder is
// pierrec's, so with that peer only the encoding figures say anything.
func BenchmarkPeers(b *testing.B) {
	var fast lz4.Compressor
	c := cpeer.LZ4(b)
	for _, peer := range []struct {
		name  string
		coder codectest.Coder
	}{
		{"liblz4", c},
		{"pierrec", pierrec(func(dst, src []byte) int {
			n, _ := fast.CompressBlock(src, dst) // n is 0 on any error
			return n
		})},
		{"pierrec-ccompat", pierrec(func(dst, src []byte) int { return compressLikeC(dst, src, 1) })},
	} {
		for _, size := range []int{8 << 10, 512 << 10} {
			b.Run(fmt.Sprintf("peer=%s/size=%d", peer.name, size), func(b *testing.B) {
				codectest.Compare(b, ours, peer.coder, c, size)
			})
		}
	}
}
