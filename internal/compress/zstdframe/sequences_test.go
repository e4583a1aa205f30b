package zstdframe

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/test/codectest"
)

// A frameBuilder writes frames with sequences that no encoder would choose.
type frameBuilder struct{ blocks, content []byte }

func (f *frameBuilder) addBlock(kind int, body []byte, last bool) {
	header := len(body)<<3 | kind<<1
	if last {
		header |= 1
	}
	f.blocks = append(f.blocks, byte(header), byte(header>>8), byte(header>>16))
	f.blocks = append(f.blocks, body...)
}

func (f *frameBuilder) addRaw(data []byte) {
	for part := range slices.Chunk(data, maxBlock) {
		f.addBlock(kindRaw, part, false)
	}
	f.content = append(f.content, data...)
}

// addSequences adds a block with count times the same sequence, whose tables have
// one symbol each. Its stream then holds nothing but extra bits.
func (f *frameBuilder) addSequences(s sequence, count int) {
	literals := codectest.Sample(codectest.Random, count*int(s.literals))
	header := len(literals)<<4 | 3<<2 // raw, with a size of 20 bits
	body := append([]byte{byte(header), byte(header >> 8), byte(header >> 16)}, literals...)
	if count < 0x7f00 {
		body = append(body, byte(128+count>>8), byte(count))
	} else {
		body = binary.LittleEndian.AppendUint16(append(body, 255), uint16(count-0x7f00))
	}

	offset := s.distance + 3
	offsetSymbol := uint8(bits.Len32(offset) - 1)
	literalsSymbol, l := symbolFor(literalsField, s.literals)
	matchSymbol, m := symbolFor(matchField, s.length)
	body = append(body, modeRLE<<6|modeRLE<<4|modeRLE<<2, literalsSymbol, offsetSymbol, matchSymbol)

	written := 8 * len(body)
	put := func(value uint32, width uint8) {
		for i := range width {
			if written%8 == 0 {
				body = append(body, 0)
			}
			body[written/8] |= byte(value>>i&1) << (written % 8)
			written++
		}
	}
	for i := range count {
		put(s.literals-l.base(), l.extra())
		put(s.length-m.base(), m.extra())
		put(offset, offsetSymbol)

		f.content = append(f.content, literals[i*int(s.literals):][:s.literals]...)
		for range s.length {
			f.content = append(f.content, f.content[len(f.content)-int(s.distance)])
		}
	}
	put(1, 1)
	f.addBlock(kindCompressed, body, false)
}

func symbolFor(field int, value uint32) (uint8, cell) {
	f := sequenceFields[field]
	symbol := f.symbols - 1
	for f.cells[symbol].base() > value {
		symbol--
	}
	return uint8(symbol), f.cells[symbol]
}

// check has us and libzstd decode the frame.
func (f *frameBuilder) check(t *testing.T) {
	t.Helper()
	f.addBlock(kindRaw, nil, true)
	const magicAndOneSegment = "\x28\xb5\x2f\xfd\xa0"
	frame := binary.LittleEndian.AppendUint32([]byte(magicAndOneSegment), uint32(len(f.content)))
	frame = append(frame, f.blocks...)
	decodesTo(t, frame, f.content)
	got, err := decodeInC(frame, len(f.content))
	if err != nil {
		t.Fatal(err)
	}
	codectest.Equal(t, got, f.content)
}

func TestExtremeSequences(t *testing.T) {
	const history = 1 << 23
	var f frameBuilder
	f.addRaw(codectest.Sample(codectest.Random, history))
	f.addSequences(sequence{length: 4, distance: 7}, 0x7f05)
	f.addSequences(sequence{length: maxBlock, distance: 3}, 1)
	f.addSequences(sequence{literals: 70_000, length: 40_000, distance: history}, 1)
	f.addSequences(sequence{literals: 20_000, length: 20_000, distance: history + 9}, 3)
	f.check(t)
}

// The lengths and distances lie on both sides of each choice that a fast copy makes.
func TestEveryWayToCopy(t *testing.T) {
	var f frameBuilder
	for distance := range uint32(70) {
		for _, length := range []uint32{3, 15, 16, 17, 48, 49, 80, 81, 300} {
			for _, literals := range []uint32{0, 5, 16, 17, 81} {
				f.addRaw(codectest.Sample(codectest.Random, 70))
				f.addSequences(sequence{literals, length, 1 + distance}, 3)
			}
		}
	}
	f.check(t)
}

// libzstd's higher levels use long codes for the states, which far and long matches take past one window.
func TestSequencesWiderThanAWindow(t *testing.T) {
	noise := codectest.Sample(codectest.Random, 1<<21)
	src := slices.Clone(noise[:1<<20])
	for i := range 12 {
		src = append(src, codectest.Sample(codectest.Runs, 40_000+i)...)
		src = append(src, noise[1<<20+i*20_000:][:17_000]...)
		src = append(src, noise[i*40_000:][:33_000]...)
	}
	checkRoundTrip(t, src, 7)
}
