package blosc

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
)

const headerSize = 16

type header struct {
	flags                   byte
	elemSize, length, block int
}

func word(b []byte) uint32    { return binary.LittleEndian.Uint32(b) }
func putWord(b []byte, n int) { binary.LittleEndian.PutUint32(b, uint32(n)) }
func offsetAt(block int) int  { return headerSize + 4*block }

// build returns a chunk whose blocks hold the given streams. It stores the blocks
// last to first, as a threaded writer might.
func build(h header, blocks ...[]string) []byte {
	chunk := make([]byte, offsetAt(len(blocks)))
	for i, streams := range slices.Backward(blocks) {
		putWord(chunk[offsetAt(i):], len(chunk))
		for _, stream := range streams {
			chunk = append(binary.LittleEndian.AppendUint32(chunk, uint32(len(stream))), stream...)
		}
	}
	copy(chunk, []byte{2, 1, h.flags, byte(h.elemSize)})
	putWord(chunk[4:], h.length)
	putWord(chunk[8:], h.block)
	putWord(chunk[12:], len(chunk))
	return chunk
}

func TestOtherWritersChunks(t *testing.T) {
	a, b, ab := strings.Repeat("a", 128), strings.Repeat("b", 128), strings.Repeat("ab", 128)
	for name, c := range map[string]struct {
		chunk []byte
		want  string
	}{
		"split":            {build(header{0x01, 2, 256, 256}, []string{a, b}), ab},
		"split unshuffled": {build(header{0x00, 2, 256, 256}, []string{a, b}), a + b},
		"told not to":      {build(header{0x11, 2, 256, 256}, []string{a + b}), ab},
		"too short":        {build(header{0x01, 2, 254, 254}, []string{a[1:] + b[1:]}), ab[2:]},
		"too wide":         {build(header{0x01, 17, 17 * 128, 17 * 128}, []string{strings.Repeat(a, 17)}), strings.Repeat(a, 17)},
		"leftover":         {build(header{0x01, 2, 768, 512}, []string{a + a, b + b}, []string{a + b}), ab + ab + ab},
		"odd block":        {build(header{0x01, 2, 10, 5}, []string{"acbde"}, []string{"fhgij"}), "abcdefghij"},
		"bits and a tail":  {build(header{0x04, 2, 17, 17}, []string{"\x01" + strings.Repeat("\x00", 15) + "z"}), "\x01" + strings.Repeat("\x00", 15) + "z"},
		"bits":             {build(header{0x05, 1, 8, 8}, []string{"\xaa\xcc\xf0\x00\x00\x00\x00\x00"}), "\x00\x01\x02\x03\x04\x05\x06\x07"},
		"bits of no group": {build(header{0x04, 1, 9, 9}, []string{"abcdefghi"}), "abcdefghi"},
		"BloscLZ":          {build(header{0x00, 1, 8, 8}, []string{"\x20a\x80\x00\x00z"}), "aaaaaaaz"},
		"LZ4":              {build(header{0x20, 1, 2, 2}, []string{"\x20ab"}), "ab"},
		"Snappy":           {build(header{0x40, 1, 2, 2}, []string{"\x02\x04ab"}), "ab"},
		"stored, padded":   {[]byte("\x02\x01\x03\x02\x04\x00\x00\x00\x04\x00\x00\x00\x14\x00\x00\x00abcd??"), "abcd"},
	} {
		t.Run(name, func(t *testing.T) { codectest.DecodesTo(t, filter, nil, c.chunk, []byte(c.want)) })
	}
}

func TestBadHeaderIsRefusedBeforeAllocating(t *testing.T) {
	for name, c := range map[string]struct {
		header
		want error
	}{
		"past the limit":    {header{0x20, 1, 1 << 30, 1 << 30}, codec.ErrTooLarge},
		"negative length":   {header{0x20, 1, -1, 4}, codec.ErrTooLarge},
		"impossible length": {header{0x80, 1, 1 << 24, 1 << 24}, codec.ErrCorrupt},
		"too many blocks":   {header{0x20, 1, 100, 1}, codec.ErrCorrupt},
		"empty blocks":      {header{0x20, 1, 4, 0}, codec.ErrCorrupt},
		"long block":        {header{0x20, 1, 4, 5}, codec.ErrCorrupt},
		"uneven streams":    {header{0x20, 2, 257, 257}, codec.ErrCorrupt},
		"no element size":   {header{0x20, 0, 4, 4}, codec.ErrCorrupt},
		"unknown codec":     {header{0xa0, 1, 4, 4}, codec.ErrCorrupt},
		"reserved flag":     {header{0x28, 1, 4, 4}, codec.ErrCorrupt},
		"wrongly stored":    {header{0x22, 1, 4, 4}, codec.ErrCorrupt},
	} {
		if _, err := decode(codectest.NoOutput(t), build(c.header, []string{"abcd"}), nil); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestBadOffsets(t *testing.T) {
	for _, offset := range []int{0, headerSize, offsetAt(2) + 5, 1000, -1} {
		chunk := build(header{0x20, 1, 5, 4}, []string{"abcd"}, []string{"e"})
		putWord(chunk[offsetAt(1):], offset)
		if _, err := codectest.Decode(t, filter, nil, chunk, 5); !errors.Is(err, codec.ErrCorrupt) {
			t.Errorf("offset %d gave %v, want ErrCorrupt", offset, err)
		}
	}
	shared := build(header{0x20, 1, 8, 4}, []string{"abcd"}, nil)
	if _, err := codectest.Decode(t, filter, nil, shared, 8); !errors.Is(err, codec.ErrCorrupt) {
		t.Errorf("two blocks of one stream gave %v, want ErrCorrupt", err)
	}
}

func TestDamage(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		chunk := codectest.Encode(t, filter, stored(Options{Codec: c}, 8), codectest.Sample(codectest.Ticks, 4004))
		codectest.Truncated(t, filter, nil, chunk)
		codectest.Damaged(t, filter, nil, chunk)
	})
}

func FuzzDecode(f *testing.F) {
	for c := range codecNames {
		for shuffle := range shuffles {
			params := stored(Options{Codec: Codec(c), Shuffle: Shuffle(shuffle)}, 4)
			f.Add(codectest.Encode(f, filter, params, codectest.Sample(codectest.Field, 1030)))
		}
	}
	f.Fuzz(func(t *testing.T, chunk []byte) { codectest.FuzzDecode(t, filter, nil, chunk) })
}
