// Package zlibstream writes and reads zlib streams (RFC 1950) in memory. Its
// functions may run on several goroutines at once.
package zlibstream

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/unsized"
)

// MaxLevel is the highest level of compression.
const MaxLevel = 9

// Bound returns a size that holds the stream for any n bytes.
func Bound(n int) int { return n + n>>7 + 64 }

type writer struct {
	z   *zlib.Writer
	buf bytes.Buffer
}

var writers [10]sync.Pool

// Compress writes src to dst as one stream and returns its length, or 0 if dst
// is too short. The level is zlib's, from 0 to 9.
func Compress(dst, src []byte, level int) int {
	level = min(max(level, 0), 9)
	w, ok := writers[level].Get().(*writer)
	if !ok {
		w = new(writer)
		w.z, _ = zlib.NewWriterLevel(nil, level)
	}
	defer writers[level].Put(w)
	w.buf.Reset()
	w.z.Reset(&w.buf)
	_, _ = w.z.Write(src)
	if w.z.Close() != nil || w.buf.Len() > len(dst) {
		return 0
	}
	return copy(dst, w.buf.Bytes())
}

type reader struct {
	z     io.ReadCloser
	src   bytes.Reader
	spare [1]byte
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// Decompress fills dst from the stream in src, which must hold exactly that
// much. Its errors are codec.ErrCorrupt.
func Decompress(dst, src []byte) error { return unsized.Fill(dst, src, decompress) }

// Decode returns the content of the stream in src, in memory from out.
func Decode(out codec.Output, src []byte) ([]byte, error) {
	return unsized.Decode(out, src, 1032*uint64(len(src)), decompress)
}

func decompress(dst, src []byte) (n int, err error) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.src.Reset(src)
	if r.z == nil {
		r.z, err = zlib.NewReader(&r.src)
	} else {
		err = r.z.(zlib.Resetter).Reset(&r.src, nil)
	}
	for k := 0; err == nil && n < len(dst); n += k {
		k, err = r.z.Read(dst[n:])
	}
	if err == nil {
		var k int
		if k, err = r.z.Read(r.spare[:]); k > 0 {
			return 0, io.ErrShortBuffer
		}
	}
	if err != io.EOF {
		return 0, codec.Corruptf("zlib stream: %w", err)
	}
	return n, nil
}
