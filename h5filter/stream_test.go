package h5filter_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"runtime"
	"testing"
	"testing/iotest"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

var gzipFilter = filterOf(
	h5filter.EncodeWith(func(w io.Writer, _ []uint32) (io.WriteCloser, error) { return gzip.NewWriterLevel(w, gzip.BestSpeed) }),
	h5filter.DecodeWith(func(r io.Reader, _ []uint32) (io.Reader, error) { return gzip.NewReader(r) }))

// A passThrough is a stream codec that changes nothing, and keeps all that it sees.
type passThrough struct {
	w      io.Writer
	r      io.Reader
	seen   []byte
	closes int
}

func (p *passThrough) Write(data []byte) (int, error) {
	p.seen = data
	return p.w.Write(data)
}

func (p *passThrough) Read(data []byte) (int, error) {
	p.seen = data
	return p.r.Read(data)
}

func (p *passThrough) Close() error {
	p.closes++
	return nil
}

func TestStreamsKeepNoCMemory(t *testing.T) {
	Library(t)
	kept := make(chan *passThrough, 1)
	keep := func(p *passThrough) *passThrough {
		select {
		case kept <- p:
		default:
		}
		return p
	}
	filtertest.Run(t, filterOf(
		h5filter.EncodeWith(func(w io.Writer, _ []uint32) (io.WriteCloser, error) { return keep(&passThrough{w: w}), nil }),
		h5filter.DecodeWith(func(r io.Reader, _ []uint32) (io.Reader, error) { return keep(&passThrough{r: r}), nil })))
}

func TestStreamsStopAtTheLimit(t *testing.T) {
	const limit = 1 << 20
	exact, err := gzipFilter.RunEncode(nil, make([]byte, limit), nil)
	OK(t, err)
	bomb := bytes.Repeat(exact, 64) // gzip reads streams that follow each other as one
	setLimit(t, limit)

	back, err := gzipFilter.RunDecode(nil, exact, nil)
	OK(t, err)
	Equal(t, back, make([]byte, limit))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = gzipFilter.RunDecode(nil, bomb, nil)
	runtime.ReadMemStats(&after)
	Fails(t, err, h5filter.ErrTooLarge)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 4*limit {
		t.Errorf("it allocated %d bytes", taken)
	}

	_, err = gzipFilter.RunEncode(nil, Noise(limit, 1), nil)
	Fails(t, err, h5filter.ErrTooLarge)
}

func TestStreamErrors(t *testing.T) {
	stored, err := gzipFilter.RunEncode(nil, Noise(1000, 1), nil)
	OK(t, err)
	for _, damaged := range [][]byte{stored[:500], stored[1:], stored[:len(stored)-1]} {
		_, err := gzipFilter.RunDecode(nil, damaged, nil)
		Fails(t, err, h5filter.ErrCorrupt)
	}

	decode := func(reader io.Reader, err error) error {
		f := filterOf(nil, h5filter.DecodeWith(func(io.Reader, []uint32) (io.Reader, error) { return reader, err }))
		_, err = f.RunDecode(nil, stored, nil)
		return err
	}
	if err := decode(nil, errBoom); !errors.Is(err, errBoom) || errors.Is(err, h5filter.ErrCorrupt) {
		t.Errorf("a codec that read nothing cannot have found damage: %v", err)
	}
	Fails(t, decode(stalled{}, nil), io.ErrNoProgress)

	reader := &passThrough{r: iotest.ErrReader(errBoom)}
	Fails(t, decode(reader, nil), errBoom)
	writer := &passThrough{} // it panics
	f := filterOf(h5filter.EncodeWith(func(io.Writer, []uint32) (io.WriteCloser, error) { return writer, nil }), nil)
	_, err = f.RunEncode(nil, stored, nil)
	Fails(t, err, h5filter.ErrPanic)
	Equal(t, []int{reader.closes, writer.closes}, []int{1, 1})
}

type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }
