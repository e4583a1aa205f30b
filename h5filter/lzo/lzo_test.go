package lzo

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
	"github.com/h5filter/h5go/internal/test/twintest"
)

func filter() *codec.Codec { return registry.Lookup(uint16(ID)) }

// appendLength appends a length that is too long for its instruction.
func appendLength(stream []byte, n int) []byte {
	for ; n > 255; n -= 255 {
		stream = append(stream, 0)
	}
	return append(stream, byte(n))
}

// stream returns a stream of literals, followed by that many copies of the last
// one. repeats is 0, or more than 33.
func stream(literals []byte, repeats int) []byte {
	var s []byte
	if len(literals) <= 238 {
		s = []byte{byte(17 + len(literals))}
	} else {
		s = appendLength([]byte{0}, len(literals)-18)
	}
	s = append(s, literals...)
	if repeats > 0 {
		s = appendLength(append(s, 32), repeats-33)
		s = append(s, 0, 0)
	}
	return append(s, 17, 0, 0)
}

func TestKit(t *testing.T) {
	f, _ := h5filter.Lookup(ID)
	f.Encode = func(c *h5filter.Chunk) ([]byte, error) { return stream(c.Data, 0), nil }
	filtertest.Run(t, f)
}

func TestReadsWhatPyTablesWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lzo.h5")
	testenv.Run(t, testenv.PyTablesWithLZO(t, "testdata/pytables.py", path, "30011"))
	file := twintest.OpenFile(t, path)
	for _, name := range []string{"zeros", "counts", "repeats", "records"} {
		twintest.Values(t, file, name+"_plain")
		twintest.Values(t, file, name+"_shuffled")
	}
}

func TestWritingIsRefused(t *testing.T) {
	stages, err := h5filter.Parse("shuffle|LZO")
	h5test.OK(t, err)
	file, _ := h5test.File(t, false)
	_, err = h5io.CreateDataset[int32](file, "d", h5io.Layout{Shape: []int{10}, Stages: stages})
	h5test.Fails(t, err, h5filter.ErrUnsupported, "lzo", "read-only")
}

func TestOutputGrowsUpToTheLimit(t *testing.T) {
	const size = 1 << 20
	chunk := stream([]byte("x"), size-1)
	codectest.DecodesTo(t, filter(), nil, chunk, bytes.Repeat([]byte("x"), size))
	_, err := codectest.Decode(t, filter(), nil, chunk, size)
	h5test.OK(t, err)
	_, err = codectest.Decode(t, filter(), nil, chunk, size-1)
	h5test.Fails(t, err, codec.ErrTooLarge)
}

func TestBadChunks(t *testing.T) {
	good := stream(codectest.Sample(codectest.Text, 700), 900)
	codectest.Truncated(t, filter(), nil, good)
	codectest.Damaged(t, filter(), nil, good)
	for _, chunk := range [][]byte{nil, slices.Concat(good, []byte{0}), []byte("\x12a\x40\x09\x11\x00\x00")} {
		_, err := codectest.Decode(t, filter(), nil, chunk, codectest.Limit)
		h5test.Fails(t, err, codec.ErrCorrupt)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(stream([]byte("ab"), 0))
	f.Add(stream([]byte(strings.Repeat("chunk ", 50)), 20_000))
	f.Add([]byte("\x15abcd\x6d\x00e\x00\x00\x11\x00\x00"))
	f.Fuzz(func(t *testing.T, chunk []byte) { codectest.FuzzDecode(t, filter(), nil, chunk) })
}
