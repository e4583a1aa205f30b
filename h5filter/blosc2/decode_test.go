package blosc2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/test/codectest"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// The flags of inner chunks with LZ4 streams.
const split, unsplit, asItIs = 0x25, 0x35, 0x27

// inner describes an inner chunk, as only the Blosc2 library would write it.
type inner struct {
	flags                   byte
	elemSize, length, block int
	filters, options        [6]byte
	extra                   byte     // the header's last byte
	body                    string   // what follows the header, if not blocks
	blocks                  []string // each made of streams
}

func word(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

// raw returns a stream that is not compressed.
func raw(content string) string { return word(len(content)) + content }

// String stores the blocks last to first, as a threaded writer might.
func (c inner) String() string {
	offsets, blocks := "", ""
	for _, block := range slices.Backward(c.blocks) {
		offsets = word(32+4*len(c.blocks)+len(blocks)) + offsets
		blocks += block
	}
	body := c.body + offsets + blocks
	return string([]byte{5, 1, c.flags, byte(c.elemSize)}) + word(c.length) + word(c.block) + word(32+len(body)) +
		string(c.filters[:]) + "\x01\x00" + string(c.options[:]) + string([]byte{0, c.extra}) + body
}

// A special is an entry of the index that stands for a whole chunk.
type special byte

// build returns a frame of inner chunks and specials, which decode to chunkLength bytes each.
func build(a array, typeSize, chunkLength int, chunks ...any) []byte {
	var body, entries string
	for _, chunk := range chunks {
		if kind, ok := chunk.(special); ok {
			entries += word(0) + word(int(kind)<<24)
			continue
		}
		entries += word(len(body)) + word(0)
		body += fmt.Sprint(chunk)
	}
	index := inner{flags: asItIs, elemSize: 8, length: len(entries), block: len(entries), body: entries}.String()
	l := layout{array: a, typeSize: typeSize}
	l.plan.Block = a.block[0] * a.block[1]
	e := extents{header: len(l.appendHeader(nil, extents{})), chunk: len(body), decoded: len(chunks) * chunkLength}
	e.frame = e.header + len(body) + len(index) + len(trailer)
	frame := append(l.appendHeader(nil, e), body+index+trailer...)
	binary.BigEndian.PutUint32(frame[58:], uint32(chunkLength))
	return frame
}

func plain(c inner) []byte { return build(array{}, c.elemSize, c.length, c) }

// grid2 returns an array of bytes with two dimensions.
func grid2(shape, chunk, block [2]int) array {
	return array{2, sides{shape[0], shape[1]}, sides{chunk[0], chunk[1]}, sides{block[0], block[1]}, 1}
}

// filtered returns a frame of 2-byte elements whose blocks went through the filters.
func filtered(filters, options [6]byte, blocks ...string) []byte {
	c := inner{flags: unsplit, elemSize: 2, block: len(blocks[0]), filters: filters, options: options}
	for _, block := range blocks {
		c.length += len(block)
		c.blocks = append(c.blocks, raw(block))
	}
	return plain(c)
}

type handMade struct {
	frame []byte
	want  string
}

func otherWritersFrames() map[string]handMade {
	const nan32, nan64 = "\x00\x00\xc0\x7f", "\x00\x00\x00\x00\x00\x00\xf8\x7f"
	var none [6]byte
	ones, counting := strings.Repeat("\x01", 18), "\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\x10"
	return map[string]handMade{
		"runs": {
			plain(inner{flags: split, elemSize: 3, length: 6, block: 6, filters: [6]byte{5: 1},
				blocks: []string{word(0) + word(-'r') + "\x01" + raw("ab")}}),
			"\x00ra\x00rb",
		},
		"a leftover": {
			plain(inner{flags: split, elemSize: 2, length: 12, block: 8, filters: [6]byte{1},
				blocks: []string{raw("aceg") + raw("bdfh"), raw("ikjl")}}),
			"abcdefghijkl",
		},
		"a shuffle of another size": {filtered([6]byte{2: 1}, [6]byte{2: 3}, "adbecf"), "abcdef"},
		"bits and a rest": {
			filtered([6]byte{5: 2}, none, "\xaa\xcc\xf0"+strings.Repeat("\x00", 13)+"yz"),
			"\x00\x00\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00\x07\x00yz",
		},
		"delta, then shuffle":    {filtered([6]byte{4: 3, 5: 1}, none, "a\x20b\x00", "\x20\x00\x00\x20"), "abAbAbAB"},
		"truncation":             {filtered([6]byte{0: 4, 5: 1}, [6]byte{10}, "acbd"), "abcd"},
		"shuffle and byte delta": {filtered([6]byte{4: 1, 5: 35}, none, "a\x02\x02b\x02\x02"), "abcdef"},
		"byte delta":             {filtered([6]byte{5: 35}, [6]byte{5: 1}, ones), counting + "\x11\x12"},
		"the first byte delta":   {filtered([6]byte{5: 34}, [6]byte{5: 1}, ones), counting + "\x01\x02"},
		"zeros in the header":    {plain(inner{flags: unsplit, elemSize: 2, length: 4, block: 4, extra: 0x10}), "\x00\x00\x00\x00"},
		"NaN in the header":      {plain(inner{flags: unsplit, elemSize: 8, length: 16, block: 16, extra: 0x20}), nan64 + nan64},
		"one value":              {plain(inner{flags: unsplit, elemSize: 3, length: 9, block: 9, extra: 0x30, body: "abc"}), "abcabcabc"},
		"a wrong element size": {
			build(array{1, sides{2}, sides{2}, sides{2}, 1}, 1, 6, inner{flags: asItIs, elemSize: 1, length: 6, block: 6, body: "abcdef"}),
			"abcdef",
		},
		"several plain chunks": {
			build(array{}, 4, 4, special(0x82), inner{flags: asItIs, elemSize: 4, length: 4, block: 4, body: "abcd"}, special(0x84)),
			nan32 + "abcd\x00\x00\x00\x00",
		},
		"an array of several chunks": {
			build(grid2([2]int{3, 5}, [2]int{2, 3}, [2]int{2, 2}), 1, 8,
				inner{flags: unsplit, elemSize: 1, length: 8, block: 4, blocks: []string{raw("abfg"), raw("c.h.")}},
				inner{flags: asItIs, elemSize: 1, length: 8, block: 4, body: "deij...."},
				special(0x81),
				inner{flags: unsplit, elemSize: 1, length: 8, block: 4, extra: 0x30, body: "v"}),
			"abcde" + "fghij" + "\x00\x00\x00vv",
		},
		"a block larger than the array": {
			build(grid2([2]int{2, 2}, [2]int{2, 2}, [2]int{3, 3}), 1, 9,
				inner{flags: unsplit, elemSize: 1, length: 9, block: 9, blocks: []string{raw("ab.cd....")}}),
			"abcd",
		},
	}
}

func TestOtherWritersFrames(t *testing.T) {
	for name, c := range otherWritersFrames() {
		t.Run(name, func(t *testing.T) {
			codectest.DecodesTo(t, filter, nil, c.frame, []byte(c.want))
			codectest.DecodesTo(t, filter, nil, append(c.frame, "sum."...), []byte(c.want))
			codectest.DecodesParts(t, filter, nil, c.frame, []byte(c.want))
			codectest.Truncated(t, filter, nil, c.frame)
			codectest.Damaged(t, filter, nil, c.frame)
		})
	}
}

// agreesWithC checks that the C filter decodes each frame as we do. They are
// frames of arrays whose elements have elemSize bytes, or plain ones.
func agreesWithC(t *testing.T, frames map[string][]byte, elemSize func(frame []byte) int) {
	dir := t.TempDir()
	args := []string{"testdata/peer.py", "decode"}
	ours := map[string][]byte{}
	for name, frame := range frames {
		decoded, err := codectest.Decode(t, filter, nil, frame, codectest.Limit)
		h5test.OK(t, err)
		path, size := filepath.Join(dir, name), elemSize(frame)
		ours[path] = decoded
		h5test.OK(t, os.WriteFile(path, frame, 0o666))
		args = append(args, path, fmt.Sprintf("%dx%d", len(decoded)/size, size))
	}
	testenv.Run(t, testenv.OlderPeer(t, args...))
	for path, decoded := range ours {
		theirs, err := os.ReadFile(path + ".out")
		h5test.OK(t, err)
		if !bytes.Equal(decoded, theirs) {
			t.Errorf("%s: we decode %.40q, and the C filter %.40q", filepath.Base(path), decoded, theirs)
		}
	}
}

func TestHandMadeFramesMeanTheSameToC(t *testing.T) {
	frames := map[string][]byte{}
	for name, c := range otherWritersFrames() {
		frames[name] = c.frame
	}
	// The C filter cannot read these two.
	delete(frames, "a wrong element size")
	delete(frames, "several plain chunks")
	agreesWithC(t, frames, func([]byte) int { return 1 })
}

func TestSamples(t *testing.T) {
	dir := filepath.Join(testenv.Samples(t), "Blosc-c-blosc2")
	frames := map[string][]byte{}
	for _, name := range []string{"example_day_month_temp.b2nd", "example_item_prices.b2nd"} {
		frame, err := os.ReadFile(filepath.Join(dir, name))
		h5test.OK(t, err)
		frames[name] = frame
	}
	agreesWithC(t, frames, func(frame []byte) int { return int(binary.BigEndian.Uint32(frame[48:])) })

	frame, err := os.ReadFile(filepath.Join(dir, "vlblocks-lz4-fixed-3.0.0.b2frame"))
	h5test.OK(t, err)
	_, err = decode(codectest.NoOutput(t), frame, nil)
	h5test.Fails(t, err, codec.ErrUnsupported, "variable length")
}

// patched returns a copy of frame with bytes replaced from a position on.
func patched(frame []byte, at int, with string) []byte {
	frame = bytes.Clone(frame)
	copy(frame[at:], with)
	return frame
}

func TestRefusedBeforeAllocating(t *testing.T) {
	const chunkAt, entryAt = 97, 97 + 44 + 32
	abcd := inner{flags: unsplit, elemSize: 1, length: 4, block: 4, blocks: []string{raw("abcd")}}
	good := plain(abcd)
	zeros := func(shape, block [2]int, length int) []byte {
		return build(grid2(shape, shape, block), 1, length, special(0x81))
	}
	for i, c := range []struct {
		frame []byte
		want  error
		cause string
	}{
		{patched(patched(good, chunkAt+2, "\xd5"), chunkAt+22, "\x21"), codec.ErrUnsupported, "ZFP (33)"},
		{patched(patched(good, chunkAt+2, "\xd5"), chunkAt+22, "\xc8"), codec.ErrUnsupported, "codec plugin 200"},
		{patched(good, chunkAt+2, "\x55"), codec.ErrUnsupported, "format 2"},
		{patched(good, chunkAt+16, "\x20"), codec.ErrUnsupported, "NDCELL"},
		{patched(good, chunkAt+21, "\xa0"), codec.ErrUnsupported, "filter 160"},
		{patched(good, chunkAt+31, "\x01"), codec.ErrUnsupported, "dictionary"},
		{patched(good, chunkAt+31, "\x70"), codec.ErrUnsupported, "special value 7"},
		{patched(good, chunkAt+30, "\x01"), codec.ErrUnsupported, "variable length"},
		{patched(good, chunkAt, "\x06"), codec.ErrUnsupported, "version 6"},
		{patched(good, 25, "\x13"), codec.ErrUnsupported, "version 3"},
		{patched(good, 26, "\x01"), codec.ErrUnsupported, "sparse"},

		{build(array{}, 1, 1<<30, special(0x81)), codec.ErrTooLarge, "1073741824"},
		{zeros([2]int{1 << 15, 1 << 15}, [2]int{1, 1}, 1<<30), codec.ErrTooLarge, "1073741824"},
		{zeros([2]int{1, 1}, [2]int{1 << 15, 1 << 15}, 1<<30), codec.ErrTooLarge, "1073741824"},
		{zeros([2]int{1 << 15, 1}, [2]int{1, 1 << 15}, 1<<30), codec.ErrTooLarge, "1073741824"},

		{[]byte("\x02\x01\x21\x04 as in Blosc 1"), codec.ErrCorrupt, "Blosc2 frame"},
		{zeros([2]int{1 << 62, 1 << 62}, [2]int{1, 1}, 4), codec.ErrCorrupt, "array"},
		{zeros([2]int{2, 2}, [2]int{0, 1}, 4), codec.ErrCorrupt, "blocks of 0"},
		{zeros([2]int{2, 2}, [2]int{1, 1}, 6), codec.ErrCorrupt, "do not fit"},
		{build(array{}, 3, 6, special(0x82)), codec.ErrCorrupt, "NaN"},
		{build(array{}, 1, 5, abcd), codec.ErrCorrupt, "holds 4 bytes, not 5"},
		{patched(good, 37, "\x08"), codec.ErrCorrupt, "2 inner chunks"},
		{patched(good, entryAt, "\xff"), codec.ErrCorrupt, "outside the frame"},
		{patched(good, chunkAt+32, "\x00"), codec.ErrCorrupt, "block 0"},
		{patched(good, chunkAt+36, word(-256)), codec.ErrCorrupt, "-256"},
		{plain(inner{flags: unsplit, elemSize: 1, length: 1 << 24, block: 1 << 24, blocks: abcd.blocks}), codec.ErrCorrupt, "cannot decode"},
	} {
		_, err := decode(codectest.NoOutput(t), c.frame, nil)
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("case %d gave %v, want %v about %q", i, err, c.want, c.cause)
		}
	}
}

func TestSharedInnerChunks(t *testing.T) {
	frame := build(array{}, 1, 4, inner{flags: asItIs, elemSize: 1, length: 4, block: 4, body: "abcd"}, special(0))
	_, err := codectest.Decode(t, filter, nil, frame, 8)
	h5test.Fails(t, err, codec.ErrCorrupt, "overlap")
}

// Padding does not count against the limit, which is about the chunk.
func TestPaddedChunkAtTheLimit(t *testing.T) {
	src := codectest.Sample(codectest.Text, 3*2000)
	chunk := codectest.Encode(t, filter, stored(t, Options{BlockSize: 4096}, 1, 3, 2000), src)
	got, err := codectest.Decode(t, filter, nil, chunk, len(src))
	h5test.OK(t, err)
	codectest.Equal(t, got, src)
	_, err = codectest.Decode(t, filter, nil, chunk, len(src)-1)
	h5test.Fails(t, err, codec.ErrTooLarge)
}

func FuzzDecode(f *testing.F) {
	for _, c := range otherWritersFrames() {
		f.Add(c.frame)
	}
	for c := range codecs {
		for shuffle := range shuffles {
			params := stored(f, Options{Codec: Codec(c), Shuffle: Shuffle(shuffle)}, 4, [][]int{{259}, {7, 37}}[c%2]...)
			f.Add(codectest.Encode(f, filter, params, codectest.Sample(codectest.Field, 4*259)))
		}
	}
	f.Fuzz(func(t *testing.T, frame []byte) { codectest.FuzzDecode(t, filter, nil, frame) })
}
